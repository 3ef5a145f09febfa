package dev.boostyard.engine;

import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.params.MetricName;
import dev.boostyard.engine.internal.params.Parameter;
import dev.boostyard.engine.internal.params.ParameterTable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Describes a training parameter, for forms and help texts.
 *
 * @param section where the docs list it, such as {@code trees} or {@code sampling}
 * @param defaultValue null where there is none, or where it depends on the objective
 * @param accepts the values that it takes, in words
 * @param choices the values that it takes, if they can be listed
 * @param objectives for a parameter of particular objectives, those that use it; else empty
 */
public record ParameterInfo(
    String name,
    List<String> aliases,
    String section,
    @Nullable Object defaultValue,
    String accepts,
    List<String> choices,
    List<String> objectives,
    String help) {

  /** The parameters that have an effect, in the order of the docs. */
  public static List<ParameterInfo> all() {
    return ParameterTable.all().stream()
        .filter(parameter -> parameter.section() != Parameter.Section.NO_EFFECT)
        .map(ParameterInfo::of)
        .toList();
  }

  private static ParameterInfo of(Parameter<?> parameter) {
    return new ParameterInfo(
        parameter.name(),
        parameter.names().subList(1, parameter.names().size()),
        parameter.section().name().toLowerCase(Locale.ROOT),
        parameter.fallback(),
        parameter.domain().description(),
        choicesOf(parameter),
        parameter.section() == Parameter.Section.OBJECTIVES
            ? Arrays.stream(ObjectiveKind.values())
                .filter(parameter.usedBy())
                .map(ObjectiveKind::id)
                .toList()
            : List.of(),
        parameter.help());
  }

  private static List<String> choicesOf(Parameter<?> parameter) {
    if (parameter.equals(ParameterTable.OBJECTIVE)) {
      return ObjectiveKind.ids();
    }
    if (parameter.equals(ParameterTable.EVAL_METRIC)) {
      return Arrays.stream(MetricName.Kind.values()).map(MetricName.Kind::id).toList();
    }
    String accepts = parameter.domain().description();
    return accepts.matches("\\w+( or \\w+)+") ? List.of(accepts.split(" or ")) : List.of();
  }
}
