package dev.boostyard.engine;

import static dev.boostyard.engine.SameModelTest.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.data.Table;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CheckpointTest {
  static IntStream seeds() {
    return IntStream.concat(IntStream.range(0, 42), Scenario.methodSeeds(30));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void resumingOnAnotherGangEqualsAnUnbrokenRun(int seed) {
    var scenario = new Scenario(seed);
    TrainingSpec.Builder builder = scenario.spec(Map.of("eta", 0.9)).rounds(7);
    if (seed % 2 == 0) {
      builder.earlyStoppingRounds(2);
    }
    if (scenario.method == Scenario.Method.PLAIN
        ? seed % 5 == 0
        : seed % 3 == 0 && scenario.method != Scenario.Method.UPDATE) {
      builder.continueFrom(scenario.train(new Trainer(scenario.spec().build())).model());
    }
    var trainer = new Trainer(builder.build());
    List<Checkpoint> all = new ArrayList<>();
    TrainingResult unbroken =
        scenario.train(
            trainer.checkpoints(
                Duration.ZERO, made -> all.add(Checkpoint.fromBytes(made.toBytes()))));

    var random = new Random(seed);
    List<Checkpoint> kept = all.subList(0, 1 + random.nextInt(all.size()));
    int nodes = 1 + random.nextInt(3);
    List<Table> training = Shards.atRandom(scenario.training, nodes, random);
    List<Table> evaluation = Shards.atRandom(scenario.evaluation, nodes, random);
    List<Checkpoint> later = new ArrayList<>();
    List<TrainingResult> resumed =
        ThreadCollective.run(
            nodes,
            gang ->
                (gang.rank() == 0 ? trainer.checkpoints(Duration.ZERO, later::add) : trainer)
                    .collective(gang)
                    .resume(kept)
                    .train(
                        training.get(gang.rank()),
                        Map.of(Scenario.EVALUATION_SET, evaluation.get(gang.rank()))));

    for (TrainingResult result : resumed) {
      assertThat(json(result)).isEqualTo(json(unbroken));
      assertThat(result.metrics()).isEqualTo(unbroken.metrics());
    }
    assertThat(later.stream().map(Checkpoint::toBytes))
        .as("only the missing rounds were grown")
        .containsExactlyElementsOf(
            all.stream().skip(kept.size()).map(Checkpoint::toBytes).toList());
  }

  @ParameterizedTest(name = "format {0}")
  @CsvSource({"1, 7", "2, 1000002"})
  void aStoredCheckpointStillResumes(int format, int seed) throws IOException {
    var scenario = new Scenario(seed);
    var trainer = new Trainer(scenario.spec().build());
    try (InputStream file =
        getClass().getResourceAsStream("/checkpoints/format-" + format + ".bin")) {
      Checkpoint stored = Checkpoint.fromBytes(file.readAllBytes());

      assertThat(json(scenario.train(trainer.resume(List.of(stored)))))
          .isEqualTo(json(scenario.train(trainer)));
    }
  }

  @Test
  void noneIsMadeBeforeItsTime() {
    var scenario = new Scenario(0);
    List<Checkpoint> made = new ArrayList<>();
    scenario.train(new Trainer(scenario.spec().build()).checkpoints(Duration.ofDays(1), made::add));

    assertThat(made).isEmpty();
  }

  @Test
  void damageIsNoticed() {
    byte[] bytes = checkpointsOf(new Scenario(0)).getFirst().toBytes();
    byte[] flipped = bytes.clone();
    flipped[bytes.length / 2] ^= 1;

    for (byte[] bad : List.of(flipped, Arrays.copyOf(bytes, bytes.length - 1), new byte[0])) {
      assertThatThrownBy(() -> Checkpoint.fromBytes(bad))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("damaged");
    }
  }

  @Test
  void gapsAndOtherRunsAreRefused() {
    List<Checkpoint> checkpoints = checkpointsOf(new Scenario(0));
    var other = new Scenario(1);
    var trainer = new Trainer(other.spec().build());

    assertThatThrownBy(() -> trainer.resume(List.of(checkpoints.get(0), checkpoints.get(2))))
        .hasMessage("a checkpoint starts at round 3, where round 2 is due");
    assertThatThrownBy(() -> other.train(trainer.resume(checkpoints)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("of another run");
  }

  private static List<Checkpoint> checkpointsOf(Scenario scenario) {
    List<Checkpoint> made = new ArrayList<>();
    scenario.train(new Trainer(scenario.spec().build()).checkpoints(Duration.ZERO, made::add));
    return made;
  }
}
