package dev.boostyard.engine.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.engine.internal.format.JsonEncoder.Encoded;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ModelHeader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Writes XGBoost's model files. The bytes depend on nothing but the ensemble. */
public final class ModelWriter {
  /** The version of XGBoost whose format and meaning the files have. */
  private static final List<Integer> VERSION = List.of(3, 4, 0);

  private static final int FEW_TREES = 32;

  private ModelWriter() {}

  public static byte[] toJson(Ensemble ensemble) {
    return JsonEncoder.encode(document(ensemble, tree -> new Encoded(JsonEncoder.encode(tree))))
        .getBytes(UTF_8);
  }

  public static byte[] toUbjson(Ensemble ensemble) {
    return UbjsonEncoder.encode(document(ensemble, tree -> tree));
  }

  /** Each tree goes through {@code finish}, on any thread. */
  private static Map<String, Object> document(Ensemble ensemble, UnaryOperator<Object> finish) {
    Map<String, Object> learner = HeaderFormat.write(ensemble.header());
    learner.put("gradient_booster", Map.of("name", "gbtree", "model", model(ensemble, finish)));
    return Map.of("learner", learner, "version", VERSION);
  }

  private static Map<String, Object> model(Ensemble ensemble, UnaryOperator<Object> finish) {
    ModelHeader header = ensemble.header();
    List<Member> members = ensemble.members();
    List<Integer> roundBoundaries = new ArrayList<>(List.of(0));
    for (List<Member> round : ensemble.rounds()) {
      roundBoundaries.add(roundBoundaries.getLast() + round.size());
    }
    Map<String, Object> model = new HashMap<>();
    model.put("cats", FeatureFormat.cats(header.features()));
    model.put(
        "gbtree_model_param",
        Map.of(
            "num_parallel_tree", Integer.toString(header.parallelTrees()),
            "num_trees", Integer.toString(members.size())));
    model.put("iteration_indptr", roundBoundaries);
    model.put("tree_info", members.stream().map(Member::output).toList());
    IntStream ids = IntStream.range(0, members.size());
    model.put(
        "trees",
        (members.size() > FEW_TREES ? ids.parallel() : ids)
            .mapToObj(id -> TreeWriter.write(members.get(id).tree(), id, header.features().count()))
            .map(finish)
            .toList());
    if (members.stream().anyMatch(member -> member.weight() != 1)) {
      model.put("weight_drop", members.stream().map(Member::weight).toList());
    }
    return model;
  }
}
