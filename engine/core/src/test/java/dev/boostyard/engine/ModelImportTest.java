package dev.boostyard.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.boostyard.engine.data.Table;
import dev.boostyard.testing.Referee;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Models of every kind, written by every generation of XGBoost, give XGBoost's own results. */
class ModelImportTest {
  private static final List<String> OLD_VERSIONS =
      List.of("1.7.6", "2.1.4", "3.0.5", "3.1.0", "3.2.0", "3.3.0");

  @TempDir static Path root;

  @BeforeAll
  static void gatherCases() throws Exception {
    for (String version : OLD_VERSIONS) {
      for (var entry : ModelCase.fixtures(version).entrySet()) {
        Path file = root.resolve(version).resolve(entry.getKey());
        Files.createDirectories(file.getParent());
        Files.write(file, entry.getValue());
      }
    }
    Referee.run("engine/core/src/test/python/model_cases.py", root.resolve("current"));
  }

  @TestFactory
  Stream<DynamicTest> givesTheResultsOfTheVersionThatWroteIt() throws IOException {
    return cases().stream()
        .map(folder -> dynamicTest(root.relativize(folder).toString(), () -> compare(folder)));
  }

  @Test
  void predictsTheSameInStockXgboostOnceExportedAgain() throws Exception {
    for (Path folder : cases()) {
      ModelCase.export(Model.read(folder.resolve("model.json")), folder);
    }
    assertThat(ModelCase.checkExports(root)).isEqualTo(cases().size()).isGreaterThan(150);
  }

  @Test
  void refusesLinearModelsAndTheOldBinaryFormatByName() {
    for (String file : List.of("1.7.6/linear/model.json", "current/linear/model.ubj")) {
      assertThatThrownBy(() -> Model.read(root.resolve(file))).hasMessageContaining("'gblinear'");
    }
    for (String file : List.of("1.7.6/old-binary", "3.0.5/old-binary")) {
      assertThatThrownBy(() -> Model.read(root.resolve(file)))
          .hasMessageContaining("old binary format");
    }
  }

  @Test
  void refusesContributionsFromOldVectorLeavesWhichHaveNoHessians() throws IOException {
    Path folder = root.resolve("2.1.4/vector-softprob");
    Predictor predictor = Model.read(folder.resolve("model.json")).predictor();

    assertThatThrownBy(() -> predictor.contributions(ModelCase.read(folder).rows()))
        .hasMessageContaining("need hessian sums");
  }

  private static List<Path> cases() throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(file -> file.endsWith("case.txt")).map(Path::getParent).sorted().toList();
    }
  }

  private static void compare(Path folder) throws IOException {
    Model imported = Model.read(folder.resolve("model.json"));
    assertThat(imported.attributes()).containsEntry("owner", "domain\\user");
    Model fromUbjson = Model.read(folder.resolve("model.ubj"));
    for (ModelFormat format : ModelFormat.values()) {
      byte[] written = imported.toBytes(format);
      assertThat(fromUbjson.toBytes(format)).isEqualTo(written);
      assertThat(Model.read(written).toBytes(format)).isEqualTo(written);
    }
    ModelCase known = ModelCase.read(folder);
    for (Model model : List.of(imported, Model.read(imported.toBytes(ModelFormat.JSON)))) {
      known
          .expected()
          .forEach(
              (kind, expected) -> {
                // Sums of floats round differently where XGBoost takes another order, or C's expf.
                double tolerance =
                    switch (kind) {
                      case "rounds", "leaves", "weight" -> 0;
                      case "predictions", "margins" -> 1e-6;
                      default -> 1e-5;
                    };
                float[] actual = compute(kind, model, known.rows());
                assertThat(actual).as("%s in %s", kind, folder).hasSameSizeAs(expected);
                for (int i = 0; i < expected.length; i++) {
                  assertThat((double) actual[i])
                      .as("%s[%d] in %s", kind, i, folder)
                      .isCloseTo(
                          expected[i], within(tolerance * Math.max(1, Math.abs(expected[i]))));
                }
              });
    }
  }

  private static float[] compute(String kind, Model model, Table rows) {
    return switch (kind) {
      case "rounds" -> new float[] {model.rounds()};
      case "predictions" -> ModelCase.flat(model.predict(rows));
      case "margins" -> ModelCase.flat(model.predictor().margins(rows));
      case "leaves" -> {
        Leaves leaves = model.predictor().leaves(rows);
        int trees = model.trees();
        yield ModelCase.flat(
            leaves.rows() * trees, i -> new float[] {leaves.indices(i / trees)[i % trees]});
      }
      case "contributions" -> {
        Contributions shap = model.predictor().contributions(rows);
        int outputs = model.outputs();
        yield ModelCase.flat(
            shap.rows() * outputs,
            i -> {
              float[] values =
                  Arrays.copyOf(shap.values(i / outputs, i % outputs), model.featureCount() + 1);
              values[model.featureCount()] = shap.bias(i / outputs, i % outputs);
              return values;
            });
      }
      default -> {
        Importance type =
            Stream.of(Importance.values()).filter(t -> t.id().equals(kind)).findAny().orElseThrow();
        Map<String, Double> scores = model.importance(type);
        yield ModelCase.flat(
            model.featureCount(),
            i -> new float[] {scores.getOrDefault(model.feature(i).name(), 0.0).floatValue()});
      }
    };
  }
}
