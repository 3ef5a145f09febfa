package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;
import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.io.RowRange;
import dev.boostyard.tabular.internal.notes.Notes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a dataset, as a model reads them.
 *
 * @param inputs the columns that the model takes, in one chunk
 * @param labels each row's label, a {@code Float} or a category; empty if none was asked for
 * @param notes what may bear on the rows' scores
 */
public record RowSample(Table inputs, List<@Nullable Object> labels, List<String> notes) {
  /** One row from each of so many even stretches, so that a sorted file is sampled fairly. */
  public static long[] spread(long rows, int count) {
    var random = new Random(0);
    long stretches = Math.min(count, rows);
    return LongStream.range(0, stretches)
        .map(k -> random.nextLong(k * rows / stretches, (k + 1) * rows / stretches))
        .toArray();
  }

  /**
   * Reads the rows with these ascending numbers, of which there must be at least one.
   *
   * @param room the most bytes for their text and sparse entries, which no index foretells
   */
  public static RowSample read(
      DataReader data,
      DataIndex scanned,
      Predictor predictor,
      @Nullable Field label,
      long[] rows,
      long room) {
    DataIndex index = data.fit(scanned, predictor);
    Schema inputs = predictor.schemaToRead(index.schema());
    List<Field> fields = new ArrayList<>(inputs.fields());
    if (label != null) {
      int _ = index.schema().require(label.name(), "label");
      if (inputs.names().contains(label.name())) {
        throw COLUMN.errorIn(
            "label", "label %s is one of the model's inputs".formatted(Cells.quote(label.name())));
      }
      fields.add(label);
    }
    var picker = new Picker(rows, fields, room);
    data.stream(
        new RowRange(0, rows[rows.length - 1] + 1),
        index,
        new Schema(fields, inputs.sparseWidth()).withSignature(inputs.signature()),
        List.of(),
        (table, _) -> picker.take(table.chunks().getFirst()));
    List<Column> columns =
        IntStream.range(0, inputs.fields().size()).mapToObj(picker::column).toList();
    var chunk = new Chunk(0, picker.taken, columns, inputs.isSparse() ? picker.sparse() : null);
    return new RowSample(
        new Table(inputs, List.of(chunk)),
        label == null ? List.of() : picker.cells.getLast(),
        Notes.forPrediction(index.scanResult, inputs));
  }

  /** The values of one of the columns of {@link #inputs}, or of a sparse feature. */
  public List<@Nullable Object> values(int position, boolean isSparse) {
    Chunk chunk = inputs.chunks().getFirst();
    SparseRows sparse = isSparse ? chunk.sparse() : null;
    List<@Nullable Object> values = new ArrayList<>();
    for (int row = 0; row < chunk.rows(); row++) {
      values.add(
          sparse == null ? cell(chunk.columns().get(position), row) : entry(sparse, row, position));
    }
    return values;
  }

  /** A {@code Float}, a category's name, or null for a missing value. */
  private static @Nullable Object cell(Column column, int row) {
    return switch (column) {
      case Column.Numbers(float[] values) -> Float.isNaN(values[row]) ? null : values[row];
      case Column.Categories(int[] codes, List<String> names) ->
          codes[row] < 0 ? null : names.get(codes[row]);
    };
  }

  private static @Nullable Float entry(SparseRows rows, int row, int feature) {
    int entry =
        Arrays.binarySearch(rows.features(), rows.offsets()[row], rows.offsets()[row + 1], feature);
    return entry < 0 || Float.isNaN(rows.values()[entry]) ? null : rows.values()[entry];
  }

  /** Copies the chosen rows out of the chunks, so that none of those stays in memory. */
  private static final class Picker {
    private static final int ENTRY_BYTES = 32;

    final List<List<@Nullable Object>> cells = new ArrayList<>();
    int taken;
    private final long[] rows;
    private final List<Field> fields;
    private final int[] offsets;
    private final IntStream.Builder features = IntStream.builder();
    private final List<@Nullable Object> entries = new ArrayList<>();
    private long room;

    Picker(long[] rows, List<Field> fields, long room) {
      this.room = room;
      this.rows = rows;
      this.fields = fields;
      offsets = new int[rows.length + 1];
      fields.forEach(_ -> cells.add(new ArrayList<>()));
    }

    void take(Chunk chunk) {
      SparseRows sparse = chunk.sparse();
      while (taken < rows.length && rows[taken] < chunk.firstRow() + chunk.rows()) {
        int row = (int) (rows[taken] - chunk.firstRow());
        for (int column = 0; column < cells.size(); column++) {
          Object cell = cell(chunk.columns().get(column), row);
          use(cell instanceof String text ? (long) Character.BYTES * text.length() : 0);
          cells.get(column).add(cell);
        }
        if (sparse != null) {
          use((long) ENTRY_BYTES * (sparse.offsets()[row + 1] - sparse.offsets()[row]));
          for (int entry = sparse.offsets()[row]; entry < sparse.offsets()[row + 1]; entry++) {
            features.add(sparse.features()[entry]);
            entries.add(sparse.values()[entry]);
          }
        }
        offsets[++taken] = entries.size();
      }
    }

    private void use(long bytes) {
      room -= bytes;
      if (room < 0) {
        throw DATA.errorIn(
            "rows",
            "these rows are so long that a sample has room for only %s of them; ask for fewer"
                .formatted(taken));
      }
    }

    Column column(int position) {
      List<@Nullable Object> values = cells.get(position);
      return switch (fields.get(position).type()) {
        case NUMERIC -> new Column.Numbers(floats(values));
        case CATEGORICAL -> Column.Categories.of(values.toArray(new String[0]));
      };
    }

    SparseRows sparse() {
      return new SparseRows(
          Arrays.copyOf(offsets, taken + 1), features.build().toArray(), floats(entries));
    }

    private static float[] floats(List<@Nullable Object> values) {
      float[] floats = new float[values.size()];
      for (int i = 0; i < floats.length; i++) {
        floats[i] = values.get(i) instanceof Float value ? value : Float.NaN;
      }
      return floats;
    }
  }
}
