package dev.boostyard.tabular;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** Writes Parquet with Apache's library. The same rows give the same bytes. */
final class ParquetRowWriter implements RowWriter {
  /** A row group is held in memory. */
  private static final long ROW_GROUP_BYTES = 32 << 20;

  private final ParquetWriter<Consumer<RowWriter.Cells>> parquet;

  ParquetRowWriter(List<OutputColumn> columns, OutputStream out) throws IOException {
    Builder builder =
        new Builder(new Stream(out), columns)
            .withConf(new PlainParquetConfiguration())
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .withDictionaryEncoding(false);
    for (OutputColumn column : columns) {
      if (column.type() == OutputColumn.Type.LABEL) {
        builder.withDictionaryEncoding(column.name(), true);
      }
    }
    parquet = builder.build();
  }

  @Override
  public void write(Consumer<RowWriter.Cells> row) throws IOException {
    parquet.write(row);
  }

  @Override
  public void finish() throws IOException {
    parquet.close();
  }

  private static Type typeOf(OutputColumn column) {
    return switch (column.type()) {
      case TEXT, LABEL ->
          Types.optional(BINARY).as(LogicalTypeAnnotation.stringType()).named(column.name());
      case FLOAT -> Types.required(FLOAT).named(column.name());
      case INTEGER -> Types.required(INT32).named(column.name());
    };
  }

  private static final class Builder
      extends ParquetWriter.Builder<Consumer<RowWriter.Cells>, Builder> {
    private final List<OutputColumn> columns;

    Builder(OutputFile file, List<OutputColumn> columns) {
      super(file);
      this.columns = columns;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    protected Records getWriteSupport(ParquetConfiguration unused) {
      return new Records(columns);
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract still.
    protected Records getWriteSupport(Configuration unused) {
      return new Records(columns);
    }
  }

  /** Hands each row's cells to the library. */
  private static final class Records extends WriteSupport<Consumer<RowWriter.Cells>>
      implements RowWriter.Cells {
    private final List<OutputColumn> columns;
    private int column;

    @SuppressWarnings("NullAway.Init") // The library sets it before any row.
    private RecordConsumer record;

    Records(List<OutputColumn> columns) {
      this.columns = columns;
    }

    @Override
    public WriteContext init(ParquetConfiguration unused) {
      List<Type> fields = columns.stream().map(ParquetRowWriter::typeOf).toList();
      return new WriteContext(new MessageType("predictions", fields), Map.of());
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract still.
    public WriteContext init(Configuration unused) {
      return init(new PlainParquetConfiguration());
    }

    @Override
    public void prepareForWrite(RecordConsumer consumer) {
      record = consumer;
    }

    @Override
    public void write(Consumer<RowWriter.Cells> row) {
      column = 0;
      record.startMessage();
      row.accept(this);
      record.endMessage();
    }

    @Override
    public void add(String text) {
      if (text.isEmpty()) {
        column++;
        return;
      }
      startCell().addBinary(Binary.fromString(text));
      endCell();
    }

    @Override
    public void add(float number) {
      startCell().addFloat(number);
      endCell();
    }

    @Override
    public void add(int integer) {
      startCell().addInteger(integer);
      endCell();
    }

    private RecordConsumer startCell() {
      record.startField(columns.get(column).name(), column);
      return record;
    }

    private void endCell() {
      record.endField(columns.get(column).name(), column);
      column++;
    }
  }

  /** A stream as the library's file. Closing only flushes it. */
  private static final class Stream extends PositionOutputStream implements OutputFile {
    private final OutputStream out;
    private long position;

    Stream(OutputStream out) {
      this.out = new BufferedOutputStream(out, 1 << 16);
    }

    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int oneByte) throws IOException {
      out.write(oneByte);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      out.flush();
    }
  }
}
