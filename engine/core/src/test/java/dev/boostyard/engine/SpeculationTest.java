package dev.boostyard.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.cpu.CpuDevice;
import dev.boostyard.engine.internal.device.Device;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Leaves that are split ahead of their turn save waits, and leave no trace. */
class SpeculationTest {
  private static final int ROWS = 20_000;
  private static final int LEAVES = 255;

  @Test
  void aTreeTakesFarFewerStepsThanItHasSplits() {
    var random = new Random(0);
    float[] x = Samples.floats(ROWS, _ -> random.nextDouble());
    float[] z = Samples.floats(ROWS, _ -> random.nextDouble());
    // Even rows have so little to gain that their leaf, once a runner-up, never gets its turn.
    float[] y =
        Samples.floats(ROWS, row -> row % 2 * (200 + 100 * (x[row] + z[row])) + x[row] / 10);
    Table table =
        Table.builder()
            .numbers("parity", Samples.floats(ROWS, row -> row % 2))
            .numbers("x", x)
            .numbers("z", z)
            .numbers("y", y)
            .build();
    var parameters =
        Parameters.of(
            Map.of("grow_policy", "lossguide", "max_leaves", LEAVES, "max_depth", 0, "lambda", 0));
    var spec = TrainingSpec.builder(ColumnRoles.withLabel("y"), parameters).rounds(1).build();
    List<Integer> steps = new ArrayList<>();
    List<float[]> margins = new ArrayList<>();

    Model model =
        new Trainer(spec)
            .devices(
                (data, run) -> {
                  margins.add(run.margins()[0]);
                  return notingPartitions(new CpuDevice(data, run), steps);
                })
            .train(table)
            .model();

    assertThat(model.ensemble().members().getFirst().tree().size()).isEqualTo(2 * LEAVES - 1);
    assertThat(steps).hasSizeLessThan(LEAVES / 3);
    assertThat(steps.stream().mapToInt(Integer::intValue).sum())
        .as("leaves split, some of them in vain")
        .isBetween(LEAVES, LEAVES * 11 / 10);
    Prediction predicted = model.predict(table);
    assertThat(margins.getFirst()).containsExactly(Samples.floats(ROWS, predicted::value));
  }

  private static Device notingPartitions(Device device, List<Integer> sizes) {
    return (Device)
        Proxy.newProxyInstance(
            Device.class.getClassLoader(),
            new Class<?>[] {Device.class},
            (_, method, arguments) -> {
              if (method.getName().equals("partition")) {
                sizes.add(((List<?>) arguments[0]).size());
              }
              return method.invoke(device, arguments);
            });
  }
}
