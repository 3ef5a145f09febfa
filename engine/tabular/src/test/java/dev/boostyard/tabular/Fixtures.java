package dev.boostyard.tabular;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** Files from text, and tables as text. */
final class Fixtures {
  private Fixtures() {}

  static ByteSource source(String text) {
    return ByteSource.of("data.csv", text.getBytes(UTF_8));
  }

  /** Options from settings such as {@code header=false}. */
  static ReadOptions options(String... settings) {
    Map<String, String> options = new HashMap<>();
    for (String setting : settings) {
      if (!setting.isEmpty()) {
        options.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
      }
    }
    return ReadOptions.of(options);
  }

  static DataIndex scan(String text, String... settings) {
    return DataReader.of(source(text)).options(options(settings)).scan();
  }

  static List<String> read(String text, String... settings) {
    return read(DataReader.of(source(text)).options(options(settings)));
  }

  /** The names and rows, after checking that they are the same with and without an index. */
  static List<String> read(DataReader reader) {
    Table table = reader.read();
    DataIndex index = DataIndex.fromBytes(reader.scan().toBytes()).orElseThrow();
    assertThat(index.schema()).isEqualTo(table.schema());
    assertThat(cells(List.of(reader.readShare(index, index.schema(), 0, 1))))
        .isEqualTo(cells(List.of(table)));
    return cells(List.of(table));
  }

  /** The names, then each row of the shares, which must be numbered without a gap. */
  static List<String> cells(List<Table> shares) {
    List<String> rows = new ArrayList<>();
    rows.add(String.join("|", shares.getFirst().schema().names()));
    for (Table share : shares) {
      assertThat(share.schema()).isEqualTo(shares.getFirst().schema());
      for (Chunk chunk : share.chunks()) {
        assertThat(chunk.firstRow()).isEqualTo(rows.size() - 1);
        IntStream.range(0, chunk.rows()).forEach(row -> rows.add(row(chunk, row)));
      }
    }
    return rows;
  }

  private static String row(Chunk chunk, int row) {
    List<String> cells = new ArrayList<>();
    for (Column column : chunk.columns()) {
      cells.add(
          switch (column) {
            case Column.Numbers(float[] values) -> number(values[row]);
            case Column.Categories(int[] codes, List<String> names) ->
                codes[row] == Column.Categories.MISSING ? "-" : "'" + names.get(codes[row]) + "'";
          });
    }
    SparseRows sparse = chunk.sparse();
    if (sparse != null) {
      for (int entry = sparse.offsets()[row]; entry < sparse.offsets()[row + 1]; entry++) {
        cells.add(sparse.features()[entry] + ":" + number(sparse.values()[entry]));
      }
    }
    return String.join("|", cells);
  }

  private static String number(float value) {
    return Float.isNaN(value) ? "-" : Float.toString(value).replaceFirst("\\.0$", "");
  }

  static byte[] gzip(byte[] content) {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }

  /** Every rank's share, read through the index. */
  static List<Table> shares(DataReader reader, DataIndex index, Schema wanted, int ranks) {
    return IntStream.range(0, ranks)
        .mapToObj(rank -> reader.readShare(index, wanted, rank, ranks))
        .toList();
  }

  /** A file whose lines are separated by slashes with a space on each side. */
  static String lines(String text) {
    return text.replace(" / ", "\n") + "\n";
  }

  /** A few trees, deep enough to tell any two rows apart. */
  static Model train(DataReader data, String label) {
    var parameters = Parameters.of(Map.of("min_child_weight", 0));
    return train(data, TrainingSpec.builder(ColumnRoles.withLabel(label), parameters));
  }

  static Model train(DataReader data, TrainingSpec.Builder job) {
    TrainingSpec spec = job.rounds(3).build();
    Table rows = data.readShare(Collective.alone(), spec::schemaToRead);
    return new Trainer(spec).threads(1).train(rows).model();
  }
}
