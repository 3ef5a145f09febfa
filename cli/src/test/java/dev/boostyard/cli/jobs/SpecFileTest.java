package dev.boostyard.cli.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.api.JobSpec;
import dev.boostyard.cli.support.CommandException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpecFileTest {
  private static final String YAML =
      """
      # A column may be called anything.
      data:
        train: größe.csv
        label: no
        ignore: [on, 2024-01-01]
      params: {eta: 1e-2, max_depth: 010}
      """;
  private static final String JSON =
      """
      {
      \t"data": {"train": "größe.csv", "label": "no", "ignore": ["on", "2024-01-01"]},
      \t"params": {"eta": 0.01, "max_depth": 10}
      }
      """;

  @Test
  void yamlMeansWhatJsonDoesHoweverItWasSaved() {
    JobSpec expected = SpecFile.parse("job.json", JSON.getBytes(UTF_8));
    String fromWindows = "\uFEFF" + YAML.replace("\n", "\r\n");

    assertThat(expected.data().label()).containsExactly("no");
    assertThat(SpecFile.parse("job.yaml", YAML.getBytes(UTF_8))).isEqualTo(expected);
    assertThat(SpecFile.parse("job.yaml", YAML.getBytes(UTF_16))).isEqualTo(expected);
    assertThat(SpecFile.parse("job.yaml", fromWindows.getBytes(UTF_8))).isEqualTo(expected);
    assertThat(SpecFile.parse("standard input", JSON.getBytes(UTF_8))).isEqualTo(expected);
    assertThatThrownBy(() -> SpecFile.parse("job.yaml", YAML.getBytes(ISO_8859_1)))
        .hasMessageEndingWith("save it as UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a.yaml | {data: {train: a, lable: y}}              | did you mean 'label'?
          a.yaml | {data: {label: y}}                        | data.train needs a value
          a.yaml | {data: {train: a}, num_nodes: 2.5}        | num_nodes must be a whole number
          a.yaml | {data: {train: a}, tags: {version: 1.10}} | tags.version must be a string
          a.yaml | {name: a, name: b}                        | duplicate key name
          a.yaml | {data: [                                  | line 1
          a.yaml | {params: &a {b: [*a]}}                    | a.yaml
          a.yaml | age,plan                                  | is no spec
          a.yaml | ``                                        | is no spec
          a.json | {"name": "a", "name": "b"}                | Duplicate
          a.json | {"name": "a",}                            | a.json, line 1
          """)
  void aMistakeIsBadUsageAndIsNamed(String name, String content, String explanation) {
    assertThatThrownBy(() -> SpecFile.parse(name, content.getBytes(UTF_8)))
        .isInstanceOfSatisfying(CommandException.class, e -> assertThat(e.exitCode()).isEqualTo(2))
        .hasMessageContaining(explanation);
  }
}
