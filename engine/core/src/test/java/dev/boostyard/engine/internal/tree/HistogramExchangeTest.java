package dev.boostyard.engine.internal.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.Samples;
import dev.boostyard.engine.ThreadCollective;
import dev.boostyard.engine.Trainers;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.cpu.CpuDevice;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.Device.NodeHistogram;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistogramExchangeTest {
  /** Together, the fewest cells for which a gang of two hides its waits. */
  private static final int ROWS = 1 << 18;

  private static final int COLUMNS = 16;

  /** With so many outputs in a leaf, the root's histogram alone is too large to search twice. */
  private static final int LARGE_LEAF = 1 << 12;

  /** What the histograms hold makes no difference here. */
  private final Device idle =
      (Device)
          Proxy.newProxyInstance(
              Device.class.getClassLoader(), new Class<?>[] {Device.class}, (_, _, _) -> null);

  /** A tree of depth 1 has no batch after the root's, so the size of batches does not decide. */
  @Test
  void ranksThatHaveDividedTheColumnsHideNoWaits() {
    BinnedDataset data = binned();

    assertThat(hidesWaitsAfterTheRoot(data, 1)).containsExactly(true, true);
    assertThat(hidesWaitsAfterTheRoot(data, LARGE_LEAF)).containsExactly(false, false);
  }

  private List<Boolean> hidesWaitsAfterTheRoot(BinnedDataset data, int leafSize) {
    return ThreadCollective.run(
        2,
        gang -> {
          var exchange = new HistogramExchange(idle, data, leafSize, gang);
          exchange.startTree(IntStream.range(0, COLUMNS).toArray());
          exchange.build(List.of(new NodeHistogram(0, 0)), new long[0]);
          return exchange.hidesWaitsFor(0);
        });
  }

  private static BinnedDataset binned() {
    float[] values = Samples.floats(ROWS, row -> row % 8);
    Table.Builder table = Table.builder().numbers("y", values);
    IntStream.range(0, COLUMNS).forEach(column -> table.numbers("x" + column, values));
    var parameters = Parameters.of(Map.of("max_depth", 1));
    List<BinnedDataset> seen = new ArrayList<>();
    Trainers.on(
            (data, run) -> {
              seen.add(data);
              return new CpuDevice(data, run);
            },
            TrainingSpec.builder(ColumnRoles.withLabel("y"), parameters).rounds(1).build())
        .train(table.build());
    return seen.getFirst();
  }
}
