package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parameter that changes how a model is trained.
 *
 * @param section task, trees, sampling, objectives or run
 * @param defaultValue null where there is none, or where it depends on the objective
 * @param takes the valid values, in words
 * @param choices the values to pick from, where there is a list
 * @param objectives the objectives that read it; empty for all
 * @param help names in it stand in backquotes
 */
public record TrainingParameter(
    String name,
    List<String> aliases,
    String section,
    @Nullable Object defaultValue,
    String takes,
    List<String> choices,
    List<String> objectives,
    String help) {}
