package dev.boostyard.engine.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.params.Parameter;
import dev.boostyard.engine.internal.params.Parameter.Section;
import dev.boostyard.engine.internal.params.ParameterTable;
import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the tables of docs/parameters.md to the code. {@code -Dupdate} rewrites them. */
class ParameterDocsTest {
  private static final String MARK =
      "<!-- The rest is written by ParameterDocsTest -Dupdate. -->\n";

  @Test
  void thePageListsTheTable() throws IOException {
    Path page = Checkout.root().resolve("docs/parameters.md");
    String text = Files.readString(page);
    String expected =
        text.substring(0, text.indexOf(MARK))
            + MARK
            + Arrays.stream(Section.values()).map(ParameterDocsTest::section).collect(joining());
    if (System.getProperty("update") != null) {
      Files.writeString(page, expected);
    }

    assertThat(Files.readString(page)).isEqualTo(expected);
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
