package dev.boostyard.agent.node.data;

import dev.boostyard.agent.pipe.RecordCodec;
import dev.boostyard.engine.Collective;
import dev.boostyard.tabular.ColumnProfile;
import dev.boostyard.tabular.DataIndex;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** All that the gang learns of a {@link Partition} before it is read. It holds no cell. */
record PartitionInfo(
    int rank,
    int number,
    int count,
    long rows,
    int sparseWidth,
    Map<String, Content> columns,
    Set<String> indexColumns) {
  /** What a column's cells are. Of those that partitions have, the first here is the table's. */
  enum Content {
    NUMBERS,
    /** Numbers too, which as a label are the names of two classes. */
    BOOLEANS,
    TEXT,
    /** A column of missing cells goes with either type, though it may be stored as text. */
    NO_TEXT,
    NOTHING
  }

  private record OfRank(List<PartitionInfo> partitions) {}

  /** Every rank's, in rank order, and each rank's in the order of its partitions. */
  static List<PartitionInfo> exchange(List<Partition> mine, Collective gang) {
    var own = new OfRank(mine.stream().map(partition -> of(partition, gang.rank())).toList());
    return gang.allgatherVariable(RecordCodec.encode(own, OfRank.class)).stream()
        .flatMap(
            bytes -> RecordCodec.decode(OfRank.class, ByteBuffer.wrap(bytes)).partitions.stream())
        .toList();
  }

  private static PartitionInfo of(Partition partition, int rank) {
    DataIndex index = partition.index();
    Map<String, Content> columns = new LinkedHashMap<>();
    Set<String> indexColumns = new LinkedHashSet<>();
    for (ColumnProfile column : index == null ? List.<ColumnProfile>of() : index.columns()) {
      columns.put(
          column.name(),
          switch (column.kind()) {
            case UNKNOWN -> Content.NOTHING;
            case BOOLEAN -> Content.BOOLEANS;
            case CATEGORY ->
                column.missingCount() == partition.rows() ? Content.NO_TEXT : Content.TEXT;
            default -> Content.NUMBERS;
          });
      if (column.isIndex()) {
        indexColumns.add(column.name());
      }
    }
    int sparseWidth = index == null ? 0 : index.schema().sparseWidth();
    return new PartitionInfo(
        rank,
        partition.number(),
        partition.count(),
        partition.rows(),
        sparseWidth,
        columns,
        indexColumns);
  }
}
