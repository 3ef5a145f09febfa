package dev.boostyard.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.internal.format.ModelWriter;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.ModelHeader;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/**
 * The same bytes on every machine and in every release. A change that moves a hash must also raise
 * {@link Trainer#ARITHMETIC_VERSION}.
 */
class PinnedModelsTest {
  @ParameterizedTest(name = "{1}, seed {0}")
  @CsvFileSource(
      resources = "/models/pinned-arithmetic-" + Trainer.ARITHMETIC_VERSION + ".csv",
      numLinesToSkip = 1)
  void theModelHasItsCommittedHash(int seed, String objective, String sha256)
      throws NoSuchAlgorithmException {
    var scenario = new Scenario(seed);
    Model model = scenario.train(new Trainer(scenario.spec().build())).model();

    // The hashes are of the file without its record of the parameters, which arithmetic does not
    // touch.
    Ensemble trees = model.ensemble();
    ModelHeader all = trees.header();
    var header =
        new ModelHeader(
            all.features(),
            all.objective(),
            all.objectiveSettings(),
            all.baseScore(),
            all.baseScoreEstimated(),
            all.parallelTrees(),
            all.classLabels(),
            all.baseMarginColumns(),
            all.signature(),
            null,
            all.attributes());
    byte[] digest =
        MessageDigest.getInstance("SHA-256")
            .digest(ModelWriter.toJson(new Ensemble(header, trees.rounds())));
    assertThat(model.objective()).isEqualTo(objective);
    assertThat(HexFormat.of().formatHex(digest)).isEqualTo(sha256);
  }
}
