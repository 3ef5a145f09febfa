package dev.boostyard.federated;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingListener;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Table;
import dev.boostyard.testing.Gang;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What masks add to a round. Three sites of one thread each and their relay share this process, and
 * talk over TLS on loopback. Masked and plain rounds take turns within one training, so that both
 * meet the same noise. Run it with {@code bench/run masking}.
 */
class MaskingBenchmark {
  private static final int FEATURES = 28;
  private static final int ROUNDS = Integer.getInteger("rounds", 300);
  private static final int WARM_UP = 100;

  @TempDir Path folder;

  @Test
  void printsCostOfMasking() throws IOException {
    IO.println("| Rows at each site | Round without masks | With masks | Cost |");
    IO.println("|---|---|---|---|");
    for (String size : System.getProperty("rows", "10000,100000,333333").split(",", -1)) {
      int rows = Integer.parseInt(size);
      List<Table> shares = IntStream.range(0, 3).mapToObj(rank -> share(rank, rows)).toList();
      Turns turns = train(shares);
      double plain = median(turns.plainMillis);
      double masked = median(turns.maskedMillis);
      IO.println(
          "| %,d | %.1f ms | %.1f ms | %+.1f%% |"
              .formatted(rows, plain, masked, 100 * (masked / plain - 1)));
    }
  }

  private static Table share(int rank, int rows) {
    var random = new Random(rank);
    Table.Builder table = Table.builder();
    float[] signal = new float[rows];
    for (int feature = 0; feature < FEATURES; feature++) {
      float[] values = new float[rows];
      for (int row = 0; row < rows; row++) {
        values[row] = (float) random.nextGaussian();
        signal[row] += (feature % 2 == 0 ? values[row] : Math.abs(values[row]) - 0.8f);
      }
      table.numbers("x" + feature, values);
    }
    for (int row = 0; row < rows; row++) {
      signal[row] = signal[row] + 2 * random.nextGaussian() > 0 ? 1 : 0;
    }
    Table own = table.numbers("y", signal).build();
    return new Table(
        own.schema(),
        List.of(new Chunk((long) rank * rows, rows, own.chunks().getFirst().columns())));
  }

  private Turns train(List<Table> shares) throws IOException {
    TrainingSpec spec =
        TrainingSpec.builder(
                ColumnRoles.builder().label("y").build(),
                Parameters.of(Map.of("objective", "binary:logistic", "min_rows", 10)))
            .rounds(WARM_UP + ROUNDS)
            .build();
    var sites = new SecureSites(folder);
    try (var federation = new Federation()) {
      return Gang.run(
              3,
              rank -> {
                try (RelayCollective relay = SecureSites.dial(federation.relay.port(), rank)) {
                  var turns = new Turns(relay, sites.join(relay));
                  var _ =
                      new Trainer(spec)
                          .threads(1)
                          .listener(turns)
                          .collective(turns.collective())
                          .train(shares.get(rank));
                  return turns;
                }
              })
          .getFirst();
    }
  }

  private static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  /** Times a site's rounds, and masks every other one. */
  private static final class Turns implements TrainingListener {
    final List<Double> plainMillis = new ArrayList<>();
    final List<Double> maskedMillis = new ArrayList<>();
    private final Collective plain;
    private final Collective masked;
    private boolean masks;
    private long last;

    Turns(Collective plain, Collective masked) {
      this.plain = plain;
      this.masked = masked;
    }

    Collective collective() {
      return (Collective)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Collective.class},
              (_, method, arguments) -> method.invoke(masks ? masked : plain, arguments));
    }

    @Override
    public void onRound(int round, int total, List<MetricValue> metrics) {
      long now = System.nanoTime();
      if (round > WARM_UP) {
        (masks ? maskedMillis : plainMillis).add((now - last) / 1e6);
      }
      masks = !masks;
      last = now;
    }
  }
}
