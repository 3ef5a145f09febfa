package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.BatchOptions;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.ModelFileFormat;
import dev.boostyard.testing.Checkout;
import dev.boostyard.testing.Referee;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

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
  record Case(String file, int headerLines, String roles, String params) {}

  /** A job on part of a dataset, and the id of the whole file as it was published. */
  private record Run(Case dataset, Path folder, String whole, String job) {}

  @TempDir Path folder;

  private static List<Case> datasets() {
    return List.of(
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

  @Test
  void trainsAsWellAsXgboostAndPredictsAsItDoes(Cluster cluster) throws Exception {
    BoostyardClient client = cluster.client();
    List<Run> runs = new ArrayList<>();
    for (Case dataset : datasets()) {
      runs.add(start(client, dataset));
    }
    List<Object> arguments = new ArrayList<>(List.of(ROUNDS));
    for (Run run : runs) {
      String model = cluster.awaitComplete(run.job()).model();
      Files.write(
          run.folder().resolve("model.json"),
          client.downloadModel(run.job(), ModelFileFormat.JSON));
      try (OutputStream csv = Files.newOutputStream(run.folder().resolve("whole.csv"))) {
        client.models().predictDataset(model, run.whole(), BatchOptions.builder().build(), csv);
      }
      arguments.addAll(
          List.of(
              Checkout.sharedData(run.dataset().file()),
              run.folder(),
              json(run.dataset().params())));
    }

    List<String> verdicts =
        Referee.run("e2e/src/test/python/real_data.py", arguments.toArray()).lines().toList();

    assertThat(verdicts).hasSameSizeAs(runs);
    for (int i = 0; i < runs.size(); i++) {
      String file = runs.get(i).dataset().file();
      String[] scores = verdicts.get(i).split(" ", -1);
      double ours = Double.parseDouble(scores[0]);
      double theirs = Double.parseDouble(scores[1]);
      var reported = client.getMetrics(runs.get(i).job()).get("out").entrySet().iterator().next();
      System.out.printf("%s %s: ours %s, XGBoost's %s%n", file, reported.getKey(), ours, theirs);
      assertThat(reported.getValue().getLast()).as(file).isCloseTo(ours, withinPercentage(0.01));
      assertThat(loss(reported.getKey(), ours))
          .as(file)
          .isLessThan(1.02 * loss(reported.getKey(), theirs));
    }
  }

  private Run start(BoostyardClient client, Case dataset) throws IOException {
    Path file = Checkout.sharedData(dataset.file());
    Path parts = Files.createDirectory(folder.resolve(dataset.file()));
    split(file, dataset.headerLines(), parts);
    String heldOut = upload(client, parts.resolve("held-out"));
    String job =
        submit(client, dataset, data(client, dataset, parts.resolve("part")).eval("out", heldOut));
    return new Run(dataset, parts, upload(client, file), job);
  }

  private static double loss(String metric, double score) {
    return metric.startsWith("ndcg") ? 1 - score : score;
  }

  /** Deals the file's lines, unchanged, to the files "part" and "held-out". */
  private static void split(Path file, int headerLines, Path folder) throws IOException {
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

  private static String json(String fields) {
    return "{" + fields.replace('\'', '"') + "}";
  }
}
