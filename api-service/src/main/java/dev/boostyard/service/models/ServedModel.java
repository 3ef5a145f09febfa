package dev.boostyard.service.models;

import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.StoredModel;
import dev.boostyard.engine.Model;
import java.util.Map;

/**
 * A model to predict from.
 *
 * @param missing the read options that said which cells of its training data were missing. They
 *     hold for new rows too, or -999 would be missing in training and a number in prediction.
 * @param cells the same, parsed
 */
public record ServedModel(
    String id, Model model, Map<String, String> missing, dev.boostyard.tabular.ReadOptions cells) {
  static Map<String, String> missingOf(StoredModel stored) {
    ReadOptions training = stored.readOptions();
    return training == null
        ? Map.of()
        : ReadOptions.builder()
            .missing(training.missing())
            .defaultMissing(training.defaultMissing())
            .build()
            .toMap();
  }
}
