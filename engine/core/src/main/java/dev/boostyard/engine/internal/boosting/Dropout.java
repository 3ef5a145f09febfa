package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.internal.params.ParameterTable.NORMALIZE_TYPE;
import static dev.boostyard.engine.internal.params.ParameterTable.ONE_DROP;
import static dev.boostyard.engine.internal.params.ParameterTable.RATE_DROP;
import static dev.boostyard.engine.internal.params.ParameterTable.SAMPLE_TYPE;
import static dev.boostyard.engine.internal.params.ParameterTable.SEED;
import static dev.boostyard.engine.internal.params.ParameterTable.SKIP_DROP;

import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.params.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Dart: each round fits its trees as if some earlier ones were not there, and then the new and the
 * dropped trees share the weight that the dropped ones had.
 *
 * <p>A round's drop follows from the seed, the round's number and the weights before it. So the
 * weights after any round can be recomputed, and checkpoints need not hold them.
 */
final class Dropout {
  // The draws at positions from 0 on are those of the trees.
  private static final long SKIP_DRAW = -1;
  private static final long ONE_TREE_DRAW = -2;

  /**
   * What one round drops.
   *
   * @param trees their positions in the model
   * @param factor what their weights are multiplied by afterwards
   * @param newWeight the weight of the round's own trees
   */
  record Drop(int[] trees, float factor, float newWeight) {}

  private final Settings settings;
  private final List<Member> members;
  private final List<Integer> roundSizes = new ArrayList<>();

  /** Starts after these rounds. */
  Dropout(Settings settings, Ensemble start) {
    this.settings = settings;
    this.members = new ArrayList<>(start.members());
    start.rounds().forEach(round -> roundSizes.add(round.size()));
  }

  /** Chooses the next round's drop. */
  Drop draw(float eta) {
    Randomness random =
        Randomness.of(settings.get(SEED)).split(Randomness.Purpose.DROPS).split(roundSizes.size());
    if (members.isEmpty() || random.uniform(SKIP_DRAW) < settings.getFloat(SKIP_DROP)) {
      return new Drop(new int[0], 1, 1);
    }
    int[] trees = choose(random);
    if (trees.length == 0) {
      return new Drop(trees, 1, 1);
    }
    float count = settings.get(NORMALIZE_TYPE).equals("forest") ? 1 : trees.length;
    return new Drop(trees, count / (count + eta), 1 / (count + eta));
  }

  private int[] choose(Randomness random) {
    boolean byWeight = settings.get(SAMPLE_TYPE).equals("weighted");
    double[] shares =
        members.stream().mapToDouble(member -> byWeight ? member.weight() : 1).toArray();
    double[] running = shares.clone();
    for (int tree = 1; tree < running.length; tree++) {
      running[tree] += running[tree - 1];
    }
    double total = running[running.length - 1];
    double rate = settings.getFloat(RATE_DROP) * (shares.length / total);
    int[] trees =
        IntStream.range(0, shares.length)
            .filter(tree -> random.uniform(tree) < rate * shares[tree])
            .toArray();
    if (trees.length > 0 || !settings.get(ONE_DROP)) {
      return trees;
    }
    double point = random.uniform(ONE_TREE_DRAW) * total;
    return IntStream.range(0, running.length)
        .filter(tree -> running[tree] > point)
        .limit(1)
        .toArray();
  }

  /** The dropped trees, with their weights before {@link #endRound}. */
  List<Member> dropped(Drop drop) {
    return Arrays.stream(drop.trees).mapToObj(members::get).toList();
  }

  /** Shrinks the dropped trees and adds the round's own, which it returns with their weight. */
  List<Member> endRound(Drop drop, List<Member> grown) {
    for (int tree : drop.trees) {
      members.set(tree, members.get(tree).scaledBy(drop.factor));
    }
    List<Member> weighted = grown.stream().map(tree -> tree.scaledBy(drop.newWeight)).toList();
    members.addAll(weighted);
    roundSizes.add(grown.size());
    return weighted;
  }

  /** Goes through rounds that have been grown, each with its {@code eta}. */
  void replay(List<Round> rounds, List<Float> etas) {
    for (int i = 0; i < rounds.size(); i++) {
      List<Member> _ = endRound(draw(etas.get(i)), rounds.get(i).trees());
    }
  }

  /** All trees, with their weights now. */
  List<Member> members() {
    return Collections.unmodifiableList(members);
  }

  /** The same, by round. */
  List<List<Member>> rounds() {
    List<List<Member>> rounds = new ArrayList<>();
    int first = 0;
    for (int size : roundSizes) {
      rounds.add(List.copyOf(members.subList(first, first + size)));
      first += size;
    }
    return rounds;
  }
}
