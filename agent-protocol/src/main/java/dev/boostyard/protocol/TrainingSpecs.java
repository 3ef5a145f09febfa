package dev.boostyard.protocol;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.EvaluationSet;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSearch;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.SearchValues;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Folds;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.Search;
import dev.boostyard.engine.TrainingSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a job's spec for the engine, so that a node trains exactly what the service checked. */
public final class TrainingSpecs {
  private TrainingSpecs() {}

  /**
   * Converts a spec.
   *
   * @param continued the model that the spec's {@code continue_from} names
   * @throws dev.boostyard.engine.InvalidInputException if its settings do not fit together
   */
  public static TrainingSpec of(JobSpec job, @Nullable Model continued) {
    JobData data = requireNonNull(job.data());
    TrainingSpec.Builder spec =
        TrainingSpec.builder(
                rolesOf(data), Parameters.of(requireNonNullElse(job.params(), Map.of())))
            .evaluationSets(orEmpty(data.evals()).stream().map(EvaluationSet::name).toList())
            .folds(new Folds(data.folds(), data.stratified()));
    Optional.ofNullable(job.numBoostRound()).ifPresent(spec::rounds);
    Optional.ofNullable(job.earlyStoppingRounds()).ifPresent(spec::earlyStoppingRounds);
    Optional.ofNullable(job.keepAllRounds()).ifPresent(spec::keepAllRounds);
    Optional.ofNullable(data.validationFraction()).ifPresent(spec::validationFraction);
    Optional.ofNullable(data.dropMissingLabels()).ifPresent(spec::dropMissingLabels);
    Optional.ofNullable(data.outOfFold()).ifPresent(spec::outOfFold);
    Optional.ofNullable(job.search()).map(TrainingSpecs::searchOf).ifPresent(spec::search);
    Optional.ofNullable(continued).ifPresent(spec::continueFrom);
    return spec.build();
  }

  /** The dataset of the training set, and of each evaluation set, by the set's name. */
  public static Map<String, String> datasetsOf(JobSpec job) {
    JobData data = requireNonNull(job.data());
    Map<String, String> datasets = new HashMap<>(Map.of(TrainingSpec.TRAINING_SET, data.train()));
    orEmpty(data.evals()).forEach(set -> datasets.put(set.name(), set.dataset()));
    return datasets;
  }

  private static ColumnRoles rolesOf(JobData data) {
    return ColumnRoles.builder()
        .label(orEmpty(data.label()))
        .labelBounds(data.labelLowerBound(), data.labelUpperBound())
        .weight(data.weight())
        .baseMargin(orEmpty(data.baseMargin()))
        .qid(data.qid())
        .validationGroup(data.validationGroup())
        .foldTime(data.foldTime())
        .foldColumn(data.foldColumn())
        .features(orEmpty(data.features()))
        .ignore(orEmpty(data.ignore()))
        .categorical(orEmpty(data.categorical()))
        .build();
  }

  private static Search searchOf(JobSearch given) {
    Map<String, Search.Values> space = new HashMap<>();
    if (given.space() != null) {
      given.space().forEach((name, values) -> space.put(name, valuesOf(name, values)));
    }
    return new Search(
        given.method() == null ? Search.builtIn().method() : Search.Method.named(given.method()),
        given.trials(),
        space,
        given.metric(),
        given.timeBudgetSeconds() == null ? null : Duration.ofSeconds(given.timeBudgetSeconds()));
  }

  private static Search.Values valuesOf(String parameter, SearchValues given) {
    if (given.choices() == null && given.min() != null && given.max() != null) {
      return new Search.Range(given.min(), given.max(), requireNonNullElse(given.log(), false));
    }
    if (given.choices() != null
        && given.min() == null
        && given.max() == null
        && !Objects.equals(given.log(), true)) {
      return new Search.Choices(given.choices());
    }
    throw PARAMETER.errorIn(
        "search.space",
        "search.space.%s needs either min and max, or choices".formatted(parameter));
  }

  private static <T> List<T> orEmpty(@Nullable List<T> list) {
    return requireNonNullElse(list, List.of());
  }
}
