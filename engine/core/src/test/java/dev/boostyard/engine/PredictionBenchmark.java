package dev.boostyard.engine;

import dev.boostyard.engine.data.Table;
import dev.boostyard.testing.Referee;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Prints the speed of prediction beside XGBoost's. It runs only when named with {@code -Dtest}. */
class PredictionBenchmark {
  @ParameterizedTest
  @CsvSource({"6, 100, numeric", "12, 100, numeric", "6, 100, mixed"})
  void compareWithXgboost(int depth, int trees, String kind, @TempDir Path folder)
      throws Exception {
    List<String> theirs =
        Referee.run("engine/core/src/test/python/model_speed.py", folder, depth, trees, kind)
            .lines()
            .toList();
    Model model = Model.read(folder.resolve("model.ubj"));
    FloatBuffer values =
        ByteBuffer.wrap(Files.readAllBytes(folder.resolve("rows.f32")))
            .order(ByteOrder.LITTLE_ENDIAN)
            .asFloatBuffer();
    int rows = values.capacity() / model.featureCount();
    Table table = table(model, values, 0, rows);
    String name = "%d %s trees of depth %d".formatted(trees, kind, depth);

    for (int threads = 1; threads <= 2; threads++) {
      Predictor predictor = model.predictor().threads(threads);
      double ours = bestSeconds(() -> predictor.predict(table));
      System.out.printf(
          "%s, %d threads: %.3f s, %.2f times XGBoost's speed%n",
          name, threads, ours, Double.parseDouble(theirs.get(threads - 1)) / ours);
    }
    Table few = table(model, values, 0, 256);
    double explaining = bestSeconds(() -> model.predictor().threads(2).contributions(few));
    System.out.printf(
        "%s, contributions: %.3f s, %.2f times XGBoost's speed%n",
        name, explaining, Double.parseDouble(theirs.get(2)) / explaining);
    List<Table> singles =
        IntStream.range(0, 3000).mapToObj(i -> table(model, values, i, 1)).toList();
    double alone = bestSeconds(() -> singles.forEach(model::predict)) / singles.size();
    System.out.printf("%s, a single row: %.1f microseconds%n", name, alone * 1e6);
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
    for (int run = 0; run < 6; run++) {
      long start = System.nanoTime();
      work.run();
      best = Math.min(best, System.nanoTime() - start);
    }
    return best / 1e9;
  }
}
