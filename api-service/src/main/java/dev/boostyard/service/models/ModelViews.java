package dev.boostyard.service.models;

import dev.boostyard.api.ModelFeature;
import dev.boostyard.api.ModelSignature;
import dev.boostyard.api.ModelTree;
import dev.boostyard.api.TreeNode;
import dev.boostyard.api.TreeSplit;
import dev.boostyard.engine.DecisionTree;
import dev.boostyard.engine.Importance;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Input;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.service.admission.Work;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The inside of a model, in the API's records. */
final class ModelViews {
  /** In memory for a node or a feature of an answer. */
  private static final int NODE_BYTES = 250;

  private static final int VALUE_BYTES = 56;

  /** Of the file, for a feature's name or a split on it. */
  private static final int LEAST_FEATURE_BYTES = 4;

  private ModelViews() {}

  static ModelSignature signature(ServedModel served) {
    Model model = served.model();
    Signature signature = served.signature();
    Work.current()
        .reserveAtLeast(
            Math.min(model.featureCount(), served.fileBytes() / LEAST_FEATURE_BYTES) * NODE_BYTES);

    return new ModelSignature(
        model.objective(),
        model.trees(),
        shownFeatures(model).mapToObj(index -> feature(served, index)).toList(),
        signature.missing(),
        signature.defaultMissing(),
        model.baseMarginColumns(),
        model.outputs(),
        model.classLabels(),
        model.alphas());
  }

  /** Of features without names, only those that some split uses: LIBSVM data may have millions. */
  static IntStream shownFeatures(Model model) {
    return model.featureNames().isEmpty()
        ? model.importance(Importance.WEIGHT).keySet().stream()
            .mapToInt(name -> Integer.parseInt(name.substring("f".length())))
            .sorted()
        : IntStream.range(0, model.featureCount());
  }

  static ModelTree tree(Model model, int index) {
    DecisionTree tree = model.tree(index);
    long values = 0;
    List<Integer> nodes = tree.nodes();
    for (int node : nodes) {
      values += tree.isLeaf(node) ? tree.values(node).size() : tree.rightCategories(node).size();
    }
    Work.current().reserveAtLeast((long) nodes.size() * NODE_BYTES + values * VALUE_BYTES);
    return new ModelTree(
        tree.iteration(),
        tree.output(),
        tree.weight(),
        nodes.stream()
            .map(
                node ->
                    tree.isLeaf(node)
                        ? new TreeNode(node, tree.cover(node), null, tree.values(node))
                        : new TreeNode(node, tree.cover(node), split(model, tree, node), List.of()))
            .toList());
  }

  private static ModelFeature feature(ServedModel served, int index) {
    Field field = served.model().feature(index);
    Input input = served.signature().input(field.name());
    return new ModelFeature(
        field.name(),
        field.type().name().toLowerCase(Locale.ROOT),
        input.kind().id(),
        input.decimal() == null ? null : input.decimal().id(),
        input.dateOrder() == null ? null : input.dateOrder().id(),
        served.model().categories(index));
  }

  private static TreeSplit split(Model model, DecisionTree tree, int node) {
    // Models from before XGBoost 3.1 have codes without names.
    List<String> names = model.categories(tree.feature(node));
    List<String> right =
        tree.rightCategories(node).stream()
            .map(code -> code < names.size() ? names.get(code) : code.toString())
            .toList();
    return new TreeSplit(
        model.feature(tree.feature(node)).name(),
        tree.isCategorical(node) ? null : tree.threshold(node),
        tree.isCategorical(node) ? right : null,
        tree.missingGoesLeft(node),
        tree.left(node),
        tree.right(node),
        tree.gain(node));
  }
}
