package dev.boostyard.cli.training;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Holds {@code train} to the OpenAPI document, so that a new field cannot be forgotten here. */
class JobFieldsTest {
  /** The flags that are not called after their fields. */
  private static final Map<String, String> FLAGS =
      Map.ofEntries(
          entry("num_nodes", "--nodes"),
          entry("num_boost_round", "--rounds"),
          entry("params", "--param"),
          entry("tags", "--tag"),
          entry("agent_labels", "--agent-label"),
          entry("deadline_seconds", "--deadline"),
          entry("site_timeout_seconds", "--site-timeout"),
          entry("evals", "--valid"),
          entry("method", "--search"),
          entry("metric", "--search-metric"),
          entry("time_budget_seconds", "--time-budget"));

  /** Objects whose own fields are checked, the argument DATA, and what only other commands take. */
  private static final Set<String> WITHOUT_A_FLAG =
      Set.of("data", "resources_per_node", "train", "runtime", "code", "gpu", "scoring");

  @ParameterizedTest
  @ValueSource(strings = {"JobSpec", "JobData", "JobSearch", "Resources", "ReadOptions"})
  void everyFieldHasAFlag(String schema) throws IOException {
    Set<String> flags = new CommandLine(new TrainCommand()).getCommandSpec().optionsMap().keySet();

    assertThat(OpenApi.fieldsOf(schema).propertyNames())
        .filteredOn(field -> !WITHOUT_A_FLAG.contains(field))
        .map(field -> FLAGS.getOrDefault(field, "--" + field.replace('_', '-')))
        .isNotEmpty()
        .isSubsetOf(flags);
  }
}
