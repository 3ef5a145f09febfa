package dev.boostyard.engine.internal.params;

import dev.boostyard.engine.internal.model.ObjectiveKind;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One row of the {@link ParameterTable}.
 *
 * @param names the name that jobs show, then its aliases
 * @param fallback the default; null where there is none, or where it depends on the objective
 * @param usedBy the objectives that the parameter affects
 */
public record Parameter<T>(
    Section section,
    List<String> names,
    Domain<T> domain,
    @Nullable T fallback,
    Predicate<ObjectiveKind> usedBy,
    String help) {

  /** Where the docs list a parameter. */
  public enum Section {
    TASK,
    TREES,
    SAMPLING,
    OBJECTIVES,
    RUN,
    /** Accepted so that a parameter set can be pasted; changes nothing. */
    NO_EFFECT
  }

  public String name() {
    return names.getFirst();
  }
}
