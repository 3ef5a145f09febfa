package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.InvalidInputException.Kind.MODEL;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.SavedRounds;
import dev.boostyard.engine.internal.model.SavedRounds.Origin;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rounds of a run so far, and whether more are due. A resumed run passes its saved rounds
 * through the same {@link #add}, so early stopping needs no saved state.
 */
public final class History {
  private final TrainingSpec spec;
  private final Ensemble start;
  private final Origin origin;
  private final @Nullable EarlyStopping stopping;
  private final List<Round> rounds = new ArrayList<>();
  private boolean stoppedEarly;

  /** Starts after the trees of {@code start}, on {@code rows} training rows in all. */
  public History(TrainingSpec spec, Ensemble start, long rows) {
    this.spec = spec;
    this.start = start;
    ModelHeader header = start.header();
    origin =
        new Origin(
            header.objective().id(),
            rows,
            header.features().count(),
            header.outputs(),
            Arrays.toString(header.baseScore()));
    stopping =
        spec.earlyStoppingRounds().isPresent()
            ? new EarlyStopping(spec.earlyStoppingRounds().getAsInt())
            : null;
  }

  /** Takes the rounds of the next checkpoint, as far as the run goes. */
  public void restore(SavedRounds saved) {
    if (!saved.origin().equals(origin)) {
      throw MODEL.error(
          "the checkpoint is of another run: it trained %s, and this one trains %s"
              .formatted(saved.origin(), origin));
    }
    saved.rounds().stream().takeWhile(_ -> !isComplete()).forEachOrdered(this::add);
  }

  /**
   * Checks that the restored trees score the rows as they did when they were saved. A release that
   * reads a column differently would otherwise go on from trees that no longer fit it.
   */
  public void checkRestored(List<MetricValue> now) {
    if (!now.equals(rounds.getLast().metrics())) {
      throw ofOtherData();
    }
  }

  static InvalidInputException ofOtherData() {
    return MODEL.error(
        "the checkpoint is of other data: its trees no longer give the metrics that it holds");
  }

  public void add(Round round) {
    int iteration = start.rounds().size() + rounds.size();
    rounds.add(round);
    stoppedEarly = stopping != null && stopping.stopsAfter(iteration, round.metrics().getLast());
  }

  public int rounds() {
    return rounds.size();
  }

  public boolean isComplete() {
    return stoppedEarly || rounds.size() == spec.rounds();
  }

  /** All rounds but the first {@code skipped}. */
  public SavedRounds after(int skipped) {
    return new SavedRounds(origin, skipped + 1, rounds.subList(skipped, rounds.size()));
  }

  /** Every tree so far. */
  private Ensemble ensemble() {
    List<List<Member>> trees = new ArrayList<>(start.rounds());
    rounds.forEach(round -> trees.add(round.trees()));
    return new Ensemble(start.header(), trees);
  }

  /** The model to keep. */
  public Ensemble conclude() {
    return stopping == null ? ensemble() : stopping.conclude(ensemble(), spec.keepAllRounds());
  }

  /** A sentence for the log, if the run stopped early. */
  public Optional<String> earlyStop() {
    if (stopping == null || !stoppedEarly) {
      return Optional.empty();
    }
    MetricValue watched = rounds.getLast().metrics().getLast();
    int best = stopping.bestIteration() - start.rounds().size() + 1;
    return Optional.of(
        "Stopped early: %s of %s was best in round %s"
            .formatted(watched.metric(), watched.set(), best));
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
