package dev.boostyard.engine;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.internal.boosting.History;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Asks a spec's callbacks, and has the gang agree on their answers. */
record CallbackSteering(List<TrainingCallback> callbacks, double eta, ExecutionContext context)
    implements History.Steering {
  @Override
  public float eta(int iteration) {
    if (callbacks.isEmpty()) {
      return (float) eta;
    }
    double chosen = eta;
    for (TrainingCallback callback : callbacks) {
      chosen = callback.eta(iteration, chosen);
    }
    long[] byRank = context.gang().allgather(new long[] {Double.doubleToLongBits(chosen)});
    if (Arrays.stream(byRank).distinct().count() > 1) {
      throw PARAMETER.errorIn(
          "eta",
          "the nodes' callbacks chose different values of eta for iteration %s; choose one on all"
              .formatted(iteration));
    }
    if (!(chosen >= 0 && Float.isFinite((float) chosen))) {
      throw PARAMETER.errorIn(
          "eta",
          "a callback set eta to %s for iteration %s; choose a number of at least 0"
              .formatted(chosen, iteration));
    }
    return (float) chosen;
  }

  @Override
  public boolean stopsAfter(History history, boolean isRestored) {
    boolean stops = false;
    for (TrainingCallback callback : callbacks) {
      stops |= callback.stopsAfter(new Progress(history, isRestored));
    }
    return !callbacks.isEmpty() && context.anywhere(stops);
  }

  private record Progress(History run, boolean isRestored) implements TrainingCallback.Progress {
    @Override
    public int iteration() {
      return run.nextIteration() - 1;
    }

    @Override
    public List<MetricValue> metrics() {
      return run.latestMetrics();
    }

    @Override
    public Map<String, Map<String, List<Double>>> history() {
      return run.metrics();
    }

    @Override
    public Model model() {
      return new Model(run.ensemble());
    }
  }
}
