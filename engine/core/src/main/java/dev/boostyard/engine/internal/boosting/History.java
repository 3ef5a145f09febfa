package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.InvalidInputException.Kind.MODEL;

import dev.boostyard.engine.Folds;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.PositionBias;
import dev.boostyard.engine.internal.model.SavedRounds;
import dev.boostyard.engine.internal.model.SavedRounds.Origin;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.params.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The rounds of a run so far, and whether more are due. A resumed run passes its saved rounds
 * through the same {@link #add}, so early stopping needs no saved state.
 */
public final class History {

  /**
   * When a run ends.
   *
   * @param patience of early stopping, if it is on
   */
  public record Limits(int rounds, OptionalInt patience, boolean keepAllRounds) {}

  /**
   * What is decided from outside, between rounds. Iterations count from 0, with a continued model's
   * rounds.
   */
  public interface Steering {
    float eta(int iteration);

    boolean stopsAfter(History history, boolean isRestored);
  }

  private final Limits limits;
  private final Settings settings;
  private final Steering steering;
  private final JointRounds joint;
  private final Ensemble start;
  private final Origin origin;
  private final @Nullable EarlyStopping stopping;
  private final List<Round> rounds = new ArrayList<>();

  /** Of each round, and of the next once it has been chosen. */
  private final List<Float> etas = new ArrayList<>();

  private boolean stoppedEarly;
  private boolean stoppedBySteering;

  /** Starts after the trees of {@code start}. */
  public History(Limits limits, Steering steering, Ensemble start, PreparedData data, int folds) {
    this.settings = data.settings();
    this.steering = steering;
    this.limits = limits;
    this.joint = new JointRounds(folds);
    this.start = start;
    ModelHeader header = start.header();
    origin =
        new Origin(
            header.objective().id(),
            data.training().targets().totalRows(),
            header.features().count(),
            header.outputs(),
            Arrays.toString(header.baseScore()));
    stopping =
        limits.patience.isPresent()
            ? new EarlyStopping(limits.patience.getAsInt(), data.custom()::directionOf)
            : null;
  }

  /** Takes the rounds of the next checkpoint, as far as the run goes. */
  public void restore(SavedRounds saved) {
    if (!saved.origin().equals(origin)) {
      throw MODEL.error(
          "the checkpoint is of another run: it trained %s, and this one trains %s"
              .formatted(saved.origin(), origin));
    }
    saved.rounds().stream().takeWhile(_ -> !isComplete()).forEachOrdered(round -> add(round, true));
  }

  static InvalidInputException ofOtherData() {
    return MODEL.error(
        "the checkpoint is of other data: its trees no longer give the metrics that it holds");
  }

  /** Takes a round of the model of all rows and of each fold, and returns all their metrics. */
  public List<MetricValue> addParts(List<Round> parts) {
    add(joint.join(parts), false);
    return latestMetrics();
  }

  public List<MetricValue> latestMetrics() {
    return rounds.getLast().metrics();
  }

  /** From 0, counting the rounds of a continued model. */
  public int nextIteration() {
    return start.rounds().size() + rounds.size();
  }

  /** The learning rate of the next round, which is chosen once. */
  public float nextEta() {
    if (etas.size() == rounds.size()) {
      etas.add(steering.eta(nextIteration()));
    }
    return etas.getLast();
  }

  /** The learning rate of each round so far. */
  public List<Float> etas() {
    return List.copyOf(etas.subList(0, rounds.size()));
  }

  private void add(Round round, boolean isRestored) {
    float _ = nextEta();
    int iteration = nextIteration();
    rounds.add(round);
    stoppedEarly = stopping != null && stopping.stopsAfter(iteration, round.metrics().getLast());
    stoppedBySteering = steering.stopsAfter(this, isRestored);
  }

  public int rounds() {
    return rounds.size();
  }

  public boolean isComplete() {
    return stoppedEarly || stoppedBySteering || rounds.size() == limits.rounds;
  }

  /** All rounds but the first {@code skipped}. */
  public SavedRounds after(int skipped) {
    return new SavedRounds(origin, skipped + 1, rounds.subList(skipped, rounds.size()));
  }

  /** The rounds of one fold, or with 0 those of the model of all rows. */
  public List<Round> roundsOf(int fold) {
    return rounds.stream().map(round -> joint.part(round, fold)).toList();
  }

  /**
   * A fold's rounds, after those that it started with and up to the best one under early stopping.
   */
  public List<List<Member>> bestRoundsOf(int fold) {
    return treesAfter(roundsOf(fold).subList(0, bestRound()));
  }

  /** Under dart, with the weights that they had after the last of these rounds. */
  private List<List<Member>> treesAfter(List<Round> grown) {
    if (settings.dropsTrees()) {
      var dropout = new Dropout(settings, start);
      dropout.replay(grown, etas);
      return dropout.rounds();
    }
    List<List<Member>> trees = new ArrayList<>(start.rounds());
    grown.forEach(round -> trees.add(round.trees()));
    return trees;
  }

  /** From 1; without early stopping, the last. */
  private int bestRound() {
    return stopping == null ? rounds.size() : stopping.bestIteration() - start.rounds().size() + 1;
  }

  /** Every tree so far. */
  public Ensemble ensemble() {
    return ensembleAfter(rounds.size());
  }

  private Ensemble ensembleAfter(int count) {
    List<Round> grown = roundsOf(0).subList(0, count);
    List<PositionBias> bias = grown.getLast().biases();
    return new Ensemble(
        bias.isEmpty() ? start.header() : start.header().withPositionBias(bias.getFirst()),
        treesAfter(grown));
  }

  /** The model to keep. */
  public Ensemble conclude() {
    return stopping == null
        ? ensemble()
        : stopping.conclude(ensembleAfter(limits.keepAllRounds ? rounds.size() : bestRound()));
  }

  /** A sentence for the log, if the run stopped early. */
  public Optional<String> earlyStop() {
    if (stopping == null || !stoppedEarly) {
      return stoppedBySteering
          ? Optional.of("A callback stopped training after round " + rounds.size())
          : Optional.empty();
    }
    MetricValue watched = rounds.getLast().metrics().getLast();
    return Optional.of(
        "Stopped early: %s of %s was best in round %s"
            .formatted(watched.metric(), watched.set(), bestRound()));
  }

  /** A sentence for the log, if there are folds. */
  public Optional<String> crossValidation() {
    if (joint.folds() == 0) {
      return Optional.empty();
    }
    List<MetricValue> best = rounds.get(bestRound() - 1).metrics();
    var spreads = best.stream().filter(value -> value.set().equals(Folds.SPREAD_SET)).iterator();
    var scores = new StringJoiner(", ");
    for (MetricValue mean : best) {
      if (mean.set().equals(Folds.MEAN_SET)) {
        scores.add(
            String.format(
                Locale.ROOT,
                "%s %.5g ± %.3g",
                mean.metric(),
                mean.value(),
                spreads.next().value()));
      }
    }
    return Optional.of(
        "Over %s folds, in round %s: %s".formatted(joint.folds(), bestRound(), scores));
  }

  /** By set and metric, the value after each round. */
  public Map<String, Map<String, List<Double>>> metrics() {
    Map<String, Map<String, List<Double>>> sets = new LinkedHashMap<>();
    for (Round round : rounds) {
      for (MetricValue value : round.metrics()) {
        sets.computeIfAbsent(value.set(), _ -> new LinkedHashMap<>())
            .computeIfAbsent(value.metric(), _ -> new ArrayList<>())
            .add(value.value());
      }
    }
    return sets;
  }
}
