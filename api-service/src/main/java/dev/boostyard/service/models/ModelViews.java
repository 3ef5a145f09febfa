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
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** The inside of a model, in the API's records. */
final class ModelViews {
  private ModelViews() {}

  static ModelSignature signature(ServedModel served) {
    Model model = served.model();
    Signature signature = served.signature();
    IntStream features = IntStream.range(0, model.featureCount());
    if (model.featureNames().isEmpty()) {
      // A model of LIBSVM data may have millions.
      Set<String> used = model.importance(Importance.WEIGHT).keySet();
      features = features.filter(index -> used.contains(model.feature(index).name()));
    }
    return new ModelSignature(
        model.objective(),
        model.trees(),
        features.mapToObj(index -> feature(served, index)).toList(),
        signature.missing(),
        signature.defaultMissing(),
        model.baseMarginColumns(),
        model.outputs(),
        model.classLabels());
  }

  static ModelTree tree(Model model, int index) {
    DecisionTree tree = model.tree(index);
    return new ModelTree(
        tree.iteration(),
        tree.output(),
        tree.nodes().stream()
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
