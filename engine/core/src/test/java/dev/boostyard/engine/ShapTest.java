package dev.boostyard.engine;

import static dev.boostyard.engine.NumericTables.inChunks;
import static dev.boostyard.engine.NumericTables.sparse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.model.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** SHAP values and their interactions: against their definition, and the same on every path. */
class ShapTest {
  private static final int FEATURES = 7;
  private static final FeatureSet MIXED =
      new FeatureSet(
          FEATURES, List.of(), Map.of(2, new Dictionary(Dictionary.Kind.BARE_CODES, List.of())));

  static IntStream seeds() {
    return IntStream.range(0, 24);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void valuesAndInteractionsFollowTheirDefinitions(int seed) {
    var random = new RandomModels(seed, MIXED);
    Tree tree = random.tree(seed * 8, seed % 2 == 0);
    if (seed % 3 == 1) {
      // A child that no training row reached, as after a refresh.
      tree.hessianSums()[tree.left()[0]] = 0;
      tree.hessianSums()[tree.right()[0]] = tree.hessianSums()[0];
    }
    Table table = random.rows(3);

    Contributions shap = single(tree, MIXED).predictor().contributions(table);
    Interactions pairs = single(tree, MIXED).predictor().interactions(table);

    for (int row = 0; row < 3; row++) {
      float[] cells = NumericTables.row(table, row);
      double[] worth =
          IntStream.range(0, 1 << FEATURES).mapToDouble(k -> expect(tree, 0, cells, k)).toArray();
      assertThat((double) shap.bias(row, 0)).isCloseTo(worth[0], within(1e-6));
      assertThat(pairs.bias(row, 0)).isEqualTo(shap.bias(row, 0));
      for (int i = 0; i < FEATURES; i++) {
        float[] line = pairs.values(row, 0)[i];
        assertThat((double) shap.values(row, 0)[i]).isCloseTo(shapley(worth, i), within(1e-6));
        assertThat(sum(line)).isCloseTo(shapley(worth, i), within(1e-6));
        for (int j = 0; j < FEATURES; j++) {
          if (j != i) {
            assertThat((double) line[j]).isCloseTo(interaction(worth, i, j), within(1e-6));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aRowHasTheSameBitsAloneInAnyBatchAndSparse(int seed) {
    var random = new RandomModels(seed, MIXED);
    Predictor predictor = weightedWithVectorLeaves(random, seed).predictor();
    Table table = random.rows(seed % 8 == 7 ? 5000 : 20 + 29 * seed);
    var sizes = new Random(seed);

    int[] alone = bits(predictor.threads(1).contributions(inChunks(table, () -> 1)), 2);

    assertThat(bits(predictor.threads(3).contributions(table), 2)).isEqualTo(alone);
    assertThat(bits(predictor.contributions(inChunks(table, () -> sizes.nextInt(300))), 2))
        .isEqualTo(alone);
    assertThat(bits(predictor.contributions(sparse(table)), 2)).isEqualTo(alone);
    assertAddsUp(predictor, table);
  }

  @Test
  void interactionsHaveTheSameBitsAloneInABatchAndSparse() {
    var random = new RandomModels(1, MIXED);
    Predictor predictor = weightedWithVectorLeaves(random, 20).predictor();
    Table table = random.rows(200);

    Interactions alone = predictor.threads(1).interactions(inChunks(table, () -> 1));

    for (Table form : List.of(table, sparse(table))) {
      Interactions together = predictor.threads(3).interactions(form);
      for (int row = 0; row < table.rows(); row++) {
        assertThat(together.values(row, 1)).isDeepEqualTo(alone.values(row, 1));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"one_output_per_tree", "multi_output_tree"})
  void aDartModelThatWasTrainedHereIsExplained(String strategy) {
    var numbers = new Random(1);
    float[] x = ModelCase.flat(300, _ -> new float[] {numbers.nextFloat()});
    float[] y = ModelCase.flat(300, _ -> new float[] {numbers.nextFloat()});
    float[] classes = ModelCase.flat(300, row -> new float[] {(int) (3 * x[row] * y[row])});
    Table table = Table.builder().numbers("x", x).numbers("y", y).numbers("c", classes).build();
    var parameters =
        Parameters.of(
            Map.of(
                "objective", "multi:softprob",
                "booster", "dart",
                "rate_drop", "0.5",
                "multi_strategy", strategy));
    var spec = TrainingSpec.builder(ColumnRoles.builder().label("c").build(), parameters).build();

    assertAddsUp(new Trainer(spec).train(table).model().predictor(), table);
  }

  @Test
  void aChainOfAThousandFeaturesIsExplained() {
    FeatureSet features = FeatureSet.unnamed(1_000);
    var random = new RandomModels(1, features);
    Tree chain = random.tree(1_000, false);
    for (int node = 0; node < chain.size(); node++) {
      boolean splits = node % 2 == 0 && node + 1 < chain.size();
      chain.left()[node] = splits ? node + 1 : Tree.NONE;
      chain.right()[node] = splits ? node + 2 : Tree.NONE;
      chain.features()[node] = splits ? node / 2 : 0;
      chain.conditions()[node] = splits ? -2.5f : node % 7;
      chain.hessianSums()[node] = node % 2 == 0 ? 1_001 - node / 2f : 1;
    }

    assertAddsUp(single(chain, features).predictor(), random.rows(20));
  }

  @Test
  void aHugeCategoryCodeIsExplained() {
    var random = new RandomModels(1, MIXED);
    Tree tree = random.tree(30, false);
    tree.features()[0] = 2;
    tree.rightCategories()[0] = new int[] {200, 10_000_000};

    assertAddsUp(single(tree, MIXED).predictor(), random.rows(300));
  }

  @Test
  void interactionsOfVeryManyFeaturesAreRefused() {
    FeatureSet features = FeatureSet.unnamed(1_000_000);
    Model wide = single(new RandomModels(1, features).tree(5, false), features);
    var empty = new SparseRows(new int[2], new int[0], new float[0]);
    Table row = Table.builder().sparse(features.count(), empty).build();

    assertThatThrownBy(() -> wide.predictor().interactions(row))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("the model has 1000000 features");
  }

  private static void assertAddsUp(Predictor predictor, Table table) {
    Contributions shap = predictor.contributions(table);
    Prediction margins = predictor.margins(table);
    for (int row = 0; row < shap.rows(); row++) {
      for (int output = 0; output < margins.outputs(); output++) {
        assertThat(shap.bias(row, output) + sum(shap.values(row, output)))
            .isCloseTo(margins.value(row, output), within(1e-5));
      }
    }
  }

  /** Two outputs, with dart's weights. Each round has a tree for each, and one for both. */
  private static Model weightedWithVectorLeaves(RandomModels random, int size) {
    var numbers = new Random(size);
    List<List<Member>> rounds = new ArrayList<>();
    for (int round = 0; round <= size / 4; round++) {
      Tree shape = random.tree(numbers.nextInt(4 * size + 1), round == 1);
      float[] leaves = ModelCase.flat(2 * shape.size(), _ -> new float[] {numbers.nextFloat()});
      var vectors =
          new Tree(
              shape.left(),
              shape.right(),
              shape.features(),
              shape.conditions(),
              shape.missingGoesLeft(),
              shape.rightCategories(),
              leaves,
              shape.hessianSums(),
              shape.gains(),
              2,
              leaves);
      rounds.add(
          List.of(
              new Member(random.tree(size, false), 0, numbers.nextFloat()),
              new Member(random.tree(3 * size, false), 1, 1),
              new Member(vectors, 0, numbers.nextFloat())));
    }
    return new Model(
        new Ensemble(RandomModels.header(MIXED, ObjectiveKind.SOFTPROB, 0.1f, 0.2f), rounds));
  }

  private static Model single(Tree tree, FeatureSet features) {
    var header = RandomModels.header(features, ObjectiveKind.SQUARED_ERROR, 0);
    return new Model(new Ensemble(header, List.of(List.of(new Member(tree, 0, 1)))));
  }

  private static int[] bits(Contributions shap, int outputs) {
    float[] all = ModelCase.flat(shap.rows() * outputs, i -> shap.values(i / outputs, i % outputs));
    return IntStream.range(0, all.length).map(i -> Float.floatToRawIntBits(all[i])).toArray();
  }

  private static double sum(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).sum();
  }

  /** The mean gain in worth from adding the feature, over all orders. */
  private static double shapley(double[] worth, int feature) {
    int bit = 1 << feature;
    return IntStream.range(0, worth.length)
        .filter(known -> (known & bit) == 0)
        .mapToDouble(known -> chance(known, FEATURES) * (worth[known | bit] - worth[known]))
        .sum();
  }

  /** Half of what two features gain together beyond what each gains alone. */
  private static double interaction(double[] worth, int first, int second) {
    int a = 1 << first;
    int b = 1 << second;
    return IntStream.range(0, worth.length)
        .filter(known -> (known & (a | b)) == 0)
        .mapToDouble(
            k ->
                chance(k, FEATURES - 1)
                    * (worth[k | a | b] - worth[k | a] - worth[k | b] + worth[k])
                    / 2)
        .sum();
  }

  /** That just these come before a given player, in a random order of all players. */
  private static double chance(int known, int players) {
    int size = Integer.bitCount(known);
    return factorial(size) * factorial(players - size - 1) / factorial(players);
  }

  private static double factorial(int n) {
    return n == 0 ? 1 : n * factorial(n - 1);
  }

  private static double expect(Tree tree, int node, float[] cells, int known) {
    if (tree.isLeaf(node)) {
      return tree.conditions()[node];
    }
    int feature = tree.features()[node];
    if ((known & (1 << feature)) != 0) {
      return expect(tree, tree.child(node, cells[feature]), cells, known);
    }
    double whole = tree.hessianSums()[node];
    return IntStream.of(tree.left()[node], tree.right()[node])
        .mapToDouble(
            child ->
                (whole == 0 ? 0.5 : tree.hessianSums()[child] / whole)
                    * expect(tree, child, cells, known))
        .sum();
  }
}
