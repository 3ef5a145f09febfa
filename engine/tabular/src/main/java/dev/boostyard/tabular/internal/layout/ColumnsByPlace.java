package dev.boostyard.tabular.internal.layout;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;

import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.Signature.Headerless;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Names the columns of a file without a header after the model that is to score it. */
public final class ColumnsByPlace {
  private static final int NAMES_SHOWN = 8;

  private ColumnsByPlace() {}

  /** {@code fromFolders} are the columns that the file's path gives. */
  public static FileHeader name(
      String file, FileHeader head, Signature model, Set<String> fromFolders) {
    List<String> inputs =
        model.inputs().keySet().stream().filter(name -> !fromFolders.contains(name)).toList();
    if (inputs.isEmpty()) {
      return head;
    }
    List<String> names = choose(head.fields().size(), inputs, model.headerless());
    if (!Set.copyOf(names).containsAll(inputs)) {
      throw COLUMN.error(
          "%s has no header and %d columns, which are matched by place; give the model's %d features in order (%s)%s, or add a header"
              .formatted(
                  file,
                  names.size(),
                  inputs.size(),
                  list(inputs),
                  model.headerless() instanceof Headerless(int columns, _)
                      ? " or the %d columns of its training data".formatted(columns)
                      : ""));
    }
    return new FileHeader(
        head.format(),
        head.body(),
        names.stream().map(SourceColumn::untyped).toList(),
        explain(names, inputs, model.headerless()).stream().toList(),
        false,
        head.titles());
  }

  private static List<String> choose(
      int width, List<String> inputs, @Nullable Headerless training) {
    if (training != null && width == training.columns() - training.labels().size()) {
      return numbered(training.columns()).stream()
          .filter(name -> !training.labels().contains(name))
          .toList();
    }
    List<String> numbered = numbered(width);
    return width == inputs.size() && !Set.copyOf(numbered).containsAll(inputs) ? inputs : numbered;
  }

  /**
   * A file without the label but with an id is as wide as the training data, so say what is taken.
   */
  private static Optional<String> explain(
      List<String> names, List<String> inputs, @Nullable Headerless training) {
    String start = "the file has no header, so its columns are matched to the model by place: ";
    if (names.size() == inputs.size()) {
      return training != null
          ? Optional.empty()
          : Optional.of(start + "they are taken for " + list(names));
    }
    Set<String> used = Set.copyOf(inputs);
    List<String> labels = training == null ? List.of() : training.labels();
    List<String> unused = new ArrayList<>();
    for (int place = 0; place < names.size(); place++) {
      if (!used.contains(names.get(place))) {
        String column = place == 0 ? "the first" : "number " + (place + 1);
        unused.add(
            labels.contains(names.get(place))
                ? column + " (taken for the label, as in training)"
                : column);
      }
    }
    return Optional.of(
        start + "it leaves out " + list(unused) + "; if that is wrong, give just the features");
  }

  private static List<String> numbered(int count) {
    return IntStream.range(0, count).mapToObj(place -> "f" + place).toList();
  }

  private static String list(List<String> names) {
    return String.join(", ", names.subList(0, Math.min(NAMES_SHOWN, names.size())))
        + (names.size() > NAMES_SHOWN ? ", …" : "");
  }
}
