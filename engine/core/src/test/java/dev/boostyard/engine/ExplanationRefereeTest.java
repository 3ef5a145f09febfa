package dev.boostyard.engine;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Table;
import dev.boostyard.testing.Referee;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Explanations against XGBoost's and scikit-learn's, as {@code explanation_cases.py} finds them.
 */
class ExplanationRefereeTest {
  private static final int POINTS = 7;

  /** The referees sum in floats. */
  private static final float TOLERANCE = 1e-5f;

  @TempDir static Path root;

  @BeforeAll
  static void askTheReferees() throws Exception {
    Referee.run("engine/core/src/test/python/explanation_cases.py", root);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "binary-logistic",
        "softprob",
        "dart",
        "dart-softprob",
        "parallel",
        "pruned",
        "deep",
        "stumps",
        "categorical",
        "vector-softprob",
        "vector-categorical"
      })
  void interactionsAndContributionsAreXgboosts(String name) throws IOException {
    Path folder = root.resolve("interactions").resolve(name);
    Model model = Model.read(folder.resolve("model.ubj"));
    ModelCase known = ModelCase.read(folder);
    int outputs = model.outputs();
    int size = model.featureCount() + 1;

    Interactions pairs = model.predictor().interactions(known.rows());
    Contributions shap = model.predictor().contributions(known.rows());

    float[] matrices =
        ModelCase.flat(
            pairs.rows() * outputs,
            i -> {
              float[][] lines = pairs.values(i / outputs, i % outputs);
              float[] matrix =
                  ModelCase.flat(
                      size,
                      k -> k < lines.length ? Arrays.copyOf(lines[k], size) : new float[size]);
              matrix[matrix.length - 1] = pairs.bias(i / outputs, i % outputs);
              return matrix;
            });
    float[] lines =
        ModelCase.flat(
            shap.rows() * outputs,
            i -> {
              float[] line = Arrays.copyOf(shap.values(i / outputs, i % outputs), size);
              line[size - 1] = shap.bias(i / outputs, i % outputs);
              return line;
            });
    assertThat(matrices).containsExactly(expected(known, "interactions"), within(TOLERANCE));
    assertThat(lines).containsExactly(expected(known, "contributions"), within(TOLERANCE));
  }

  @ParameterizedTest
  @ValueSource(strings = {"regression", "binary", "classes"})
  void partialDependenceIsScikitLearns(String name) throws IOException {
    Path folder = root.resolve("dependence").resolve(name);
    Predictor predictor = Model.read(folder.resolve("model.ubj")).predictor();
    ModelCase known = ModelCase.read(folder);
    Table rows = known.rows();

    for (String feature : List.of("x", "count")) {
      var chosen = (Column.Numbers) predictor.axis(rows, feature, POINTS).values();
      assertThat(chosen.values())
          .usingComparatorWithPrecision(1e-6f)
          .containsExactly(expected(known, "axis:" + feature));
    }
    for (String features : List.of("x", "count", "plan", "x,y", "plan,x")) {
      List<Axis> grid =
          Stream.of(features.split(",")).map(each -> predictor.axis(rows, each, POINTS)).toList();
      PartialDependence found = predictor.partialDependence(rows, grid);
      assertThat(ModelCase.flat(found.outputs(), output -> floats(found.averages(output))))
          .as(features)
          .containsExactly(expected(known, "averages:" + features), within(TOLERANCE));
    }
  }

  private static float[] expected(ModelCase known, String kind) {
    return requireNonNull(known.expected().get(kind), kind);
  }

  private static float[] floats(double[] values) {
    return ModelCase.flat(values.length, i -> new float[] {(float) values[i]});
  }
}
