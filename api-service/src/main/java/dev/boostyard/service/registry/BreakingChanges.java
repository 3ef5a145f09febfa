package dev.boostyard.service.registry;

import dev.boostyard.engine.Excerpt;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Input;
import dev.boostyard.engine.data.ValueKind;
import dev.boostyard.service.models.ServedModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds what would make a request that one model answers fail, or mean something else, at another.
 */
final class BreakingChanges {
  private final ServedModel before;
  private final ServedModel after;
  private final List<String> found = new ArrayList<>();

  private BreakingChanges(ServedModel before, ServedModel after) {
    this.before = before;
    this.after = after;
  }

  /**
   * A phrase for each change.
   *
   * @param byPosition whether some callers send features in order, without their names
   */
  static List<String> between(ServedModel before, ServedModel after, boolean byPosition) {
    var changes = new BreakingChanges(before, after);
    changes.compareInputs(byPosition);
    changes.compareMissingMarkers();
    changes.compareOutputs();
    return changes.found;
  }

  private void compareInputs(boolean byPosition) {
    Model from = before.model();
    Model to = after.model();
    if (from.featureNames().isEmpty() || to.featureNames().isEmpty()) {
      // Features without names can only be counted, and there may be millions of them.
      if (from.featureCount() != to.featureCount()) {
        found.add("it takes %d features, not %d".formatted(to.featureCount(), from.featureCount()));
        return;
      }
      if (from.featureNames().isEmpty() && to.featureNames().isEmpty()) {
        compareColumns(baseMargins(from), baseMargins(to));
        return;
      }
    }
    List<Field> sent = inputs(from);
    List<Field> needed = inputs(to);
    compareColumns(sent, needed);
    if (byPosition && found.isEmpty() && !sent.equals(needed)) {
      found.add(
          "its features are fewer or in another order, and some callers send them as one tensor");
    }
  }

  private static List<Field> inputs(Model model) {
    return Stream.concat(
            IntStream.range(0, model.featureCount()).mapToObj(model::feature),
            baseMargins(model).stream())
        .toList();
  }

  private static List<Field> baseMargins(Model model) {
    return model.baseMarginColumns().stream().map(Field::numeric).toList();
  }

  private void compareColumns(List<Field> sent, List<Field> needed) {
    Map<String, Field> sentByName = new HashMap<>();
    sent.forEach(field -> sentByName.put(field.name(), field));
    for (Field field : needed) {
      Field former = sentByName.get(field.name());
      if (former == null) {
        found.add("it needs the new column '%s'".formatted(field.name()));
      } else {
        compareColumn(former, field);
      }
    }
  }

  private void compareColumn(Field former, Field field) {
    Input was = before.signature().input(field.name());
    Input is = after.signature().input(field.name());
    boolean losesBooleans =
        was.kind() == ValueKind.BOOLEAN && is.kind() == ValueKind.NUMBER && !is.takesBooleans();
    if (former.type() != field.type() || !was.kind().goesWith(is.kind()) || losesBooleans) {
      found.add("'%s' is a %s, not a %s".formatted(field.name(), kindOf(is), kindOf(was)));
    } else if (was.contradicts(is)) {
      found.add("'%s' is read with another decimal mark or date order".formatted(field.name()));
    }
  }

  private static String kindOf(Input input) {
    return (input.kind() == ValueKind.UNKNOWN ? ValueKind.NUMBER : input.kind()).id();
  }

  private void compareMissingMarkers() {
    List<String> lost = new ArrayList<>(before.signature().missing());
    if (before.signature().defaultMissing() && !after.signature().defaultMissing()) {
      lost.add("NA");
    }
    lost.removeAll(after.signature().missing());
    if (!lost.isEmpty()) {
      found.add("it does not take %s for missing".formatted(String.join(", ", lost)));
    }
  }

  private void compareOutputs() {
    Model from = before.model();
    Model to = after.model();
    if (!meaningOf(from).equals(meaningOf(to))) {
      found.add(
          "it predicts %s (%s), not %s (%s)"
              .formatted(meaningOf(to), to.objective(), meaningOf(from), from.objective()));
    } else if (!from.classLabels().equals(to.classLabels())) {
      found.add(
          "its classes are %s, not %s"
              .formatted(
                  Excerpt.of(to.classLabels().toString()),
                  Excerpt.of(from.classLabels().toString())));
    } else if (from.outputs() != to.outputs()) {
      found.add("it has %d outputs, not %d".formatted(to.outputs(), from.outputs()));
    } else if (!from.alphas().equals(to.alphas())) {
      found.add("its alphas are %s, not %s".formatted(to.alphas(), from.alphas()));
    }
  }

  /**
   * Objectives with the same meaning, such as two losses for regression, can replace each other.
   */
  private static String meaningOf(Model model) {
    return switch (model.objective()) {
      case "binary:logistic" -> "a probability";
      case "binary:logitraw" -> "log-odds";
      case "binary:hinge", "multi:softmax" -> "a class number";
      case "multi:softprob" -> "each class's probability";
      case "survival:cox" -> "a hazard ratio";
      case "survival:aft" -> "a survival time";
      case "reg:quantileerror" -> "quantiles";
      case "reg:expectileerror" -> "expectiles";
      default -> model.objective().startsWith("rank:") ? "a ranking score" : "the label's value";
    };
  }
}
