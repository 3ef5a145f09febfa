package dev.boostyard.protocol;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.Trial;
import dev.boostyard.api.TrialPoint;
import dev.boostyard.api.TrialStatus;
import dev.boostyard.engine.MetricDirection;
import dev.boostyard.engine.Trial.Point;
import dev.boostyard.engine.Trial.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Converts trials between the engine and the API, exactly, so that a search can go on from them.
 */
public final class Trials {
  private Trials() {}

  public static Trial toApi(dev.boostyard.engine.Trial trial) {
    return new Trial(
        trial.number(),
        TrialStatus.valueOf(trial.status().name()),
        trial.parameters(),
        trial.metric(),
        MetricDirection.of(trial.metric()).equals(Optional.of(MetricDirection.MAXIMIZE)),
        trial.scores().isEmpty() ? null : Double.valueOf(trial.score()),
        trial.scores().isEmpty() ? null : Double.valueOf(trial.spread()),
        new ArrayList<>(trial.scores()),
        trial.rounds(),
        trial.curve().stream()
            .map(point -> new TrialPoint(point.round(), point.mean(), point.spread()))
            .toList(),
        trial.work(),
        trial.seconds(),
        trial.error());
  }

  public static dev.boostyard.engine.Trial toEngine(Trial trial) {
    return new dev.boostyard.engine.Trial(
        trial.number(),
        Status.valueOf(trial.status().name()),
        trial.params(),
        trial.metric(),
        trial.rounds(),
        trial.scores().stream().map(Trials::orNaN).toList(),
        trial.curve().stream()
            .map(point -> new Point(point.round(), orNaN(point.mean()), orNaN(point.spread())))
            .toList(),
        trial.work(),
        trial.seconds(),
        trial.error());
  }

  /** The one that a search of these would train; empty if all have failed. */
  public static Optional<Trial> best(List<Trial> trials) {
    return dev.boostyard.engine.Trial.ranked(trials.stream().map(Trials::toEngine).toList())
        .stream()
        .flatMap(winner -> trials.stream().filter(trial -> trial.number() == winner.number()))
        .findFirst();
  }

  private static double orNaN(@Nullable Double value) {
    return requireNonNullElse(value, Double.NaN);
  }
}
