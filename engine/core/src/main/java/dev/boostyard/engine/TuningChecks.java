package dev.boostyard.engine;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;
import static dev.boostyard.engine.internal.params.ParameterTable.EVAL_METRIC;

import dev.boostyard.engine.internal.dataset.FoldAssignment;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.search.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Refuses folds and searches that cannot work, before any row is read. */
final class TuningChecks {
  private TuningChecks() {}

  /** Makes a search's metric the last {@code eval_metric}, so that it is checked like any other. */
  static Settings reportingSearchMetric(Settings given, @Nullable Search search) {
    if (search == null || search.metric() == null) {
      return given;
    }
    List<String> named = Settings.parse(EVAL_METRIC, "search.metric", search.metric());
    if (named.size() != 1) {
      throw PARAMETER.errorIn("search.metric", "a search compares trials by one metric");
    }
    List<String> metrics = new ArrayList<>(given.find(EVAL_METRIC).orElse(List.of()));
    metrics.removeAll(named);
    metrics.addAll(named);
    return given.with(Map.of(EVAL_METRIC.name(), metrics));
  }

  static void check(TrainingSpec spec) {
    if (spec.outOfFold() && spec.folds().isEmpty()) {
      throw PARAMETER.errorIn("out_of_fold", "out_of_fold needs folds");
    }
    if (spec.trainsMany() && spec.hasNoMetric()) {
      throw PARAMETER.errorIn("eval_metric", "folds and searches need an eval_metric");
    }
    spec.folds().ifPresent(folds -> checkFolds(folds, spec));
    spec.search().ifPresent(search -> checkSearch(search, spec));
  }

  private static void checkFolds(Folds folds, TrainingSpec spec) {
    ColumnRoles roles = spec.roles();
    if (roles.splitColumns().size() > 1) {
      throw PARAMETER.errorIn(
          "folds", "validation_group, fold_time and fold_column each decide the folds; keep one");
    }
    if (folds.count() == null && roles.foldColumn().isEmpty() && spec.search().isEmpty()) {
      throw PARAMETER.errorIn(
          "folds",
          "%s needs a number of folds"
              .formatted(roles.foldTime().isPresent() ? "fold_time" : "stratified"));
    }
    if (Boolean.TRUE.equals(folds.stratified())
        && (!roles.splitColumns().isEmpty() || roles.qid().isPresent())) {
      throw PARAMETER.errorIn(
          "stratified", "only random folds are stratified, and these go by a column; leave it out");
    }
  }

  private static void checkSearch(Search search, TrainingSpec spec) {
    if (search.trials() == null
        && search.timeBudget() == null
        && search.method() != Search.Method.GRID) {
      throw PARAMETER.errorIn(
          "search.trials", "a search needs a number of trials or a time budget");
    }
    if (spec.keepAllRounds()) {
      throw PARAMETER.errorIn(
          "keep_all_rounds",
          "a search trains its winner to the best round; leave out keep_all_rounds");
    }
    for (String name : Space.of(search.space()).names()) {
      if (spec.givenSettings().has(Settings.named(name))) {
        throw PARAMETER.errorIn(name, "%s is both given and searched; keep one".formatted(name));
      }
    }
  }

  /** Does nothing while text labels have yet to choose the objective. */
  static void checkObjective(TrainingSpec spec, Settings settings) {
    if (settings.findObjective().isEmpty()) {
      return;
    }
    ObjectiveKind objective = settings.objective();
    boolean isStratified = spec.folds().map(Folds::stratified).orElse(false);
    if (isStratified && !FoldAssignment.hasClasses(objective, spec.roles())) {
      throw PARAMETER.errorIn(
          "stratified",
          "stratified folds need one label of classes, and the objective is " + objective.id());
    }
    for (String name : spec.search().map(Search::space).orElse(Map.of()).keySet()) {
      if (!Settings.named(name).usedBy().test(objective)) {
        throw PARAMETER.errorIn(
            "search.space",
            "%s has no effect on %s; do not search it".formatted(name, objective.id()));
      }
    }
  }
}
