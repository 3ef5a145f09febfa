package dev.boostyard.service;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.testing.Checkout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Small models of the example's customers, trained in this process. */
final class ChurnModels {
  static final Path FILE = Checkout.root().resolve("examples/churn.csv");

  private ChurnModels() {}

  /** A classifier of "churned". */
  static byte[] of(int rounds, String... features) {
    return train(
        ColumnRoles.builder().label("churned").features(List.of(features)), Map.of(), rounds);
  }

  static byte[] train(ColumnRoles.Builder roles, Map<String, Object> parameters, int rounds) {
    TrainingSpec spec =
        TrainingSpec.builder(roles.build(), Parameters.of(parameters)).rounds(rounds).build();
    return new Trainer(spec)
        .threads(1)
        .train(DataReader.of(FILE).readShare(Collective.alone(), spec::schemaToRead))
        .model()
        .toBytes(ModelFormat.JSON);
  }

  /** A name that no earlier test has used, so that its versions count from 1. */
  static String newName() {
    return "churn-" + UUID.randomUUID().toString().substring(0, 8);
  }
}
