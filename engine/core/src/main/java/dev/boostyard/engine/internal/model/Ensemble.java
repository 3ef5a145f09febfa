package dev.boostyard.engine.internal.model;

import java.util.List;

/**
 * Everything that a model file holds.
 *
 * @param rounds each boosting round's trees, in file order
 */
public record Ensemble(ModelHeader header, List<List<Member>> rounds) {
  /**
   * A tree and its place in the ensemble.
   *
   * @param output the output that the tree adds to; 0 for a tree with vector leaves
   * @param weight 1, except in dart models
   */
  public record Member(Tree tree, int output, float weight) {
    public Member scaledBy(float factor) {
      return new Member(tree, output, weight * factor);
    }
  }

  public Ensemble {
    rounds = List.copyOf(rounds);
  }

  /** All trees, in file order. */
  public List<Member> members() {
    return rounds.stream().flatMap(List::stream).toList();
  }

  public boolean hasVectorLeaves() {
    return members().stream().anyMatch(member -> member.tree().leafSize() > 1);
  }
}
