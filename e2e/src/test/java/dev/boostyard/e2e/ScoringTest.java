package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.AllowedSource;
import dev.boostyard.api.Job;
import dev.boostyard.api.ScoringProgress;
import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Outcome;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.e2e.manual.Block;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Prediction;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.DatasetClient;
import dev.boostyard.sdk.ModelFileFormat;
import dev.boostyard.tabular.DataReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Scoring through a kill gives the bytes of an undisturbed run. {@code -Dscoring.rows=10000000}
 * sets the size.
 */
@ExtendWith(SharedCluster.class)
class ScoringTest {
  private static final int ROWS = Integer.getInteger("scoring.rows", 30_000);
  private static final int PARTS = 150;
  private static final Duration PATIENCE = Running.PATIENCE.plusSeconds(ROWS / 10_000);

  @TempDir Path folder;

  /** The example's customers over and over, each time under a new id. */
  private void writeRows(Path file) throws IOException {
    List<String> lines = Files.readAllLines(Churn.FILE);
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(lines.getFirst() + "\n");
      for (int row = 0; row < ROWS; row++) {
        String line = lines.get(1 + row % (lines.size() - 1));
        out.write("0" + row + line.substring(line.indexOf(',')) + "\n");
      }
    }
  }

  private static List<String> namesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  @Test
  void twoNodesThatLoseOneWriteWhatALoneNodeWrites(Cluster cluster) throws Exception {
    BoostyardClient client = cluster.client();
    cluster.train(Churn.job(client).numBoostRound(20).register("scorer").build());
    writeRows(folder.resolve("rows.csv"));
    String dataset = client.uploadDataset(folder.resolve("rows.csv")).id();
    Path shared = Files.createDirectory(folder.resolve("shared"));
    List<Object> score =
        List.of(
            "score",
            "scorer@latest",
            dataset,
            "--keep=customer_id",
            "--contributions",
            "--rows-per-part=" + Math.ceilDiv(ROWS, PARTS));

    try (Running calm = cluster.boostyard(folder, score, "--out=calm", "--name=calm").start()) {
      assertThat(calm.await(PATIENCE).succeeded().err())
          .contains("scorer@1", "saved calm: " + ROWS + " rows");
    }
    AllowedSource grant = client.datasets().allowSource("default", shared.toString(), true);
    try (Running shaken =
        cluster
            .boostyard(folder, score, "--destination=shared/scores", "--nodes=2", "--name=shaken")
            .start()) {
      shaken.awaitErr("submitted job");
      Running.waitUntil("a part", () -> client.getJob("shaken").scored().rows() > 0);
      cluster.nodes("shaken").getLast().destroyForcibly();
      assertThat(shared.resolve("scores")).doesNotExist();
      assertThat(shaken.await(PATIENCE).succeeded().err()).contains("Retrying: ", "parts scored");
    } finally {
      client.datasets().withdrawSource(grant.id());
    }

    Job job = client.getJob("shaken");
    assertThat(job.attempt()).isEqualTo(2);
    assertThat(job.scored()).isEqualTo(new ScoringProgress(ROWS, ROWS, "scorer@1"));
    assertThat(client.results().parts("shaken"))
        .hasSize(PARTS)
        .isEqualTo(client.results().parts("calm"));
    List<String> names = namesIn(folder.resolve("calm"));
    assertThat(namesIn(shared)).containsExactly("scores");
    assertThat(namesIn(shared.resolve("scores")))
        .startsWith("_SUCCESS")
        .hasSize(PARTS + 1)
        .containsAll(names);
    for (String name : names) {
      assertThat(
              Files.mismatch(
                  shared.resolve("scores").resolve(name), folder.resolve("calm").resolve(name)))
          .as(name)
          .isEqualTo(-1);
    }
    assertEveryRowIsInPlace(shared.resolve("scores"), client, job.spec().scoring().model());
  }

  @Test
  void theGuidesPartsAreWhatPredictWrites(Cluster cluster) throws IOException {
    Churn.copyTo(folder);
    String compare =
        """
        boostyard predict model.json examples/churn.csv --keep customer_id --out whole.parquet
        boostyard predict model.json examples/churn.csv --keep customer_id --contributions
        """;
    DatasetClient datasets = cluster.client().datasets();
    Outcome guide;
    try {
      guide =
          Block.all("docs/guides/scoring.md", "bash")
              .followedBy(compare)
              .inShell(folder)
              .env(cluster.clientEnvironment())
              .run()
              .succeeded();
    } finally {
      datasets.listSources().stream()
          .filter(source -> source.prefix().endsWith("/results"))
          .forEach(source -> datasets.withdrawSource(source.id()));
    }

    List<String> rows = new ArrayList<>();
    for (String name : namesIn(folder.resolve("scores"))) {
      rows.addAll(Files.readAllLines(folder.resolve("scores").resolve(name)).subList(1, 1001));
    }
    assertThat(guide.out().lines().toList()).endsWith(rows.toArray(String[]::new));
    assertThat(rows).hasSize(3000);
    assertThat(folder.resolve("results/monday/part-00000.parquet"))
        .hasSameBinaryContentAs(folder.resolve("whole.parquet"));
  }

  private void assertEveryRowIsInPlace(Path scores, BoostyardClient client, String modelId) {
    Model model = Model.read(client.models().download(modelId, ModelFileFormat.JSON));
    DataReader example = DataReader.of(Churn.FILE);
    Prediction expected =
        model
            .predictor()
            .predict(example.readShare(Collective.alone(), model.predictor()::schemaToRead));
    DataReader parts = DataReader.of(scores);
    var next = new AtomicInteger();
    parts.stream(
        parts.scan(),
        Schema.dense(List.of(new Field("prediction", ColumnType.NUMERIC))),
        List.of("customer_id"),
        (rows, kept) -> {
          float[] found = ((Column.Numbers) rows.chunks().getFirst().columns().getFirst()).values();
          int first = next.getAndAdd(found.length);
          assertThat(kept.getFirst())
              .isEqualTo(IntStream.range(first, next.get()).mapToObj(row -> "0" + row).toList());
          float[] wanted = new float[found.length];
          for (int i = 0; i < wanted.length; i++) {
            wanted[i] = expected.value((first + i) % expected.rows());
          }
          assertThat(found).isEqualTo(wanted);
        });
    assertThat(next).hasValue(ROWS);
  }
}
