package dev.boostyard.engine;

import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.model.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded ensembles of shapes that training seldom gives, and rows that sit on their thresholds. */
final class RandomModels {
  private static final float[] EDGES = {
    0f, -0f, 1, -1, 200, Float.MIN_VALUE, -Float.MIN_VALUE, Float.MAX_VALUE, -Float.MAX_VALUE, 1e7f
  };

  private final Random random;
  private final FeatureSet features;

  RandomModels(long seed, FeatureSet features) {
    this.random = new Random(seed);
    this.features = features;
  }

  static ModelHeader header(FeatureSet features, ObjectiveKind objective, float... baseScore) {
    Map<String, String> settings =
        objective.isMulticlass() ? Map.of() : Map.of("scale_pos_weight", "1");
    return new ModelHeader(
        features, objective, settings, baseScore, true, 1, List.of(), List.of(), null, null,
        Map.of());
  }

  /** With {@code shuffled}, children get any ids, as no trainer gives them. */
  Model model(ModelHeader header, int rounds, int mostSplits, boolean shuffled) {
    List<List<Member>> all = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      all.add(
          IntStream.range(0, header.outputs())
              .mapToObj(k -> new Member(tree(random.nextInt(mostSplits + 1), shuffled), k, 1))
              .toList());
    }
    return new Model(new Ensemble(header, all));
  }

  Tree tree(int splits, boolean shuffled) {
    int size = 2 * splits + 1;
    var tree =
        new Tree(
            new int[size],
            new int[size],
            new int[size],
            new float[size],
            new boolean[size],
            new int[size][],
            new float[size],
            new float[size],
            new float[size],
            1,
            new float[0]);
    Arrays.fill(tree.left(), Tree.NONE);
    Arrays.fill(tree.right(), Tree.NONE);
    List<Integer> ids = new ArrayList<>(IntStream.range(1, size).boxed().toList());
    if (shuffled) {
      Collections.shuffle(ids, random);
    }
    List<Integer> leaves = new ArrayList<>(List.of(0));
    tree.hessianSums()[0] = 1000;
    for (int split = 0; split < splits; split++) {
      Collections.swap(leaves, random.nextInt(leaves.size()), leaves.size() - 1);
      split(tree, leaves.removeLast(), ids.get(2 * split), ids.get(2 * split + 1));
      leaves.addAll(ids.subList(2 * split, 2 * split + 2));
    }
    leaves.forEach(leaf -> tree.conditions()[leaf] = (float) random.nextGaussian() / 4);
    return tree;
  }

  private void split(Tree tree, int node, int left, int right) {
    int feature = random.nextInt(features.count());
    tree.left()[node] = left;
    tree.right()[node] = right;
    tree.features()[node] = feature;
    tree.missingGoesLeft()[node] = random.nextBoolean();
    tree.conditions()[node] = random.nextInt(20) == 0 ? Float.NEGATIVE_INFINITY : number();
    // Any finite bit pattern, to try the spelling of floats.
    tree.gains()[node] = Float.intBitsToFloat(random.nextInt(0x7f800000));
    tree.hessianSums()[left] = tree.hessianSums()[node] * random.nextFloat(0.1f, 0.9f);
    tree.hessianSums()[right] = tree.hessianSums()[node] - tree.hessianSums()[left];
    if (features.isCategorical(feature)) {
      int size = features.dictionaries().get(feature).size();
      tree.rightCategories()[node] =
          random
              .ints(1 + random.nextInt(8), 0, size > 0 ? size : 210)
              .sorted()
              .distinct()
              .toArray();
    }
  }

  Table rows(int count) {
    Table.Builder table = Table.builder();
    for (int feature = 0; feature < features.count(); feature++) {
      Dictionary dictionary = features.dictionaries().get(feature);
      float[] values = new float[count];
      String[] cells = new String[count];
      for (int row = 0; row < count; row++) {
        if (random.nextInt(5) == 0) {
          values[row] = Float.NaN;
        } else if (dictionary == null || dictionary.size() == 0) {
          values[row] = dictionary == null || random.nextBoolean() ? number() : random.nextInt(220);
        } else {
          cells[row] = dictionary.names().get(random.nextInt(dictionary.size()));
        }
      }
      if (dictionary == null || dictionary.size() == 0) {
        table.numbers(features.name(feature), values);
      } else {
        table.categories(features.name(feature), cells);
      }
    }
    return table.build();
  }

  private float number() {
    return random.nextInt(3) == 0
        ? EDGES[random.nextInt(EDGES.length)]
        : random.nextInt(-9, 9) / 3f;
  }
}
