package dev.boostyard.collective;

import dev.boostyard.collective.SocketCollective.Traffic;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingListener;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Counts what a rank sends in a round of full trees on 28 columns: {@code bench/run exchanges}. */
class ExchangeBenchmark {
  private static final int ROWS = 1 << 16;
  private static final int ROUNDS = 3;

  @Test
  void printsTraffic() {
    IO.println("| Ranks | Depth | Steps of latency | MB that a rank sends |\n|---|---|---|---|");
    for (int depth : new int[] {6, 8}) {
      for (int ranks = 2; ranks <= 64; ranks *= 2) {
        Traffic round = LoopbackGang.run(ranks, gang -> lastRound(gang, depth)).getFirst();
        IO.println(
            "| %d | %d | %d | %.1f |"
                .formatted(ranks, depth, round.messages(), round.bytes() / 1e6));
      }
    }
  }

  private static Traffic lastRound(SocketCollective gang, int depth) {
    var parameters = Parameters.of(Map.of("max_depth", depth));
    var spec = TrainingSpec.builder(ColumnRoles.withLabel("y"), parameters).rounds(ROUNDS).build();
    List<Traffic> totals = new ArrayList<>();
    var listener =
        new TrainingListener() {
          @Override
          public void onRound(int round, int total, List<MetricValue> metrics) {
            totals.add(gang.traffic());
          }
        };
    new Trainer(spec).collective(gang).threads(1).listener(listener).train(share(gang));
    Traffic before = totals.get(ROUNDS - 2);
    Traffic after = totals.getLast();
    return new Traffic(after.messages() - before.messages(), after.bytes() - before.bytes());
  }

  /** The label is the sum of the columns, so that every node finds a split. */
  private static Table share(SocketCollective gang) {
    int rows = ROWS / gang.size();
    var random = new Random(gang.rank());
    float[] label = new float[rows];
    Table.Builder builder = Table.builder();
    for (int column = 0; column < 28; column++) {
      float[] values = new float[rows];
      for (int row = 0; row < rows; row++) {
        values[row] = random.nextFloat();
        label[row] += values[row];
      }
      builder.numbers("x" + column, values);
    }
    Table table = builder.numbers("y", label).build();
    var chunk = new Chunk((long) gang.rank() * rows, rows, table.chunks().getFirst().columns());
    return new Table(table.schema(), List.of(chunk));
  }
}
