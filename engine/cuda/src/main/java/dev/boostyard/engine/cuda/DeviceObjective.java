package dev.boostyard.engine.cuda;

import static dev.boostyard.engine.internal.params.ParameterTable.SCALE_POS_WEIGHT;

import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.objective.Gradients;
import dev.boostyard.engine.internal.objective.Objective;

/** The margins on the card, and the way from them to gradients. */
final class DeviceObjective {
  private enum Way {
    SQUARED_ERROR,
    LOGISTIC,
    SOFTMAX,
    /** The margins come back, and the gradients go out. */
    ON_HOST
  }

  final Matrix margins;
  final Matrix gradients;
  final Matrix hessians;

  // These have no lines unless the objective runs on the card.
  final Matrix labels;
  final Matrix weights;

  private final Gpu gpu;
  private final Way way;
  private final int rows;
  private final int outputs;
  private final Targets targets;
  private final float positiveWeight;
  private final Kernel pointwise;
  private final Kernel softmax;

  private final Gradients hostGradients;
  private Objective onHost;
  private float[][] hostMargins;
  private boolean hostMarginsAreStale;

  DeviceObjective(Gpu gpu, BinnedDataset data, RunState run) {
    ObjectiveKind kind = run.settings().objective();
    this.gpu = gpu;
    way =
        run.sharesDevice() || run.objective().isCustom()
            ? Way.ON_HOST
            : switch (kind) {
              case SQUARED_ERROR -> Way.SQUARED_ERROR;
              case LOGISTIC, LOGISTIC_REGRESSION, LOGIT_RAW -> Way.LOGISTIC;
              case SOFTPROB, SOFTMAX -> Way.SOFTMAX;
              default -> Way.ON_HOST;
            };
    targets = data.targets();
    rows = targets.rows();
    hostMargins = run.margins();
    outputs = hostMargins.length;
    positiveWeight =
        SCALE_POS_WEIGHT.usedBy().test(kind) ? run.settings().getFloat(SCALE_POS_WEIGHT) : 1;
    onHost = run.objective();
    hostGradients = new Gradients(way == Way.ON_HOST ? outputs : 0, rows);
    pointwise = gpu.kernel("pointwise_gradients");
    softmax = gpu.kernel("softmax_gradients");
    margins = new Matrix(gpu, outputs, rows);
    gradients = new Matrix(gpu, outputs, rows);
    hessians = new Matrix(gpu, outputs, rows);
    labels = new Matrix(gpu, labelsNeeded().length, rows);
    weights = new Matrix(gpu, weightsNeeded().length, rows);
  }

  void load() {
    margins.upload(hostMargins);
    labels.upload(labelsNeeded());
    weights.upload(weightsNeeded());
  }

  void switchTo(RunState run) {
    float[][] _ = marginsOnHost();
    onHost = run.objective();
    hostMargins = run.margins();
    margins.upload(hostMargins);
  }

  void changeMargins(Runnable change) {
    float[][] _ = marginsOnHost();
    change.run();
    margins.upload(hostMargins);
  }

  boolean runsOnCard() {
    return way != Way.ON_HOST;
  }

  float[][] marginsOnHost() {
    if (hostMarginsAreStale) {
      margins.download(hostMargins);
      hostMarginsAreStale = false;
    }
    return hostMargins;
  }

  /** The address of an output's margins, for a kernel that changes them. */
  long marginsToChange(int output) {
    hostMarginsAreStale = true;
    return margins.line(output);
  }

  void computeGradients(int round) {
    switch (way) {
      case SQUARED_ERROR, LOGISTIC -> {
        for (int output = 0; output < outputs; output++) {
          pointwise.launch(
              gpu.over(rows),
              rows,
              way == Way.LOGISTIC ? 1 : 0,
              margins.line(output),
              labels.line(labels.lines() == 1 ? 0 : output),
              weights.line(0),
              positiveWeight,
              gradients.line(output),
              hessians.line(output));
        }
      }
      case SOFTMAX ->
          softmax.launch(
              gpu.over(rows),
              rows,
              outputs,
              margins.line(0),
              labels.line(0),
              weights.line(0),
              gradients.line(0),
              hessians.line(0));
      case ON_HOST -> {
        onHost.differentiate(round, marginsOnHost(), hostGradients);
        gradients.upload(hostGradients.gradients());
        hessians.upload(hostGradients.hessians());
      }
    }
  }

  private float[][] labelsNeeded() {
    return way == Way.ON_HOST ? new float[0][] : targets.labels();
  }

  private float[][] weightsNeeded() {
    float[] given = targets.weights();
    return way == Way.ON_HOST || given == null ? new float[0][] : new float[][] {given};
  }
}
