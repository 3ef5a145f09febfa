package dev.boostyard.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.boostyard.collective.SocketCollective;
import dev.boostyard.collective.TrackerAddress;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.TrainingResult;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.testing.Checkout;
import dev.boostyard.testing.Gang;
import dev.boostyard.testing.Ports;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Whole gangs inside this JVM, over real sockets. */
class NodeTrainingTest {
  private static final Datasets FILES =
      new FileDatasets(name -> DataReader.of(Checkout.root().resolve(name)));
  private static final Map<String, Object> JOB = Map.of("eval_metric", "auc");

  private final TrackerAddress tracker = new TrackerAddress("127.0.0.1", Ports.free());

  NodeTrainingTest() throws IOException {}

  private static NodeTraining node(Map<String, Object> parameters, Datasets datasets) {
    ColumnRoles roles =
        ColumnRoles.builder().label(List.of("churned")).ignore(List.of("customer_id")).build();
    TrainingSpec spec =
        TrainingSpec.builder(roles, Parameters.of(parameters))
            .validationFraction(0.2)
            .rounds(5)
            .build();
    return new NodeTraining(spec, Map.of("train", "examples/churn.csv"), datasets, 1, _ -> {});
  }

  private TrainingResult train(NodeTraining node, int rank, int size) {
    return node.run(SocketCollective.builder(rank, size, tracker), Throwable::toString);
  }

  @Test
  void thirtyTwoRanksTrainTheModelOfOne() {
    TrainingResult alone = node(JOB, FILES).runAlone();

    List<TrainingResult> ranks = Gang.run(32, rank -> train(node(JOB, FILES), rank, 32));

    for (TrainingResult rank : ranks) {
      assertThat(rank.model().toBytes(ModelFormat.JSON))
          .isEqualTo(alone.model().toBytes(ModelFormat.JSON));
      assertThat(rank.metrics()).isEqualTo(alone.metrics());
    }
  }

  @Test
  void ranksWithDifferentParametersRefuseToTrain() {
    Map<String, Object> other = Map.of("eval_metric", "auc", "eta", 0.5);

    List<Throwable> failures =
        Gang.run(
            3, rank -> catchThrowable(() -> train(node(rank == 2 ? other : JOB, FILES), rank, 3)));

    assertThat(failures)
        .allSatisfy(failure -> assertThat(failure).hasMessageContaining("rank 2 differs"));
  }

  @Test
  void aRanksOwnFailureReachesItsPeers() {
    Datasets unreadable =
        new FileDatasets(
            _ -> {
              throw new IllegalStateException("the disk is gone");
            });

    List<Throwable> failures =
        Gang.run(
            2,
            rank ->
                catchThrowable(() -> train(node(JOB, rank == 0 ? FILES : unreadable), rank, 2)));

    assertThat(failures.getFirst()).hasMessageContainingAll("rank 1 failed", "the disk is gone");
  }
}
