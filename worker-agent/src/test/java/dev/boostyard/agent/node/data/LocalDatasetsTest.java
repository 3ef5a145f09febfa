package dev.boostyard.agent.node.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.agent.pipe.LocalDataset;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.collective.SocketCollective;
import dev.boostyard.collective.TrackerAddress;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.node.NodeTraining;
import dev.boostyard.protocol.TrainingSpecs;
import dev.boostyard.testing.Checkout;
import dev.boostyard.testing.Gang;
import dev.boostyard.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Gangs whose ranks each hold rows of their own. */
class LocalDatasetsTest {
  private static final Path CHURN = Checkout.root().resolve("examples/churn.csv");
  private static final JobSpec CHURN_JOB =
      job(JobData.builder().labelColumn("churned").ignore(List.of("customer_id")));
  private static final JobSpec SMALL_JOB = job(JobData.builder().labelColumn("y"));

  @TempDir Path folder;

  /** Sampling goes by row numbers, so a wrong one changes the model. */
  private static JobSpec job(JobData.Builder data) {
    return JobSpec.builder()
        .data(data.train("local:rows").build())
        .param("subsample", 0.7)
        .param("min_child_weight", 0)
        .numBoostRound(4)
        .build();
  }

  private static byte[] train(JobSpec job, Path... byRank) throws IOException {
    var tracker = new TrackerAddress("127.0.0.1", Ports.free());
    return Gang.run(
            byRank.length,
            rank -> {
              var held = Map.of("rows", new LocalDataset(byRank[rank].toString(), Map.of()));
              var datasets = new LocalDatasets(held, 1, null);
              return new NodeTraining(
                      TrainingSpecs.of(job, null),
                      TrainingSpecs.datasetsOf(job),
                      datasets,
                      1,
                      _ -> {})
                  .run(SocketCollective.builder(rank, byRank.length, tracker), Throwable::toString);
            })
        .getFirst()
        .model()
        .toBytes(ModelFormat.JSON);
  }

  private Path file(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private Path churn(String name, int from, int to) throws IOException {
    List<String> all = Files.readAllLines(CHURN);
    List<String> lines = new ArrayList<>(all.subList(1 + from, 1 + to));
    lines.addFirst(all.getFirst());
    return file(name, String.join("\n", lines));
  }

  @Test
  void wholeFilesArePooledInRankOrder() throws IOException {
    Path nothing = Files.createDirectory(folder.resolve("nothing"));

    assertThat(train(CHURN_JOB, churn("a.csv", 0, 2100), nothing, churn("b.csv", 2100, 3000)))
        .isEqualTo(train(CHURN_JOB, CHURN));
  }

  @Test
  void partitionsArePooledByNumberWhoeverHoldsThem() throws IOException {
    churn("b/part-0-of-4.csv", 0, 700);
    file("b/part-1-of-4.csv", "");
    churn("a/part-2-of-4.csv", 700, 1000);
    churn("b/part-2-of-4.csv", 700, 1000);
    churn("b/part-00003-of-00004.csv", 1000, 3000);

    assertThat(train(CHURN_JOB, folder.resolve("a"), folder.resolve("b")))
        .isEqualTo(train(CHURN_JOB, CHURN));
  }

  @Test
  void aMissingPartitionIsNamed() throws IOException {
    churn("a/part-0-of-3.csv", 0, 700);
    churn("b/part-2-of-3.csv", 700, 1000);

    assertThatThrownBy(() -> train(CHURN_JOB, folder.resolve("a"), folder.resolve("b")))
        .hasMessageContaining("no node holds partition 1 of the dataset 'rows'");
  }

  @Test
  void columnsMayBeReorderedOrEmptyAtARank() throws IOException {
    Path first = file("a.csv", "x,kind,y\n1,,3\n2,,5\n");
    Path second = file("b.csv", "y,kind,x\n9,cat,3\n1,dog,4\n");
    Path pooled = file("all.csv", "x,kind,y\n1,,3\n2,,5\n3,cat,9\n4,dog,1\n");

    assertThat(train(SMALL_JOB, first, second)).isEqualTo(train(SMALL_JOB, pooled));
  }

  @Test
  void columnsThatDoNotMatchAreNamed() throws IOException {
    Path first = file("a.csv", "x,z,y\n1,1,3\n2,1,5\n");

    assertThatThrownBy(() -> train(SMALL_JOB, first, file("b.csv", "x,y\n3,9\n")))
        .hasMessageContaining("column 'z' of the dataset 'rows' is missing at node-1");
    assertThatThrownBy(() -> train(SMALL_JOB, first, file("c.csv", "x,z,y\n3,high,9\n")))
        .hasMessageContaining("holds text at node-1, but has numbers at node-0");
  }
}
