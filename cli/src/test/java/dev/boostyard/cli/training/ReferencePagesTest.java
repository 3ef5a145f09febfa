package dev.boostyard.cli.training;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.testing.GeneratedDocs;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The reference's tables of error codes, of a job's fields and of the flags of {@code train}. */
class ReferencePagesTest {
  @Test
  void errors() throws IOException {
    var table =
        new StringBuilder(
            "\n| Code | Status | Cause | Retried | Meaning |\n|---|---|---|---|---|\n");
    for (ErrorCode code : ErrorCode.values()) {
      table.append(
          row(
              "`" + code.id() + "`",
              code.status() == 0 ? "" : code.status(),
              code.category().name().toLowerCase(Locale.ROOT),
              code.isRetryable() ? "yes" : "",
              code.meaning()));
    }
    GeneratedDocs.check("docs/reference/errors.md", table.toString());
  }

  @Test
  void jobFields() throws IOException {
    GeneratedDocs.check(
        "docs/reference/job-fields.md",
        fields("A job", "JobSpec")
            + fields("`data`", "JobData")
            + fields("`search`", "JobSearch")
            + fields("A parameter in `search.space`", "SearchValues")
            + fields("`scoring`", "JobScoring")
            + fields("`resources_per_node`", "Resources")
            + fields("`code`", "JobCode"));
  }

  private static String fields(String heading, String schema) throws IOException {
    var table = new StringBuilder("\n## " + heading + "\n\n| Field | Meaning |\n|---|---|\n");
    OpenApi.fieldsOf(schema)
        .forEachEntry(
            (name, field) ->
                table.append(row("`" + name + "`", field.path("description").asString(""))));
    return table.toString();
  }

  @Test
  void trainingFlags() throws IOException {
    Set<String> ofNode = new CommandLine(new NodeCommand()).getCommandSpec().optionsMap().keySet();
    // Flags that are methods come in no fixed order, and so each states its place.
    List<OptionSpec> all =
        new CommandLine(new TrainCommand())
            .getCommandSpec().options().stream().sorted(comparingInt(OptionSpec::order)).toList();
    GeneratedDocs.check(
        "docs/reference/training-flags.md",
        flags(
                "For `train` and `node`",
                all.stream().filter(flag -> ofNode.contains(flag.longestName())))
            + flags(
                "Only for `train`",
                all.stream().filter(flag -> !ofNode.contains(flag.longestName()))));
  }

  private static String flags(String heading, Stream<OptionSpec> flags) {
    return "\n## "
        + heading
        + "\n\n| Flag | Meaning |\n|---|---|\n"
        + flags
            .map(
                flag ->
                    row(
                        "`"
                            + String.join(", ", flag.names())
                            + (flag.arity().max() == 0 ? "" : " " + flag.paramLabel())
                            + "`",
                        String.join(" ", flag.description())))
            .collect(joining());
  }

  private static String row(Object... cells) {
    return Stream.of(cells)
        .map(cell -> cell.toString().replaceAll("\\s+", " ").replace("|", "\\|"))
        .collect(joining(" | ", "| ", " |\n"));
  }
}
