package dev.boostyard.engine.internal.explain;

/**
 * What one tree adds to one output.
 *
 * @param component which of a vector leaf's values; 0 for other trees
 */
record Term(ShapTree tree, int component, Quadrature rule) {
  long steps() {
    return (long) tree.splits() * rule.size();
  }
}
