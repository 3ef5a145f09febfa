package dev.boostyard.engine;

import static dev.boostyard.engine.ModelCase.flat;
import static dev.boostyard.engine.NumericTables.inChunks;
import static dev.boostyard.engine.NumericTables.sparse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.model.Tree;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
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

  private static Model single(Tree tree, FeatureSet features) {
    var header = RandomModels.header(features, ObjectiveKind.SQUARED_ERROR, 0);
    return new Model(new Ensemble(header, List.of(List.of(new Member(tree, 0, 1)))));
  }
}
