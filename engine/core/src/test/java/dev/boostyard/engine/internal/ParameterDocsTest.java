package dev.boostyard.engine.internal;

import static java.util.stream.Collectors.joining;

import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.params.Parameter;
import dev.boostyard.engine.internal.params.Parameter.Section;
import dev.boostyard.engine.internal.params.ParameterTable;
import dev.boostyard.testing.GeneratedDocs;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the tables of docs/reference/parameters.md to the code. {@code -Dupdate} rewrites them. */
class ParameterDocsTest {

  @Test
  void thePageListsTheTable() throws IOException {
    GeneratedDocs.check(
        "docs/reference/parameters.md",
        Arrays.stream(Section.values()).map(ParameterDocsTest::section).collect(joining()));
  }

  private static String section(Section section) {
    String heading =
        switch (section) {
          case TASK -> "Task";
          case TREES -> "Trees";
          case SAMPLING -> "Sampling";
          case OBJECTIVES -> "For some objectives";
          case RUN -> "Running";
          case NO_EFFECT -> "Accepted, with no effect";
        };
    String columns =
        section == Section.NO_EFFECT
            ? "| Name | Takes |\n|---|---|\n"
            : "| Name | Default | Takes | Means |\n|---|---|---|---|\n";
    return "\n## "
        + heading
        + "\n\n"
        + columns
        + ParameterTable.all().stream()
            .filter(p -> p.section() == section)
            .map(ParameterDocsTest::row)
            .collect(joining());
  }

  private static String row(Parameter<?> parameter) {
    String names = code(parameter.names().stream());
    String takes = parameter.domain().description();
    if (parameter.section() == Section.NO_EFFECT) {
      return "| %s | %s |\n".formatted(names, takes);
    }
    String fallback = Objects.toString(parameter.fallback(), "").replaceFirst("\\.0$", "");
    String help = parameter.help();
    if (parameter.section() == Section.OBJECTIVES) {
      help +=
          " For "
              + code(
                  Arrays.stream(ObjectiveKind.values())
                      .filter(parameter.usedBy())
                      .map(ObjectiveKind::id))
              + ".";
    }
    return "| %s | %s | %s | %s |\n".formatted(names, fallback, takes, help);
  }

  private static String code(Stream<String> names) {
    return names.collect(joining("`, `", "`", "`"));
  }
}
