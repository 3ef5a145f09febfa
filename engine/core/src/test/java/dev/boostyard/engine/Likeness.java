package dev.boostyard.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.PositionBias;
import dev.boostyard.engine.internal.model.Tree;
import java.util.Arrays;

/** Equality up to rounding: the same structure, and numbers within 1e-5 of their size or of 1. */
final class Likeness {
  private static final double TOLERANCE = 1e-5;

  private Likeness() {}

  static void assertSameTrees(Ensemble ours, Ensemble theirs) {
    for (int output = 0; output < ours.header().outputs(); output++) {
      assertClose(
          "base_score", ours.header().baseScore()[output], theirs.header().baseScore()[output]);
    }
    PositionBias bias = ours.header().positionBias();
    PositionBias expectedBias = theirs.header().positionBias();
    assertThat(bias.clicked()).containsExactly(expectedBias.clicked(), within((float) TOLERANCE));
    assertThat(bias.unclicked())
        .containsExactly(expectedBias.unclicked(), within((float) TOLERANCE));
    assertThat(ours.members()).hasSameSizeAs(theirs.members());
    for (int i = 0; i < ours.members().size(); i++) {
      Tree tree = ours.members().get(i).tree();
      Tree expected = theirs.members().get(i).tree();
      assertThat(ours.members().get(i).output()).isEqualTo(theirs.members().get(i).output());
      assertThat(tree.leafSize()).isEqualTo(expected.leafSize());
      assertClose(
          "the weight of tree " + i,
          ours.members().get(i).weight(),
          theirs.members().get(i).weight());
      for (int node = 0; node < expected.size(); node++) {
        String where = "tree %s, node %s".formatted(i, node);
        assertThat(describe(tree, node)).as(where).isEqualTo(describe(expected, node));
        for (int at = node * tree.leafSize(); at < (node + 1) * tree.leafSize(); at++) {
          assertClose(where + ": weight", tree.baseWeights()[at], expected.baseWeights()[at]);
        }
        assertClose(where + ": cover", tree.hessianSums()[node], expected.hessianSums()[node]);
      }
    }
  }

  private static String describe(Tree tree, int node) {
    if (tree.isLeaf(node)) {
      return "leaf";
    }
    int[] categories = tree.rightCategories()[node];
    return "feature %s %s to %s, missing %s"
        .formatted(
            tree.features()[node],
            categories == null
                ? "< " + (tree.conditions()[node] + 0f)
                : "not in " + Arrays.toString(categories),
            tree.left()[node],
            tree.missingGoesLeft()[node] ? "left" : "right");
  }

  static void assertClose(String what, double actual, double expected) {
    double tolerance = Math.abs(expected) > 1 ? TOLERANCE * Math.abs(expected) : TOLERANCE;
    assertThat(actual).as(what).isCloseTo(expected, within(tolerance));
  }
}
