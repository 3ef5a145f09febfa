package dev.boostyard.protocol;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.EvaluationSet;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.TrainingSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
            .evaluationSets(orEmpty(data.evals()).stream().map(EvaluationSet::name).toList());
    Optional.ofNullable(job.numBoostRound()).ifPresent(spec::rounds);
    Optional.ofNullable(job.earlyStoppingRounds()).ifPresent(spec::earlyStoppingRounds);
    Optional.ofNullable(job.keepAllRounds()).ifPresent(spec::keepAllRounds);
    Optional.ofNullable(data.validationFraction()).ifPresent(spec::validationFraction);
    Optional.ofNullable(data.dropMissingLabels()).ifPresent(spec::dropMissingLabels);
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
        .features(orEmpty(data.features()))
        .ignore(orEmpty(data.ignore()))
        .categorical(orEmpty(data.categorical()))
        .build();
  }

  private static <T> List<T> orEmpty(@Nullable List<T> list) {
    return requireNonNullElse(list, List.of());
  }
}
