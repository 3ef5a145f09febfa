package dev.boostyard.agent.node.data;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;
import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.agent.node.data.PartitionInfo.Content;
import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Input;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.ValueKind;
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
 * The table that the ranks' partitions would make if they were put together: partitions in the
 * order of their numbers, and anything else in rank order. Every rank works out the same.
 */
final class PooledTable {
  private final String name;
  private final IntFunction<String> holder;

  /** Those with rows, in the table's order. */
  private final List<PartitionInfo> partitions;

  /** {@code holder} says what errors call a rank. */
  PooledTable(String name, List<PartitionInfo> all, IntFunction<String> holder) {
    this.name = name;
    this.holder = holder;
    int count = all.stream().mapToInt(PartitionInfo::count).max().orElse(0);
    partitions =
        (count == 0 ? all : eachOnce(all, count))
            .stream().filter(partition -> partition.rows() > 0).toList();
    if (partitions.isEmpty()) {
      throw DATA.error("no node has rows of the dataset '%s'".formatted(name));
    }
  }

  /** A partition that has been computed twice is read by the lower rank. */
  private List<PartitionInfo> eachOnce(List<PartitionInfo> all, int count) {
    List<PartitionInfo> chosen = new ArrayList<>();
    for (PartitionInfo partition :
        all.stream().sorted(Comparator.comparingInt(PartitionInfo::number)).toList()) {
      if (partition.count() != count || partition.number() >= count) {
        throw DATA.error(
            "the dataset '%s' has %d partitions, numbered from 0, but %s holds a file that is not one of them"
                .formatted(name, count, holder.apply(partition.rank())));
      }
      if (partition.number() == chosen.size()) {
        chosen.add(partition);
      }
    }
    if (chosen.size() < count) {
      // Not the job's fault: whoever spreads the partitions may yet replace it.
      throw new IllegalStateException(
          "no node holds partition %d of the dataset '%s'".formatted(chosen.size(), name));
    }
    return chosen;
  }

  /** Empty if that partition is not to be read. */
  OptionalLong firstRowOf(int rank, int number) {
    long row = 0;
    for (PartitionInfo partition : partitions) {
      if (partition.rank() == rank && partition.number() == number) {
        return OptionalLong.of(row);
      }
      row += partition.rows();
    }
    return OptionalLong.empty();
  }

  /** Every column that some partition has. They need agree only on those that the job reads. */
  Schema schema() {
    Map<String, Content> columns = new LinkedHashMap<>();
    for (PartitionInfo partition : partitions) {
      partition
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
        partitions.stream().mapToInt(PartitionInfo::sparseWidth).max().orElseThrow(),
        Signature.EMPTY.withInputs(flags),
        partitions.stream()
            .flatMap(partition -> partition.indexColumns().stream())
            .collect(Collectors.toSet()));
  }

  /** Checks that every partition has the wanted columns, and numbers where those are wanted. */
  void check(Schema wanted) {
    for (PartitionInfo partition : partitions) {
      String place = holder.apply(partition.rank());
      if (partition.sparseWidth() > 0 != wanted.isSparse()) {
        throw COLUMN.error(
            "the dataset '%s' must be sparse everywhere or nowhere, but is %s at %s"
                .formatted(name, wanted.isSparse() ? "dense" : "sparse", place));
      }
      for (Field field : wanted.fields()) {
        Content content = partition.columns().get(field.name());
        if (content == null) {
          throw COLUMN.error(
              "column '%s' of the dataset '%s' is missing at %s%s; add it there, or ignore it"
                  .formatted(field.name(), name, place, numbersAt(field)));
        }
        // A model's markers may yet make numbers of it, so then the partition's reader judges.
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
    Optional<PartitionInfo> other =
        partitions.stream()
            .filter(partition -> partition.columns().get(field.name()) == Content.NUMBERS)
            .findFirst();
    return other
        .map(partition -> ", but has numbers at " + holder.apply(partition.rank()))
        .orElse("");
  }
}
