package dev.boostyard.engine;

import dev.boostyard.engine.internal.predict.Batch;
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
