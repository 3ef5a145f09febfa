package dev.boostyard.engine;

import static dev.boostyard.engine.InvalidInputException.Kind.MODEL;
import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;
import static dev.boostyard.engine.internal.params.ParameterTable.BOOSTER;
import static dev.boostyard.engine.internal.params.ParameterTable.MULTI_STRATEGY;
import static dev.boostyard.engine.internal.params.ParameterTable.PROCESS_TYPE;
import static dev.boostyard.engine.internal.params.ParameterTable.REFRESH_LEAF;
import static dev.boostyard.engine.internal.params.ParameterTable.SKIP_DROP;
import static dev.boostyard.engine.internal.params.ParameterTable.TREE_METHOD;
import static dev.boostyard.engine.internal.params.ParameterTable.UPDATER;

import dev.boostyard.engine.internal.params.Constraints;
import dev.boostyard.engine.internal.params.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Refuses ways of boosting that do not go together, and explains those that we stand in for. */
final class MethodChecks {
  private static final Set<String> UPDATERS = Set.of("refresh", "prune");

  private MethodChecks() {}

  static void check(TrainingSpec spec) {
    Settings settings = spec.settings();
    if (settings.hasVectorLeaves() && spec.gpu().isPresent()) {
      throw PARAMETER.errorIn(
          MULTI_STRATEGY.name(),
          "multi_strategy=multi_output_tree does not train on a GPU; set device to cpu");
    }
    if (settings.updatesTrees()) {
      checkUpdate(spec, settings);
    } else if (settings.find(UPDATER).filter(MethodChecks::changesTrees).isPresent()) {
      throw PARAMETER.errorIn(
          UPDATER.name(),
          "updater is %s, which changes the trees of a model; set process_type to update"
              .formatted(String.join(",", settings.get(UPDATER))));
    }
    checkCustomFunctions(spec);
  }

  /** Pruning after growth changes nothing, as no split is made that gains less than gamma. */
  private static boolean changesTrees(List<String> updaters) {
    return updaters.contains("refresh") || updaters.indexOf("prune") == 0;
  }

  private static void checkUpdate(TrainingSpec spec, Settings settings) {
    Model model =
        spec.continuedModel()
            .orElseThrow(
                () ->
                    PARAMETER.errorIn(
                        PROCESS_TYPE.name(), "process_type=update needs a model to continue from"));
    List<String> updaters = settings.find(UPDATER).orElse(List.of());
    if (updaters.isEmpty() || !UPDATERS.containsAll(updaters)) {
      throw PARAMETER.errorIn(
          UPDATER.name(), "process_type=update needs an updater of refresh, prune or both");
    }
    if (spec.search().isPresent()) {
      throw PARAMETER.errorIn(
          PROCESS_TYPE.name(), "a search grows new trees; leave out process_type=update");
    }
    if (model.trees() == 0 || model.ensemble().hasVectorLeaves()) {
      throw MODEL.error(
          "the model to update has %s, so there is nothing that refresh or prune can work on"
              .formatted(model.trees() == 0 ? "no trees" : "vector leaves"));
    }
    if (spec.rounds() > model.rounds()) {
      throw PARAMETER.errorIn(
          "num_boost_round",
          "num_boost_round is %s, but the model to update has %s rounds; leave it out"
              .formatted(spec.rounds(), model.rounds()));
    }
    if (updaters.contains("refresh")
        && settings.get(REFRESH_LEAF)
        && Constraints.hasMonotone(settings)) {
      throw PARAMETER.errorIn(
          "monotone_constraints",
          "refreshed leaves would break monotone_constraints; set refresh_leaf to false, or lift"
              + " them with monotone_constraints=()");
    }
  }

  private static void checkCustomFunctions(TrainingSpec spec) {
    if (spec.search().isPresent() && !spec.callbacks().isEmpty()) {
      throw PARAMETER.errorIn(
          "callback", "a search chooses eta and the rounds by itself; leave out the callbacks");
    }
    Set<String> names = new HashSet<>();
    for (CustomMetric metric : spec.customFunctions().metrics()) {
      if (!names.add(metric.name())) {
        throw PARAMETER.errorIn(
            "metric",
            "two custom metrics are named '%s'; rename one".formatted(Excerpt.of(metric.name())));
      }
    }
  }

  /** Sentences for the log. */
  static List<String> notes(TrainingSpec spec) {
    Settings settings = spec.settings();
    List<String> notes = new ArrayList<>();
    String method = methodOf(settings);
    if (!settings.updatesTrees() && (method.equals("approx") || method.equals("exact"))) {
      notes.add(
          "The %s method trains as hist, whose cuts are exact quantiles here; raise max_bin for finer splits"
              .formatted(method));
    }
    boolean asksForDart =
        settings.find(BOOSTER).orElse("").equals("dart") || settings.get(SKIP_DROP) > 0;
    if (asksForDart && !spec.mayDropTrees() && !settings.updatesTrees()) {
      notes.add("Dart drops no trees unless rate_drop or one_drop is set");
    }
    int modelRounds = spec.continuedModel().map(Model::rounds).orElse(0);
    if (settings.updatesTrees() && spec.rounds() < modelRounds) {
      notes.add(
          "Only the first %s of the model's %s rounds are updated and kept"
              .formatted(spec.rounds(), modelRounds));
    }
    return notes;
  }

  private static String methodOf(Settings settings) {
    List<String> updaters = settings.find(UPDATER).orElse(List.of());
    if (updaters.contains("grow_colmaker")) {
      return "exact";
    }
    return updaters.contains("grow_histmaker") ? "approx" : settings.find(TREE_METHOD).orElse("");
  }
}
