package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.JobSpec;
import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Outcome;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.engine.Model;
import dev.boostyard.sdk.ApiException;
import dev.boostyard.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SharedCluster.class)
class CommandLineTest {
  @TempDir Path folder;

  private Outcome run(String commandLine) {
    return Command.boostyard(folder, List.of(commandLine.split(" "))).run();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          trian data.csv                                 | boostyard train
          train data.csv                                 | --label COL
          train data.csv --lable y                       | --label
          train absent.csv --label y                     | absent.csv: no such file
          train data.csv --label yy                      | 'y'
          train data.csv --label y -p max_dept=3         | max_depth
          train data.csv --label y --nodes 0             | --nodes is 0
          node data.csv --label y -p eta                 | not KEY=VALUE
          node data.csv --label y --header maybe         | true
          node data.csv --label y --out data.csv         | would overwrite the data
          node data.csv --label y --out absent/m.json    | there is no folder
          train data.csv --label y --deadline soon       | 90s, 10m, 2h
          train data.csv --label y --detach              | boostyard serve
          agent --slots 3 --ports 29500-29504            | 3 slots need 6 ports
          agent --memory lots                            | 8Gi
          """)
  void badUsageIsExplainedBeforeAnythingStarts(String commandLine, String remedy)
      throws IOException {
    Files.writeString(folder.resolve("data.csv"), "x,y\n1,2\n3,4\n");

    Outcome outcome = run(commandLine).exitedWith(2);

    assertThat(outcome.err()).contains(remedy).doesNotContain("\tat ", "starting");
  }

  @Test
  void theServiceRefusesAMisspeltNameAtSubmission(Cluster cluster) {
    Outcome train = cluster.boostyard(folder, "train", Churn.FILE, "--label=churn").run();
    JobSpec misspelt = Churn.job(cluster.client()).param("max_dept", 3).build();

    assertThat(train.exitedWith(2).err()).contains("'churned'");
    assertThatExceptionOfType(ApiException.InvalidRequest.class)
        .isThrownBy(() -> cluster.client().submitJob(misspelt))
        .withMessageContaining("'max_depth'");
  }

  @Test
  void aWrongTokenOrAddressIsExplained(Cluster cluster) throws IOException {
    Outcome agent = cluster.boostyard(folder, "agent").env("BOOSTYARD_TOKEN", "stale").run();
    String closed = "http://127.0.0.1:" + Ports.free();
    Outcome train =
        Command.boostyard(folder, "train", Churn.ARGUMENTS).env("BOOSTYARD_URL", closed).run();

    assertThat(agent.exitedWith(1).err()).contains("BOOSTYARD_TOKEN").doesNotContain("stale");
    assertThat(train.exitedWith(1).err()).contains("cannot reach the service at " + closed);
  }

  @Test
  void continuingThroughTheServiceEqualsOneRun(Cluster cluster) {
    List<Object> job = List.of(Churn.ARGUMENTS, "-p", "subsample=0.7");
    Command.boostyard(folder, "node", job, "--rounds=10", "--out=whole.ubj").run().succeeded();
    Command.boostyard(folder, "node", job, "--rounds=5", "--out=half.ubj").run().succeeded();

    cluster
        .boostyard(folder, "train", job, "--rounds=5", "--continue-from=half.ubj", "--out=both.ubj")
        .run()
        .succeeded();

    assertThat(folder.resolve("both.ubj")).hasSameBinaryContentAs(folder.resolve("whole.ubj"));
  }

  @Test
  void earlyStoppingCutsTheModelButNotTheMetrics() throws IOException {
    Outcome node =
        Command.boostyard(folder, "node", Churn.ARGUMENTS, "--validation-fraction=0.2")
            .with("--early-stopping-rounds=3", "--metrics=metrics.json")
            .with("-p", "eval_metric=auc", "-p", "eval_metric=logloss")
            .run()
            .succeeded();

    int rounds = Model.read(folder.resolve("model.json")).rounds();
    var metrics = ApiJson.mapper().readTree(folder.resolve("metrics.json")).path("validation");
    assertThat(metrics.propertyNames()).containsExactly("auc", "logloss");
    assertThat(metrics.path("auc").size()).isEqualTo(rounds + 3);
    assertThat(node.err())
        .contains("round " + (rounds + 3) + "/100")
        .containsPattern("(?m)^seconds: reading=[\\d.]+ binning=[\\d.]+ boosting=[\\d.]+$");
  }

  @Test
  void predictExplainsRowsAndWritesNoFormula() throws IOException {
    Files.writeString(
        folder.resolve("data.csv"),
        "id;kind;offset;y\n" + "=1+1;a;0;+good\n-5;b;1;bad\n".repeat(20));
    Files.writeString(folder.resolve("new.csv"), "kind\nc\na\n");
    run("node data.csv --label y --ignore id --base-margin offset --rounds 2").succeeded();

    List<String> lines =
        run("predict model.json data.csv --keep id --margins --leaves --contributions")
            .succeeded()
            .out()
            .lines()
            .toList();

    assertThat(lines.get(0))
        .isEqualTo("id,prediction,predicted_label,margin,leaf_0,leaf_1,contribution_kind,bias");
    String[] first = lines.get(1).split(",", -1);
    assertThat(Arrays.asList(first[0], first[2])).containsExactly("'=1+1", "'+good");
    assertThat(Double.parseDouble(first[6]) + Double.parseDouble(first[7]))
        .isCloseTo(Double.parseDouble(first[3]), within(1e-5));
    assertThat(lines.get(2)).startsWith("-5,");

    assertThat(run("predict model.json new.csv").exitedWith(2).err()).contains("offset");
    Outcome waived = run("predict model.json new.csv --waive-base-margin").succeeded();
    assertThat(waived.out().lines()).hasSize(3);
    assertThat(waived.err()).contains("'kind' has categories that the model does not know");
  }
}
