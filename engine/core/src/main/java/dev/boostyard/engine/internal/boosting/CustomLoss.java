package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import dev.boostyard.engine.CustomObjective;
import dev.boostyard.engine.CustomObjective.Derivatives;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.objective.Gradients;
import dev.boostyard.engine.internal.objective.Objective;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calls a {@link CustomObjective}, and checks what it returns. */
record CustomLoss(
    CustomObjective objective,
    CustomFunctions.Arguments arguments,
    Targets targets,
    Link link,
    ExecutionContext context)
    implements Objective {
  @Override
  public float[] estimateBaseScore() {
    throw new IllegalStateException("a custom objective starts from base_score");
  }

  @Override
  public boolean isCustom() {
    return true;
  }

  @Override
  public void differentiate(int round, float[][] margins, Gradients into) {
    Optional<String> fault = Optional.empty();
    if (targets.rows() > 0) {
      Derivatives given =
          objective.differentiate(
              arguments.of(TrainingSpec.TRAINING_SET, round, targets, margins, link));
      fault = faultOf(given, margins.length);
      if (fault.isEmpty()) {
        context.forRows(targets.rows(), (from, to, _) -> copy(given, into, from, to));
      }
    }
    if (context.anywhere(fault.isPresent())) {
      throw PARAMETER.errorIn(
          "objective",
          "in iteration %s, the custom objective returned %s"
              .formatted(round, context.gather(fault.stream().toList()).getFirst()));
    }
  }

  private Optional<String> faultOf(@Nullable Derivatives given, int outputs) {
    if (given == null) {
      return Optional.of("null; return its gradients and hessians");
    }
    return faultOf("gradient", given.gradients(), outputs)
        .or(() -> faultOf("hessian", given.hessians(), outputs));
  }

  private Optional<String> faultOf(
      String what, float @Nullable [] @Nullable [] values, int outputs) {
    String remedy = "; return [output][row], here [%s][%s]".formatted(outputs, targets.rows());
    if (values == null || values.length != outputs) {
      int count = values == null ? 0 : values.length;
      return Optional.of("%ss for %s outputs%s".formatted(what, count, remedy));
    }
    for (int output = 0; output < outputs; output++) {
      float[] byRow = values[output];
      if (byRow == null || byRow.length != targets.rows()) {
        int count = byRow == null ? 0 : byRow.length;
        return Optional.of("%s %ss for output %s%s".formatted(count, what, output, remedy));
      }
      int row = firstNotFinite(byRow);
      if (row >= 0) {
        return Optional.of(
            "the %s %s for output %s of the row at position %s; return finite numbers"
                .formatted(what, byRow[row], output, targets.ids()[row]));
      }
    }
    return Optional.empty();
  }

  private static int firstNotFinite(float[] values) {
    for (int row = 0; row < values.length; row++) {
      if (!Float.isFinite(values[row])) {
        return row;
      }
    }
    return -1;
  }

  /** The search for splits relies on hessians that are not negative. */
  private static void copy(Derivatives given, Gradients into, int from, int to) {
    for (int output = 0; output < given.gradients().length; output++) {
      System.arraycopy(given.gradients()[output], from, into.gradients()[output], from, to - from);
      float[] hessians = given.hessians()[output];
      float[] clipped = into.hessians()[output];
      for (int row = from; row < to; row++) {
        clipped[row] = Math.max(hessians[row], 0);
      }
    }
  }
}
