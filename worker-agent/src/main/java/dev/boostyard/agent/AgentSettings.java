package dev.boostyard.agent;

import dev.boostyard.agent.code.CodeSettings;
import dev.boostyard.api.Capacity;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an agent offers.
 *
 * @param overcommitCpu whether its nodes may reserve more cores than it has
 * @param labels what jobs can choose it by
 * @param drainTimeout how long its nodes get to finish when it stops
 * @param code null if it runs no code of users
 * @param site null unless it is a federated site's
 */
public record AgentSettings(
    String name,
    Capacity capacity,
    boolean overcommitCpu,
    Map<String, String> labels,
    NodeNetwork network,
    Duration drainTimeout,
    DataSettings data,
    @Nullable CodeSettings code,
    @Nullable SiteSettings site) {}
