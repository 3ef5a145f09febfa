package dev.boostyard.engine;

import static dev.boostyard.engine.ModelCase.flat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.model.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The fast ways through trees against the plain ones. */
class PredictionPathsTest {
  private static final Dictionary CODES = new Dictionary(Dictionary.Kind.BARE_CODES, List.of());

  static IntStream seeds() {
    return IntStream.range(0, 24);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aRowScoresTheSameAloneInABatchAndSparse(int seed) {
    var features = new FeatureSet(6, List.of(), seed % 2 == 0 ? Map.of() : Map.of(2, CODES));
    var random = new RandomModels(seed, features);
    var header = RandomModels.header(features, ObjectiveKind.SOFTPROB, 0.1f, 0.2f);
    // Seed 0 has a tree too large to flatten, and seed 5 numbers children at random.
    Model model =
        seed == 0
            ? single(random.tree(40_000, false), features)
            : random.model(header, 1 + seed, seed * seed, seed == 5);
    Table table = random.rows(seed % 8 == 7 ? 9000 : 50 + 13 * seed);
    var sizes = new Random(seed);

    float[] alone = flat(model.predictor().threads(1).predict(inChunks(table, () -> 1)));

    assertThat(flat(model.predictor().threads(3).predict(table))).isEqualTo(alone);
    assertThat(flat(model.predict(inChunks(table, () -> sizes.nextInt(150))))).isEqualTo(alone);
    assertThat(flat(model.predict(sparse(table)))).isEqualTo(alone);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void fewTreesAndManyScoreAsAWalkDoes(int seed) {
    var features = new FeatureSet(6, List.of(), Map.of(2, CODES));
    var random = new RandomModels(seed, features);
    var member = new Member(random.tree(seed == 0 ? 40_000 : seed * seed, seed == 5), 0, 1);
    var header = RandomModels.header(features, ObjectiveKind.SQUARED_ERROR, 0);
    Table table = random.rows(500);

    for (int copies : new int[] {1, 8}) {
      var model = new Model(new Ensemble(header, Collections.nCopies(copies, List.of(member))));
      assertThat(flat(model.predict(table)))
          .isEqualTo(flat(model.predict(inChunks(table, () -> 1))));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void contributionsAreShapleyValues(int seed) {
    var features = new FeatureSet(7, List.of(), Map.of(2, CODES));
    var random = new RandomModels(seed, features);
    Tree tree = random.tree(seed * 8, seed % 2 == 0);
    Table table = random.rows(3);

    Contributions shap = single(tree, features).predictor().contributions(table);

    for (int row = 0; row < 3; row++) {
      float[] values = row(table, row);
      double[] worth =
          IntStream.range(0, 1 << 7).mapToDouble(known -> expect(tree, 0, values, known)).toArray();
      assertThat((double) shap.bias(row, 0)).isCloseTo(worth[0], within(1e-6));
      for (int feature = 0; feature < 7; feature++) {
        assertThat((double) shap.values(row, 0)[feature])
            .isCloseTo(shapley(worth, feature, 7), within(1e-6));
      }
    }
  }

  @Test
  void aVeryDeepTreeLoadsAndPredictsAndItsContributionsAreRefused() {
    FeatureSet features = FeatureSet.unnamed(1);
    Tree chain = new RandomModels(1, features).tree(30_000, false);
    for (int node = 0; node < chain.size(); node++) {
      boolean splits = node % 2 == 0 && node + 1 < chain.size();
      chain.left()[node] = splits ? node + 1 : Tree.NONE;
      chain.right()[node] = splits ? node + 2 : Tree.NONE;
      chain.conditions()[node] = splits ? -1 : node;
    }
    Model model = Model.read(single(chain, features).toBytes(ModelFormat.UBJSON));
    Table table = Table.builder().numbers("f0", new float[10]).build();

    assertThat(flat(model.predict(table))).containsOnly(60_000);
    assertThatThrownBy(() -> model.predictor().contributions(table))
        .hasMessageContaining("30000 levels deep");
  }

  /** The definition: the mean gain in worth from adding the feature, over all orders. */
  private static double shapley(double[] worth, int feature, int features) {
    double sum = 0;
    for (int known = 0; known < worth.length; known++) {
      if ((known & (1 << feature)) == 0) {
        int size = Integer.bitCount(known);
        double chance = factorial(size) * factorial(features - size - 1) / factorial(features);
        sum += chance * (worth[known | (1 << feature)] - worth[known]);
      }
    }
    return sum;
  }

  private static double factorial(int n) {
    return n == 0 ? 1 : n * factorial(n - 1);
  }

  private static double expect(Tree tree, int node, float[] values, int known) {
    if (tree.isLeaf(node)) {
      return tree.conditions()[node];
    }
    int feature = tree.features()[node];
    if ((known & (1 << feature)) != 0) {
      return expect(tree, tree.child(node, values[feature]), values, known);
    }
    return IntStream.of(tree.left()[node], tree.right()[node])
            .mapToDouble(child -> tree.hessianSums()[child] * expect(tree, child, values, known))
            .sum()
        / tree.hessianSums()[node];
  }

  private static Model single(Tree tree, FeatureSet features) {
    var header = RandomModels.header(features, ObjectiveKind.SQUARED_ERROR, 0);
    return new Model(new Ensemble(header, List.of(List.of(new Member(tree, 0, 1)))));
  }

  private static List<float[]> columns(Table table) {
    return table.chunks().getFirst().columns().stream()
        .map(column -> ((Column.Numbers) column).values())
        .toList();
  }

  private static float[] row(Table table, int row) {
    List<float[]> columns = columns(table);
    return flat(columns.size(), feature -> new float[] {columns.get(feature)[row]});
  }

  private static Table inChunks(Table table, IntSupplier sizes) {
    List<Chunk> chunks = new ArrayList<>();
    for (int from = 0; from < table.rows(); from += chunks.getLast().rows()) {
      int to = (int) Math.min(table.rows(), from + sizes.getAsInt());
      List<Column> pieces = new ArrayList<>();
      for (float[] column : columns(table)) {
        pieces.add(new Column.Numbers(Arrays.copyOfRange(column, from, to)));
      }
      chunks.add(new Chunk(from, to - from, pieces));
    }
    return new Table(table.schema(), chunks);
  }

  /** Each row also gets a feature that the model does not have. */
  private static Table sparse(Table table) {
    int width = columns(table).size() + 1;
    int[] offsets = new int[(int) table.rows() + 1];
    int[] features = new int[offsets.length * width];
    float[] values = new float[features.length];
    int count = 0;
    for (int row = 0; row < table.rows(); row++) {
      float[] cells = Arrays.copyOf(row(table, row), width);
      for (int feature = 0; feature < width; feature++) {
        if (!Float.isNaN(cells[feature])) {
          features[count] = feature;
          values[count++] = cells[feature];
        }
      }
      offsets[row + 1] = count;
    }
    var entries =
        new SparseRows(offsets, Arrays.copyOf(features, count), Arrays.copyOf(values, count));
    return Table.builder().sparse(width, entries).build();
  }
}
