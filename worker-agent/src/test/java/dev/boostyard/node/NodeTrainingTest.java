package dev.boostyard.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.collective.SocketCollective;
import dev.boostyard.collective.TrackerAddress;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.engine.TrainingResult;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.testing.Checkout;
import dev.boostyard.testing.Gang;
import dev.boostyard.testing.Ports;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Whole gangs inside this JVM, over real sockets. */
class NodeTrainingTest {
  private static final JobSpec JOB =
      JobSpec.builder()
          .data(
              JobData.builder()
                  .train("examples/churn.csv")
                  .labelColumn("churned")
                  .ignore(List.of("customer_id"))
                  .validationFraction(0.2)
                  .build())
          .param("eval_metric", "auc")
          .numBoostRound(5)
          .build();

  private static final class CheckoutFiles implements Datasets {
    @Override
    public String displayName(String dataset) {
      return dataset;
    }

    @Override
    public Table readShare(
        String dataset, UnaryOperator<Schema> wanted, Collective gang, Consumer<String> notes) {
      return DataReader.of(Checkout.root().resolve(dataset)).threads(1).readShare(gang, wanted);
    }
  }

  private final TrackerAddress tracker = new TrackerAddress("127.0.0.1", Ports.free());

  NodeTrainingTest() throws IOException {}

  private static NodeTraining node(JobSpec job) {
    return new NodeTraining(job, null, new CheckoutFiles(), 1, _ -> {});
  }

  private TrainingResult train(JobSpec job, int rank, int size) {
    return node(job).run(SocketCollective.builder(rank, size, tracker));
  }

  @Test
  void thirtyTwoRanksTrainTheModelOfOne() {
    TrainingResult alone = node(JOB).runAlone();

    List<TrainingResult> ranks = Gang.run(32, rank -> train(JOB, rank, 32));

    for (TrainingResult rank : ranks) {
      assertThat(rank.model().toBytes(ModelFormat.JSON))
          .isEqualTo(alone.model().toBytes(ModelFormat.JSON));
      assertThat(rank.metrics()).isEqualTo(alone.metrics());
    }
  }

  @Test
  void ranksWithDifferentParametersRefuseToTrain() {
    JobSpec other = JOB.toBuilder().param("eta", 0.5).build();

    List<Throwable> failures =
        Gang.run(3, rank -> catchThrowable(() -> train(rank == 2 ? other : JOB, rank, 3)));

    assertThat(failures)
        .allSatisfy(failure -> assertThat(failure).hasMessageContaining("rank 2 differs"));
  }

  @Test
  void aRanksOwnFailureReachesItsPeers() {
    Datasets unreadable =
        new Datasets() {
          @Override
          public String displayName(String dataset) {
            return dataset;
          }

          @Override
          public Table readShare(
              String dataset,
              UnaryOperator<Schema> wanted,
              Collective gang,
              Consumer<String> notes) {
            throw new IllegalStateException("the disk is gone");
          }
        };
    List<NodeTraining> nodes =
        List.of(node(JOB), new NodeTraining(JOB, null, unreadable, 1, _ -> {}));

    List<Throwable> failures =
        Gang.run(
            2,
            rank ->
                catchThrowable(
                    () -> nodes.get(rank).run(SocketCollective.builder(rank, 2, tracker))));

    assertThat(failures.getFirst()).hasMessageContainingAll("rank 1 failed", "the disk is gone");
  }
}
