package dev.boostyard.engine;

import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Cuts tables of one chunk into the shards of a gang. */
public final class Shards {
  private Shards() {}

  /** Deals chunks of any size to any rank, in any order; some ranks may get none. */
  public static List<Table> atRandom(Table table, int nodes, Random random) {
    int rows = (int) table.rows();
    int[] bounds =
        IntStream.concat(IntStream.of(0, rows), random.ints(random.nextInt(2 * nodes), 0, rows + 1))
            .sorted()
            .toArray();
    List<List<Chunk>> dealt =
        IntStream.range(0, nodes).<List<Chunk>>mapToObj(_ -> new ArrayList<>()).toList();
    for (int i = 0; i + 1 < bounds.length; i++) {
      dealt.get(random.nextInt(nodes)).add(slice(table, bounds[i], bounds[i + 1]));
    }
    dealt.forEach(chunks -> Collections.shuffle(chunks, random));
    return dealt.stream().map(chunks -> new Table(table.schema(), chunks)).toList();
  }

  /** The rank's even, contiguous share. */
  public static Table share(Table table, Collective gang) {
    int rows = (int) table.rows();
    Chunk chunk =
        slice(table, rows * gang.rank() / gang.size(), rows * (gang.rank() + 1) / gang.size());
    return new Table(table.schema(), List.of(chunk));
  }

  /** The given rows, renumbered from 0. */
  public static Table select(Table table, int... rows) {
    return new Table(table.schema(), List.of(select(table.chunks().getFirst(), 0, rows)));
  }

  private static Chunk slice(Table table, int from, int to) {
    return select(table.chunks().getFirst(), from, IntStream.range(from, to).toArray());
  }

  private static Chunk select(Chunk whole, int firstRow, int[] rows) {
    List<Column> columns = whole.columns().stream().map(column -> select(column, rows)).toList();
    return new Chunk(
        firstRow,
        rows.length,
        columns,
        whole.sparse() == null ? null : select(whole.sparse(), rows));
  }

  private static Column select(Column column, int[] rows) {
    return switch (column) {
      case Column.Numbers(float[] values) ->
          new Column.Numbers(Samples.floats(rows.length, i -> values[rows[i]]));
      case Column.Categories(int[] codes, List<String> names) ->
          Column.Categories.of(
              Arrays.stream(rows)
                  .mapToObj(row -> codes[row] < 0 ? null : names.get(codes[row]))
                  .toArray(String[]::new));
    };
  }

  private static SparseRows select(SparseRows sparse, int[] rows) {
    int[] from = sparse.offsets();
    int[] offsets = new int[rows.length + 1];
    Arrays.setAll(
        offsets, i -> i == 0 ? 0 : offsets[i - 1] + from[rows[i - 1] + 1] - from[rows[i - 1]]);
    int[] entries =
        Arrays.stream(rows).flatMap(row -> IntStream.range(from[row], from[row + 1])).toArray();
    return new SparseRows(
        offsets,
        Arrays.stream(entries).map(entry -> sparse.features()[entry]).toArray(),
        Samples.floats(entries.length, i -> sparse.values()[entries[i]]));
  }
}
