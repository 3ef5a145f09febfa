package dev.boostyard.engine.internal.search;

import dev.boostyard.engine.Trial;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A trial that is due.
 *
 * @param rival the trial that it is pruned for losing to; null if it runs to its end
 * @param expectedWork 0 if there is no telling
 */
public record Proposal(
    int number, Map<String, Object> parameters, @Nullable Trial rival, long expectedWork) {}
