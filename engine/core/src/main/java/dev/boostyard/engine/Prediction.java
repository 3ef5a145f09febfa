package dev.boostyard.engine;

import dev.boostyard.engine.internal.predict.Batch;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.List;

/** Each row's predicted values, or its margins. */
public final class Prediction extends RowResults {
  private final float[][] values;
  private final List<String> labels;

  Prediction(Batch batch, float[][] valuesByOutput, List<String> labels) {
    super(batch);
    this.values = valuesByOutput;
    this.labels = labels;
  }

  private Prediction(Outcomes outcomes) {
    super(outcomes.predictions()[0].length);
    this.values = outcomes.predictions();
    this.labels = outcomes.labels();
  }

  /** What the model would predict for rows with these margins, which are overwritten. */
  static Prediction ofMargins(Model model, float[][] margins) {
    var outcomes = new Outcomes(model, margins);
    int rows = margins[0].length;
    for (int from = 0, to; from < rows; from = to) {
      to = from + Math.min(ExecutionContext.ROWS_PER_TASK, rows - from);
      outcomes.convert(from, to);
    }
    return new Prediction(outcomes);
  }

  /** How many values a row has. For {@code multi:softmax} one is predicted: the class number. */
  public int outputs() {
    return values.length;
  }

  /** A row's only value. */
  public float value(int row) {
    if (values.length != 1) {
      throw new IllegalStateException("a row has " + values.length + " values; choose an output");
    }
    return values[0][row];
  }

  public float value(int row, int output) {
    return values[output][row];
  }

  /** All of a row's values. */
  public float[] values(int row) {
    float[] copy = new float[values.length];
    for (int output = 0; output < copy.length; output++) {
      copy[output] = values[output][row];
    }
    return copy;
  }

  /** Each row's most probable class; empty if the model is not a classifier, and for margins. */
  public List<String> labels() {
    return labels;
  }
}
