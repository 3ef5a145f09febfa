package dev.boostyard.engine;

import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A noisy regression on a few hundred rows, for tests of one way of boosting. */
final class SmallJob {
  static final Table TRAINING = rows(400, 1);
  static final Table OTHER_ROWS = rows(200, 2);

  private SmallJob() {}

  private static Table rows(int count, int seed) {
    Samples samples = new Samples(count, new Random(seed)).dense(2, 3);
    return samples.with("y", samples::noisySignal).table().build();
  }

  static TrainingSpec.Builder spec(Map<String, ?> parameters) {
    return TrainingSpec.builder(ColumnRoles.withLabel("y"), Parameters.of(parameters));
  }

  static Trainer trainer(TrainingSpec.Builder spec) {
    return new Trainer(spec.build()).threads(1);
  }

  static TrainingResult train(TrainingSpec.Builder spec) {
    return trainer(spec).train(TRAINING);
  }

  static List<String> notesOf(TrainingSpec.Builder spec) {
    List<String> notes = new ArrayList<>();
    TrainingListener listener =
        new TrainingListener() {
          @Override
          public void onNote(String note) {
            notes.add(note);
          }
        };
    trainer(spec).listener(listener).train(TRAINING);
    return notes;
  }

  static float[] labels(Table table) {
    int column = table.schema().names().indexOf("y");
    return ((Column.Numbers) table.chunks().getFirst().columns().get(column)).values();
  }

  /** Over the rows that are wanted. */
  static double rmse(Prediction prediction, Table table, IntPredicate wanted) {
    float[] labels = labels(table);
    return Math.sqrt(
        IntStream.range(0, labels.length)
            .filter(wanted)
            .mapToDouble(row -> Math.pow(prediction.value(row, 0) - labels[row], 2))
            .average()
            .orElseThrow());
  }
}
