package dev.boostyard.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.binning.RowSubset;
import dev.boostyard.engine.internal.boosting.PreparedData;
import dev.boostyard.engine.internal.cpu.CpuDevice;
import dev.boostyard.engine.internal.device.Device;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Rows are binned once, and then serve any number of runs. */
class BinnedDatasetTest {
  static IntStream seeds() {
    return SubsetCase.seeds(Integer.getInteger("scenarios", 40));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aRunOnASubsetEqualsTrainingOnThoseRowsAlone(int seed) {
    new SubsetCase(seed).check(1 + seed % 4, "cpu");
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aFinishedTreeGivesBinsTheMarginsOfTheirValues(int seed) {
    AppliedTrees.check(new Scenario(seed), seed % 4 == 0 ? PlainDevice::new : CpuDevice::new);
  }

  @Test
  void theDeviceIsGivenOnlyTheSubset() {
    List<Integer> sizes = new ArrayList<>();
    Device.Factory counting =
        (data, run) -> {
          sizes.add(data.bins().rows());
          return new CpuDevice(data, run);
        };
    try (var session = trainer().devices(counting).openSession()) {
      PreparedData data = session.load(() -> line(1), _ -> line(1));
      session.train(data, row -> row < 10);
      session.train(data, RowSubset.ALL);

      assertThat(sizes).containsExactly(10, 100);
      assertThatThrownBy(() -> session.train(data, _ -> false))
          .isInstanceOf(InvalidInputException.class)
          .hasMessage("the subset holds none of the 100 training rows");
    }
  }

  @Test
  void aCheckpointWhoseThresholdsAreNotCutsIsRefused() {
    List<Checkpoint> saved = new ArrayList<>();
    trainer().checkpoints(Duration.ZERO, saved::add).train(line(1));

    assertThatThrownBy(() -> trainer().resume(saved.subList(0, 1)).train(line(1.001)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("of other data");
  }

  private static Trainer trainer() {
    var parameters = Parameters.of(Map.of("max_depth", 2));
    return new Trainer(
        TrainingSpec.builder(ColumnRoles.withLabel("y"), parameters).rounds(2).build());
  }

  private static Table line(double step) {
    return Table.builder()
        .numbers("x", Samples.floats(100, row -> row * step))
        .numbers("y", Samples.floats(100, row -> row))
        .build();
  }
}
