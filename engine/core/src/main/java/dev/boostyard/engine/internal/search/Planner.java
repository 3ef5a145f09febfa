package dev.boostyard.engine.internal.search;

import static dev.boostyard.engine.internal.params.ParameterTable.ETA;
import static dev.boostyard.engine.internal.params.ParameterTable.SEED;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.engine.Search;
import dev.boostyard.engine.Trial;
import dev.boostyard.engine.internal.boosting.PreparedData;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.params.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Plans a search a batch at a time. A batch depends only on the batches before it, and never on
 * time, so the trials are the same however many run at once.
 *
 * <p>A lower {@code eta} nearly always scores better and takes longer, and changes little in which
 * other parameters are best. So the built-in space <i>explores</i> at one high rate, and now and
 * then <i>refines</i> its best trial by running it again at a quarter of that.
 */
public final class Planner {
  public static final int BATCH = 4;

  /** Under a lower limit on rounds, the best {@code eta} is the one that suits the limit. */
  private static final int ROUNDS_TO_REFINE = 2000;

  private static final int SLOWDOWN = 4;
  private static final long MANY_ROWS = 100_000;

  private final Space space;
  private final Sampler sampler;
  private final int trials;

  /** The rate to explore at; null where {@code eta} is given, or searched like the rest. */
  private final @Nullable Double exploringEta;

  /**
   * Plans for some data.
   *
   * @param given the parameters that stay fixed; those that a continued model passes on do not
   * @param rounds the most that a trial may take
   */
  public Planner(Search search, Settings given, int rounds, PreparedData data) {
    ObjectiveKind objective = data.settings().objective();
    boolean isBuiltIn = search.space().isEmpty();
    boolean refines =
        isBuiltIn
            && search.method() == Search.Method.BAYESIAN
            && !given.has(ETA)
            && rounds >= ROUNDS_TO_REFINE;
    boolean hasManyRows = data.training().targets().totalRows() >= MANY_ROWS;
    exploringEta = refines ? Double.valueOf(hasManyRows ? 0.2 : 0.1) : null;
    space = isBuiltIn ? BuiltInSpace.of(given, data, !refines) : Space.of(search.space());

    Randomness random = Randomness.of(data.settings().get(SEED)).split(Randomness.Purpose.SEARCH);
    sampler =
        switch (search.method()) {
          case BAYESIAN ->
              new BayesianSampler(space, BuiltInSpace.startingPoints(objective), random);
          case RANDOM -> new RandomSampler(space, random);
          case GRID -> new GridSampler(space, search.trials(), random);
        };
    int asked = requireNonNullElse(search.trials(), Search.MOST_TRIALS);
    trials = sampler instanceof GridSampler grid ? (int) Math.min(asked, grid.size()) : asked;
  }

  /** How many trials there are, unless the space or the time runs out. */
  public int trials() {
    return trials;
  }

  /** For the log, such as {@code lambda, subsample}. */
  public String describe() {
    List<String> names = new ArrayList<>(space.names());
    if (exploringEta != null) {
      names.add(ETA.name());
    }
    return (names.isEmpty() ? "only the rounds" : String.join(", ", names))
        + (sampler instanceof GridSampler grid ? ", on a grid of " + grid.size() + " points" : "");
  }

  /** The batch after these trials, which are all of the earlier batches; empty at the end. */
  public List<Proposal> after(List<Trial> earlier) {
    int count = Math.min(BATCH, trials - earlier.size());
    List<Trial> explored = earlier.stream().filter(trial -> !isRefinement(trial)).toList();
    Optional<Trial> best = Trial.ranked(explored).stream().findFirst();

    List<Proposal> batch = new ArrayList<>();
    if (count > 0 && best.isPresent() && isWorthRefining(best.get(), earlier)) {
      batch.add(
          new Proposal(
              earlier.size() + 1, refined(best.get()), null, SLOWDOWN * best.get().work()));
    }
    if (count > batch.size()) {
      for (Map<String, Object> parameters : sampler.propose(explored, count - batch.size())) {
        int number = earlier.size() + batch.size() + 1;
        batch.add(new Proposal(number, withEta(parameters, exploringEta), best.orElse(null), 0));
      }
    }
    return batch;
  }

  private boolean isRefinement(Trial trial) {
    return exploringEta != null && !exploringEta.equals(trial.parameters().get(ETA.name()));
  }

  /** In the last batch, and otherwise so that refining takes under half of the work. */
  private boolean isWorthRefining(Trial best, List<Trial> earlier) {
    if (exploringEta == null
        || earlier.stream().anyMatch(trial -> trial.parameters().equals(refined(best)))) {
      return false;
    }
    List<Trial> since =
        earlier.reversed().stream().takeWhile(trial -> !isRefinement(trial)).toList();
    return since.size() == earlier.size()
        || earlier.size() + BATCH >= trials
        || since.stream().mapToDouble(Trial::work).sum() >= 1.5 * SLOWDOWN * (double) best.work();
  }

  private Map<String, Object> refined(Trial trial) {
    return withEta(trial.parameters(), requireNonNull(exploringEta) / SLOWDOWN);
  }

  private static Map<String, Object> withEta(Map<String, Object> parameters, @Nullable Double eta) {
    Map<String, Object> all = new TreeMap<>(parameters);
    if (eta != null) {
      all.put(ETA.name(), eta);
    }
    return all;
  }
}
