package dev.boostyard.engine;

import dev.boostyard.engine.data.Table;
import dev.boostyard.testing.Referee;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Prints the speed of predictions and explanations beside XGBoost's. It runs only when named with
 * {@code -Dtest}, and takes {@code -Dtrees=N} and, for the rows to explain, {@code -Drows=N}.
 */
class PredictionBenchmark {
  private static final String SCRIPT = "engine/core/src/test/python/model_speed.py";
  private static final int TREES = Integer.getInteger("trees", 100);
  private static final int EXPLAINED_ROWS = Integer.getInteger("rows", 10_000);
  private static final int PAIRED_ROWS = Math.ceilDiv(EXPLAINED_ROWS, 50);

  /** As in the script. */
  private static final int REPEATS = 6;

  private static final double ENOUGH_SECONDS = 5;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"6, numeric", "12, numeric", "6, mixed"})
  void predictions(int depth, String kind) throws Exception {
    List<String> theirs = Referee.run(SCRIPT, folder, depth, TREES, kind).lines().toList();
    Model model = Model.read(folder.resolve("model.ubj"));
    FloatBuffer values = values();
    Table table = table(model, values, 0, values.capacity() / model.featureCount());
    String name = "%d %s trees of depth %d".formatted(TREES, kind, depth);

    for (int threads = 1; threads <= 2; threads++) {
      Predictor predictor = model.predictor().threads(threads);
      compare(
          name + ", " + threads + " threads",
          () -> predictor.predict(table),
          theirs.get(threads - 1));
    }
    timeAlone(name + ", a single row", model, values, 3000, model::predict);
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 12})
  void explanations(int depth) throws Exception {
    List<String> theirs =
        Referee.run(SCRIPT, folder, depth, TREES, "mixed", EXPLAINED_ROWS, PAIRED_ROWS)
            .lines()
            .toList();
    Model model = Model.read(folder.resolve("model.ubj"));
    Predictor predictor = model.predictor().threads(2);
    FloatBuffer values = values();
    Table many = table(model, values, 0, EXPLAINED_ROWS);
    Table few = table(model, values, 0, PAIRED_ROWS);
    String name = "%d mixed trees of depth %d, ".formatted(TREES, depth);

    compare(
        name + "contributions of %d rows".formatted(EXPLAINED_ROWS),
        () -> predictor.contributions(many),
        theirs.get(0));
    compare(
        name + "interactions of %d rows".formatted(PAIRED_ROWS),
        () -> predictor.interactions(few),
        theirs.get(1));
    timeAlone(name + "contributions of one row", model, values, 100, predictor::contributions);
  }

  private static void compare(String name, Runnable work, String theirSeconds) {
    double ours = bestSeconds(work);
    System.out.printf(
        "%s: %.3f s, %.2f times XGBoost's speed%n",
        name, ours, Double.parseDouble(theirSeconds) / ours);
  }

  private static void timeAlone(
      String name, Model model, FloatBuffer values, int rows, Consumer<Table> work) {
    List<Table> singles =
        IntStream.range(0, rows).mapToObj(i -> table(model, values, i, 1)).toList();
    System.out.printf(
        "%s: %.1f microseconds%n", name, bestSeconds(() -> singles.forEach(work)) / rows * 1e6);
  }

  private FloatBuffer values() throws IOException {
    return ByteBuffer.wrap(Files.readAllBytes(folder.resolve("rows.f32")))
        .order(ByteOrder.LITTLE_ENDIAN)
        .asFloatBuffer();
  }

  private static Table table(Model model, FloatBuffer values, int from, int rows) {
    Table.Builder table = Table.builder();
    for (int feature = 0; feature < model.featureCount(); feature++) {
      float[] column = new float[rows];
      values.get(feature * (values.capacity() / model.featureCount()) + from, column);
      table.numbers(model.feature(feature).name(), column);
    }
    return table.build();
  }

  private static double bestSeconds(Runnable work) {
    long best = Long.MAX_VALUE;
    long end = System.nanoTime() + (long) (ENOUGH_SECONDS * 1e9);
    for (int run = 0; run < REPEATS && System.nanoTime() < end; run++) {
      long start = System.nanoTime();
      work.run();
      best = Math.min(best, System.nanoTime() - start);
    }
    return best / 1e9;
  }
}
