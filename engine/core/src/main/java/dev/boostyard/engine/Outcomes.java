package dev.boostyard.engine;

import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import java.util.Arrays;
import java.util.List;

/** Turns margins into a model's predictions and labels, in place and a range of rows at a time. */
final class Outcomes {
  private final Model model;
  private final ModelHeader header;
  private final float[][] values;
  private final int[] classes;

  /** Takes {@code [output][row]}. */
  Outcomes(Model model, float[][] margins) {
    this.model = model;
    this.header = model.ensemble().header();
    this.values = margins;
    this.classes = new int[model.classLabels().isEmpty() ? 0 : margins[0].length];
  }

  /** Threads may call this at once for ranges that do not overlap. */
  void convert(int from, int to) {
    for (int row = from; row < Math.min(to, classes.length); row++) {
      classes[row] = likeliestClass(row);
    }
    header.link().toPredictions(values, from, to);
    for (int row = from; row < to && header.objective() == ObjectiveKind.SOFTMAX; row++) {
      values[0][row] = classes[row];
    }
  }

  float[][] predictions() {
    return header.objective() == ObjectiveKind.SOFTMAX ? new float[][] {values[0]} : values;
  }

  List<String> labels() {
    return Arrays.stream(classes).mapToObj(model.classLabels()::get).toList();
  }

  private int likeliestClass(int row) {
    if (header.objective().isBinary()) {
      return values[0][row] > 0 ? 1 : 0;
    }
    int best = 0;
    for (int output = 1; output < values.length; output++) {
      best = values[output][row] > values[best][row] ? output : best;
    }
    return best;
  }
}
