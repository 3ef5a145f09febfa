package dev.boostyard.engine;

import static dev.boostyard.engine.ModelFormat.JSON;
import static dev.boostyard.engine.ModelFormat.UBJSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelExportTest {
  private static final List<String> AWKWARD =
      List.of(
          "quo\"te", "domain\\user \\u0041\\", "a\tb\r\nc", "bell\u0007\b\f", "größe 😀", "a/b");

  /** Codes are in no order, as after training is continued on new data. */
  private static final Map<Integer, Dictionary> DICTIONARIES =
      Map.of(
          1,
              new Dictionary(
                  Dictionary.Kind.TEXT, List.of("z", "é", "a", "ab", "😀", "Z \"", "a\\")),
          4,
              new Dictionary(
                  Dictionary.Kind.INTEGERS, List.of("10", "-3", "9007199254740993", "9")));

  private static final FeatureSet FEATURES = new FeatureSet(6, AWKWARD, DICTIONARIES);

  private static final ModelHeader CLASSIFIER =
      new ModelHeader(
          FEATURES,
          ObjectiveKind.SOFTPROB,
          Map.of(),
          new float[] {0.5f, -1e-9f, 2, 0, 0, 0},
          false,
          1,
          AWKWARD,
          List.of(),
          null,
          null,
          Map.of("best_iteration", "2"));

  @Test
  void stockXgboostReadsEveryBitAndPredictsTheSame(@TempDir Path root) throws Exception {
    var brackets = new FeatureSet(6, List.of("x[0]", "x<1", "]", "d", "e", "f"), DICTIONARIES);
    List<ModelHeader> headers =
        List.of(
            CLASSIFIER,
            RandomModels.header(FEATURES, ObjectiveKind.LOGISTIC, 0.3f),
            RandomModels.header(brackets, ObjectiveKind.SQUARED_ERROR, 200),
            RandomModels.header(FeatureSet.unnamed(3), ObjectiveKind.SQUARED_ERROR, 1e-12f, 1e12f));
    for (int seed = 0; seed < 2 * headers.size(); seed++) {
      ModelHeader header = headers.get(seed / 2);
      var random = new RandomModels(seed, header.features());
      Model model = random.model(header, 20, 60, seed % 2 == 1);
      ModelCase.export(model, random.rows(100), root.resolve("seed-" + seed));
    }
    assertThat(ModelCase.checkExports(root)).isEqualTo(2 * headers.size());

    for (int seed = 0; seed < 2 * headers.size(); seed++) {
      Path folder = root.resolve("seed-" + seed);
      Model resaved = Model.read(folder.resolve("resaved.ubj"));
      assertThat(folder.resolve("ours.json")).hasBinaryContent(resaved.toBytes(JSON));
    }
  }

  @Test
  void keepsLabelsColumnsAndAttributes() {
    var header =
        new ModelHeader(
            FEATURES,
            ObjectiveKind.LOGISTIC,
            Map.of(),
            new float[] {0.25f},
            true,
            1,
            AWKWARD.subList(1, 3),
            List.of("log \"exposure\""),
            null,
            null,
            Map.of("best_iteration", "7"));
    for (ModelFormat format : ModelFormat.values()) {
      Model model = Model.read(new Model(new Ensemble(header, List.of())).toBytes(format));

      assertThat(model.featureNames()).isEqualTo(AWKWARD);
      assertThat(model.classLabels()).isEqualTo(AWKWARD.subList(1, 3));
      assertThat(model.baseMarginColumns()).containsExactly("log \"exposure\"");
      assertThat(model.categories(4)).isEqualTo(DICTIONARIES.get(4).names());
      assertThat(model.bestIteration()).hasValue(7);
      assertThat(model.attributes()).containsOnlyKeys("best_iteration");
      assertThat(new String(model.toBytes(JSON), UTF_8)).contains("\"base_score\":\"0.25\"");
    }
  }

  @Test
  void aMillionUnnamedFeaturesTakeNoRoom() {
    var header = RandomModels.header(FeatureSet.unnamed(1_000_000), ObjectiveKind.LOGISTIC, 0.5f);

    assertThat(new Model(new Ensemble(header, List.of())).toBytes(JSON)).hasSizeLessThan(1000);
  }

  /** Stored hashes of models depend on these bytes, on every JDK and in every release. */
  @Test
  void theBytesArePinned() throws Exception {
    Model model = new RandomModels(1, FEATURES).model(CLASSIFIER, 3, 20, false);

    assertThat(List.of(hash(model.toBytes(JSON)), hash(model.toBytes(UBJSON))))
        .containsExactly("eb254a961fbf26ac", "9b3a70e65dba20d9");
  }

  private static String hash(byte[] bytes) throws Exception {
    return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes), 0, 8);
  }
}
