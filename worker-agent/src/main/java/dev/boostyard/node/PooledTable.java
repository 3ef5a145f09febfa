package dev.boostyard.node;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;
import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Input;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.ValueKind;
import dev.boostyard.node.Holding.Content;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * The table that the ranks' pieces would make if they were put together: partitions in the order of
 * their numbers, and anything else in rank order. Every rank works out the same.
 */
final class PooledTable {
  private final String name;
  private final IntFunction<String> holder;

  /** Those with rows, in the table's order. */
  private final List<Holding> pieces;

  /** {@code holder} says what errors call a rank. */
  PooledTable(String name, List<Holding> all, IntFunction<String> holder) {
    this.name = name;
    this.holder = holder;
    int partitions = all.stream().mapToInt(Holding::count).max().orElse(0);
    pieces =
        (partitions == 0 ? all : eachOnce(all, partitions))
            .stream().filter(piece -> piece.rows() > 0).toList();
    if (pieces.isEmpty()) {
      throw DATA.error("no node has rows of the dataset '%s'".formatted(name));
    }
  }

  /** A partition that has been computed twice is read by the lower rank. */
  private List<Holding> eachOnce(List<Holding> all, int partitions) {
    List<Holding> chosen = new ArrayList<>();
    for (Holding piece : all.stream().sorted(Comparator.comparingInt(Holding::number)).toList()) {
      if (piece.count() != partitions || piece.number() >= partitions) {
        throw DATA.error(
            "the dataset '%s' has %d partitions, numbered from 0, but %s holds a file that is not one of them"
                .formatted(name, partitions, holder.apply(piece.rank())));
      }
      if (piece.number() == chosen.size()) {
        chosen.add(piece);
      }
    }
    if (chosen.size() < partitions) {
      // Not the job's fault: whoever spreads the partitions may yet replace it.
      throw new IllegalStateException(
          "no node holds partition %d of the dataset '%s'".formatted(chosen.size(), name));
    }
    return chosen;
  }

  /** Empty if that piece is not to be read. */
  OptionalLong firstRowOf(int rank, int number) {
    long row = 0;
    for (Holding piece : pieces) {
      if (piece.rank() == rank && piece.number() == number) {
        return OptionalLong.of(row);
      }
      row += piece.rows();
    }
    return OptionalLong.empty();
  }

  /** Every column that some piece has. Pieces need agree only on those that the job reads. */
  Schema schema() {
    Map<String, Content> columns = new LinkedHashMap<>();
    for (Holding piece : pieces) {
      piece
          .columns()
          .forEach(
              (column, content) ->
                  columns.merge(
                      column, content, (known, _) -> Collections.min(List.of(known, content))));
    }
    List<Field> fields = new ArrayList<>();
    columns.forEach(
        (column, content) ->
            fields.add(
                content == Content.TEXT || content == Content.NO_TEXT
                    ? Field.categorical(column)
                    : Field.numeric(column)));
    Map<String, Input> flags = new HashMap<>();
    columns.forEach(
        (column, content) -> {
          if (content == Content.BOOLEANS) {
            flags.put(column, new Input(ValueKind.BOOLEAN, null, null, true));
          }
        });
    return new Schema(
        fields,
        pieces.stream().mapToInt(Holding::sparseWidth).max().orElseThrow(),
        Signature.EMPTY.withInputs(flags),
        pieces.stream()
            .flatMap(piece -> piece.indexColumns().stream())
            .collect(Collectors.toSet()));
  }

  /** Checks that every piece has the wanted columns, and numbers where those are wanted. */
  void check(Schema wanted) {
    for (Holding piece : pieces) {
      String place = holder.apply(piece.rank());
      if (piece.sparseWidth() > 0 != wanted.isSparse()) {
        throw COLUMN.error(
            "the dataset '%s' must be sparse everywhere or nowhere, but is %s at %s"
                .formatted(name, wanted.isSparse() ? "dense" : "sparse", place));
      }
      for (Field field : wanted.fields()) {
        Content content = piece.columns().get(field.name());
        if (content == null) {
          throw COLUMN.error(
              "column '%s' of the dataset '%s' is missing at %s%s; add it there, or ignore it"
                  .formatted(field.name(), name, place, numbersAt(field)));
        }
        // A model's markers may yet make numbers of it, so then the piece's reader judges.
        if (content == Content.TEXT && field.type() == ColumnType.NUMERIC && !hasMarkers(wanted)) {
          throw COLUMN.error(
              "column '%s' of the dataset '%s' holds text at %s%s; correct it, or make it categorical"
                  .formatted(field.name(), name, place, numbersAt(field)));
        }
      }
    }
  }

  private static boolean hasMarkers(Schema wanted) {
    return wanted.signature() != null && !wanted.signature().missing().isEmpty();
  }

  private String numbersAt(Field field) {
    Optional<Holding> other =
        pieces.stream()
            .filter(piece -> piece.columns().get(field.name()) == Content.NUMBERS)
            .findFirst();
    return other.map(piece -> ", but has numbers at " + holder.apply(piece.rank())).orElse("");
  }
}
