package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.ModelFileFormat;
import dev.boostyard.testing.Checkout;
import dev.boostyard.testing.Referee;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Public datasets, as they were published, on three nodes and with XGBoost as the referee. */
@ExtendWith(SharedCluster.class)
@Tag("long")
class RealDataTest {
  private static final int ROUNDS = 50;

  /** Of every five runs of four rows, one is held out. A ranking query here is such a run. */
  private static final int RUN = 4;

  private static final int RUNS_PER_HELD_OUT = 5;

  /**
   * @param roles the job's {@code data}, as JSON
   * @param params the same JSON for us and for XGBoost
   */
  record Case(String file, int headerLines, String roles, String params) {
    @Override
    public String toString() {
      return file;
    }
  }

  @TempDir Path folder;

  static Stream<Case> datasets() {
    return Stream.of(
        new Case("adult.data", 0, "'label': 'f14'", "'objective': 'binary:logistic'"),
        new Case("diamonds.csv", 1, "'label': 'price'", "'objective': 'reg:squarederror'"),
        new Case(
            "penguins_raw.csv",
            1,
            "'label': 'Species', 'ignore': ['Individual ID', 'Sample Number', 'Comments']",
            "'objective': 'multi:softprob', 'num_class': 3"),
        new Case(
            "SingaporeAuto.csv",
            1,
            "'label': 'Clm_Count', 'base_margin': 'LNWEIGHT', 'ignore': ['Exp_weights']",
            "'objective': 'count:poisson', 'max_depth': 3"),
        new Case(
            "modechoice.csv",
            1,
            "'label': 'choice', 'qid': 'individual'",
            "'objective': 'rank:ndcg', 'max_depth': 3"),
        new Case(
            "veterans_lung_cancer.csv",
            1,
            "'label_lower_bound': 'Survival_label_lower_bound',"
                + " 'label_upper_bound': 'Survival_label_upper_bound'",
            "'objective': 'survival:aft', 'max_depth': 2, 'eta': 0.1"),
        new Case("agaricus.txt.train", 0, "'label': 'label'", "'objective': 'binary:logistic'"));
  }

  @ParameterizedTest
  @MethodSource("datasets")
  void trainsAsWellAsXgboost(Case dataset, Cluster cluster) throws Exception {
    Path file = Checkout.sharedData(dataset.file());
    split(file, dataset.headerLines());
    BoostyardClient client = cluster.client();
    String whole = submit(client, dataset, data(client, dataset, file));
    String heldOut = upload(client, folder.resolve("held-out"));
    String part =
        submit(client, dataset, data(client, dataset, folder.resolve("part")).eval("out", heldOut));
    download(cluster, whole, "whole.json");
    download(cluster, part, "part.json");
    Files.writeString(
        folder.resolve("whole.csv"),
        Command.boostyard(folder, "predict", "whole.json", file, "--missing=?")
            .run()
            .succeeded()
            .out());

    String[] scores =
        Referee.run(
                "e2e/src/test/python/real_data.py", file, folder, json(dataset.params()), ROUNDS)
            .split("\\s", -1);

    double ours = Double.parseDouble(scores[0]);
    double theirs = Double.parseDouble(scores[1]);
    var reported = client.getMetrics(part).get("out").entrySet().iterator().next();
    System.out.printf("%s %s: ours %s, XGBoost's %s%n", dataset, reported.getKey(), ours, theirs);
    assertThat(reported.getValue().getLast()).isCloseTo(ours, withinPercentage(0.01));
    assertThat(loss(reported.getKey(), ours)).isLessThan(1.02 * loss(reported.getKey(), theirs));
  }

  private static double loss(String metric, double score) {
    return metric.startsWith("ndcg") ? 1 - score : score;
  }

  /** Deals the file's lines, unchanged, to the files "part" and "held-out". */
  private void split(Path file, int headerLines) throws IOException {
    List<String> lines = Files.readAllLines(file);
    List<String> part = new ArrayList<>(lines.subList(0, headerLines));
    List<String> heldOut = new ArrayList<>(part);
    for (int row = 0; row < lines.size() - headerLines; row++) {
      (row / RUN % RUNS_PER_HELD_OUT == 0 ? heldOut : part).add(lines.get(headerLines + row));
    }
    Files.write(folder.resolve("part"), part);
    Files.write(folder.resolve("held-out"), heldOut);
  }

  private static String upload(BoostyardClient client, Path file) {
    return client.uploadDataset(file, ReadOptions.builder().missing(List.of("?")).build()).id();
  }

  private static JobData.Builder data(BoostyardClient client, Case dataset, Path file) {
    String fields = "'train': '%s', %s".formatted(upload(client, file), dataset.roles());
    return ApiJson.mapper().readValue(json(fields), JobData.class).toBuilder();
  }

  private static String submit(BoostyardClient client, Case dataset, JobData.Builder data) {
    var spec = JobSpec.builder().data(data.build()).numNodes(3).numBoostRound(ROUNDS);
    Map<?, ?> params = ApiJson.mapper().readValue(json(dataset.params()), Map.class);
    params.forEach((name, value) -> spec.param(name.toString(), value));
    return client.submitJob(spec.build()).name();
  }

  private void download(Cluster cluster, String job, String file) throws IOException {
    cluster.awaitComplete(job);
    Files.write(folder.resolve(file), cluster.client().downloadModel(job, ModelFileFormat.JSON));
  }

  private static String json(String fields) {
    return "{" + fields.replace('\'', '"') + "}";
  }
}
