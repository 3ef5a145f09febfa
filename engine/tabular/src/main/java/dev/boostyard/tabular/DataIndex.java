package dev.boostyard.tabular;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** What a scan found: a dataset's description, and where a node finds its rows. */
public final class DataIndex {
  private static final int MAGIC = 0x42594958; // BYIX
  private static final int VERSION = 1;

  final Layout layout;
  final List<Reading> readings;
  final List<Block> blocks;
  private final int sparseWidth;
  private final long sparseEntries;
  private final List<ColumnProfile> columns;
  private final List<String> notes;

  private DataIndex(
      Layout layout,
      List<Reading> readings,
      List<Block> blocks,
      int sparseWidth,
      long sparseEntries,
      List<ColumnProfile> columns,
      List<String> notes) {
    this.layout = layout;
    this.readings = readings;
    this.blocks = blocks;
    this.sparseWidth = sparseWidth;
    this.sparseEntries = sparseEntries;
    this.columns = columns;
    this.notes = notes;
  }

  static DataIndex of(Survey survey, List<Block> blocks) {
    List<Field> fields = survey.schema().fields();
    List<ColumnProfile> columns =
        IntStream.range(0, fields.size())
            .mapToObj(
                i ->
                    ColumnProfile.of(
                        fields.get(i), survey.tally().columns.get(i), survey.readings().get(i)))
            .toList();
    return new DataIndex(
        survey.layout(),
        survey.readings(),
        List.copyOf(blocks),
        survey.tally().sparseWidth,
        survey.tally().sparseEntries,
        columns,
        survey.notes());
  }

  /** Reads what {@link #toBytes} wrote, in this release or an earlier one. */
  public static DataIndex fromBytes(byte[] bytes) {
    return Wire.decode(bytes, DataIndex::read);
  }

  public byte[] toBytes() {
    return Wire.encode(this, DataIndex::write);
  }

  /** One of {@code csv}, {@code libsvm} and {@code parquet}. */
  public String format() {
    return layout.format().label();
  }

  public long rows() {
    return blocks.stream().mapToLong(Block::rows).sum();
  }

  /** How many entries the rows of LIBSVM data have; otherwise 0. */
  public long sparseEntries() {
    return sparseEntries;
  }

  /** The columns, each with the type that all its cells show. */
  public Schema schema() {
    return layout.schema(readings, sparseWidth);
  }

  /** The description of each column of the schema. */
  public List<ColumnProfile> columns() {
    return columns;
  }

  /** What the user should know about how the data was read. */
  public List<String> notes() {
    return notes;
  }

  /**
   * Checks that the data can be read as wanted, without reading it.
   *
   * @throws InvalidInputException naming the first column or cell that cannot
   */
  public void check(Schema wanted) {
    layout.check(wanted, readings);
  }

  private void write(DataOutputStream out) throws IOException {
    out.writeInt(MAGIC);
    out.writeInt(VERSION);
    layout.write(out);
    Wire.writeList(readings, Reading::write, out);
    Wire.writeList(blocks, Block::write, out);
    out.writeInt(sparseWidth);
    out.writeLong(sparseEntries);
    Wire.writeList(columns, ColumnProfile::write, out);
    Wire.writeList(notes, Wire::writeText, out);
  }

  private static DataIndex read(DataInputStream in) throws IOException {
    if (in.readInt() != MAGIC) {
      throw new IllegalArgumentException("these bytes are not a dataset's index");
    }
    int version = in.readInt();
    if (version != VERSION) {
      throw new IllegalArgumentException(
          "the dataset's index has version %d, but this release reads %d; upgrade it"
              .formatted(version, VERSION));
    }
    return new DataIndex(
        Layout.read(in),
        Wire.readList(in, Reading::read),
        Wire.readList(in, Block::read),
        in.readInt(),
        in.readLong(),
        Wire.readList(in, ColumnProfile::read),
        Wire.readList(in, Wire::readText));
  }
}
