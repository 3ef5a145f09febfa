package dev.boostyard.service.jobs.checks;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.JobSpec;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.store.jobs.AcceptedSpec;
import dev.boostyard.store.jobs.AgentSource;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Settles where a submitted job's agents come from. */
@Component
public class AgentSources {
  private static final List<String> WORDS =
      Arrays.stream(AgentSource.values()).map(AgentSource::word).toList();

  private final @Nullable OnDemandAgents kubernetes;

  AgentSources(@Nullable OnDemandAgents kubernetes) {
    this.kubernetes = kubernetes;
  }

  public JobSpec complete(JobSpec submitted) {
    AgentSource usual =
        kubernetes != null && kubernetes.areDefault() ? AgentSource.KUBERNETES : AgentSource.SHARED;
    String word = requireNonNullElse(submitted.agents(), usual.word());
    if (!WORDS.contains(word)) {
      throw ApiException.invalid("agents is '%s'; choose from %s", word, String.join(", ", WORDS))
          .about("agents");
    }
    JobSpec spec = submitted.toBuilder().agents(word).build();
    if (AgentSource.of(spec) == AgentSource.KUBERNETES) {
      if (kubernetes == null) {
        throw ApiException.invalid(
                "agents is kubernetes, but this service is not set up for Kubernetes")
            .about("agents");
      }
      kubernetes.check(AcceptedSpec.of(spec));
    }
    return spec;
  }
}
