package dev.boostyard.service.models;

import static dev.boostyard.service.models.Predictions.isSet;

import dev.boostyard.engine.Model;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.Rounds;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.tabular.ReadOptions;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A model to predict from.
 *
 * @param fileBytes the size of its file
 * @param signature what its rows are read by
 * @param trainingMissingShares by column, where training had missing cells; null if not known
 */
public record ServedModel(
    ResolvedModel resolved,
    Model model,
    long fileBytes,
    Signature signature,
    @Nullable Map<String, Double> trainingMissingShares) {
  /** A file without a signature is completed from the options that were stored beside it. */
  static Signature signatureOf(Model model, dev.boostyard.api.@Nullable ReadOptions stored) {
    if (model.recordsSignature() || stored == null) {
      return model.signature();
    }
    Map<String, String> options = new HashMap<>(stored.toMap());
    // The release that wrote such files took every comma for a separator.
    options.computeIfPresent("missing", (_, markers) -> markers.replace(",", ", "));
    return ReadOptions.of(options).addTo(model.signature());
  }

  public String id() {
    return resolved.id().toString();
  }

  /** Null if it was asked for by its id. */
  public @Nullable String name() {
    return resolved.name();
  }

  /** Null if it was asked for by its id. */
  public @Nullable Integer version() {
    return resolved.version();
  }

  public Predictor predictor(
      @Nullable Boolean waiveBaseMargin, @Nullable Boolean refuseUnseen, @Nullable String rounds) {
    Predictor predictor =
        model.predictor().signature(signature).refuseUnseenCategories(isSet(refuseUnseen));
    if (rounds != null) {
      predictor = predictor.rounds(Rounds.parse(rounds));
    }
    return isSet(waiveBaseMargin) ? predictor.withoutBaseMargin() : predictor;
  }
}
