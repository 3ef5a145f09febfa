package dev.boostyard.tabular.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.tabular.internal.blocks.ColumnParser;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.DateScanner;
import dev.boostyard.tabular.internal.cells.Durations;
import dev.boostyard.tabular.internal.io.Limits;
import dev.boostyard.tabular.internal.io.MalformedLine;
import dev.boostyard.tabular.internal.io.RowRange;
import dev.boostyard.tabular.internal.layout.SourceColumn;
import dev.boostyard.tabular.internal.layout.SourceColumn.Storage;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.Validity;
import dev.hardwood.schema.ColumnSchema;
import dev.hardwood.schema.SchemaNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A batch of one Parquet column, as the numbers and the text that a CSV file of it would hold.
 *
 * @param number null for a column of text
 */
record ParquetCells(
    String name,
    Validity validity,
    CellKind kind,
    @Nullable IntToDoubleFunction number,
    IntFunction<String> text) {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  /** What the footer says of a field. */
  static SourceColumn declare(String file, SchemaNode field, ParquetMetadata metadata) {
    String name = Cells.clean(field.name());
    if (!(field instanceof SchemaNode.PrimitiveNode leaf)
        || leaf.repetitionType() == RepetitionType.REPEATED) {
      return refused(file, name, "is nested; flatten it or ignore it");
    }
    boolean isIndex = metadata.indexColumns().contains(field.name());
    boolean isBinary =
        leaf.type() == PhysicalType.BYTE_ARRAY || leaf.type() == PhysicalType.FIXED_LEN_BYTE_ARRAY;
    Storage text =
        metadata.categoricals().contains(field.name()) ? Storage.CATEGORIES : Storage.TEXT;
    return switch (leaf.logicalType()) {
      case LogicalType.DecimalType _, LogicalType.Float16Type _ ->
          new SourceColumn(name, Storage.UNTYPED, isIndex, null);
      case LogicalType.IntervalType _,
          LogicalType.BsonType _,
          LogicalType.GeometryType _,
          LogicalType.GeographyType _ ->
          refused(file, name, "holds neither numbers nor text; convert it or ignore it");
      case null, default ->
          new SourceColumn(name, isBinary ? text : Storage.UNTYPED, isIndex, null);
    };
  }

  private static SourceColumn refused(String file, String name, String reason) {
    return new SourceColumn(
        name,
        Storage.CATEGORIES,
        false,
        "%s: column %s %s".formatted(file, Cells.quote(name), reason));
  }

  /**
   * Takes the reader's current batch, whose arrays it does not reuse.
   *
   * @param unit null unless the column holds durations
   */
  static ParquetCells of(ColumnReader column, @Nullable ChronoUnit unit) {
    ColumnSchema schema = column.getColumnSchema();
    return switch (schema.type()) {
      case BOOLEAN -> {
        boolean[] values = column.getBooleans();
        yield of(
            column,
            CellKind.BOOLEAN,
            row -> values[row] ? 1 : 0,
            row -> String.valueOf(values[row]));
      }
      case INT32 -> {
        int[] values = column.getInts();
        boolean unsigned = isUnsigned(schema);
        yield integers(column, row -> unsigned ? Integer.toUnsignedLong(values[row]) : values[row]);
      }
      case INT64 -> {
        long[] values = column.getLongs();
        yield unit == null
            ? integers(column, row -> values[row])
            : durations(column, row -> Duration.of(values[row], unit));
      }
      case FLOAT -> {
        float[] values = column.getFloats();
        yield of(
            column, CellKind.PLAIN, row -> values[row], row -> whole(Float.toString(values[row])));
      }
      case DOUBLE -> {
        double[] values = column.getDoubles();
        yield of(
            column, CellKind.PLAIN, row -> values[row], row -> whole(Double.toString(values[row])));
      }
      case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> {
        byte[] bytes = column.getBinaryValues();
        int[] offsets = column.getBinaryOffsets();
        yield binaries(column, row -> Arrays.copyOfRange(bytes, offsets[row], offsets[row + 1]));
      }
    };
  }

  private static ParquetCells of(
      ColumnReader column,
      CellKind kind,
      @Nullable IntToDoubleFunction number,
      IntFunction<String> text) {
    return new ParquetCells(
        column.getColumnSchema().name(), column.getLeafValidity(), kind, number, text);
  }

  private static boolean isUnsigned(ColumnSchema schema) {
    return schema.logicalType() instanceof LogicalType.IntType type && !type.isSigned();
  }

  private static ParquetCells integers(ColumnReader column, IntToLongFunction values) {
    return switch (column.getColumnSchema().logicalType()) {
      case LogicalType.DecimalType type ->
          decimals(column, row -> BigDecimal.valueOf(values.applyAsLong(row), type.scale()));
      case LogicalType.DateType _ ->
          of(
              column,
              CellKind.DATE,
              row -> (double) values.applyAsLong(row),
              row -> LocalDate.ofEpochDay(values.applyAsLong(row)).toString());
      case LogicalType.TimestampType type ->
          instants(column, row -> instant(values.applyAsLong(row), type.unit()));
      case LogicalType.TimeType type ->
          of(
              column,
              CellKind.TIME,
              row -> DateScanner.days(instant(values.applyAsLong(row), type.unit())),
              row ->
                  LocalTime.ofInstant(instant(values.applyAsLong(row), type.unit()), ZoneOffset.UTC)
                      .toString());
      case null, default ->
          isUnsigned(column.getColumnSchema())
              ? decimals(
                  column, row -> new BigDecimal(Long.toUnsignedString(values.applyAsLong(row))))
              : of(
                  column,
                  CellKind.PLAIN,
                  row -> (double) values.applyAsLong(row),
                  row -> Long.toString(values.applyAsLong(row)));
    };
  }

  private static ParquetCells binaries(ColumnReader column, IntFunction<byte[]> values) {
    if (column.getColumnSchema().type() == PhysicalType.INT96) {
      return instants(column, row -> sparkInstant(littleEndian(values.apply(row))));
    }
    return switch (column.getColumnSchema().logicalType()) {
      case LogicalType.DecimalType type ->
          decimals(column, row -> new BigDecimal(new BigInteger(values.apply(row)), type.scale()));
      case LogicalType.Float16Type _ -> {
        IntToDoubleFunction half =
            row -> Float.float16ToFloat(littleEndian(values.apply(row)).getShort());
        yield of(
            column,
            CellKind.PLAIN,
            half,
            row -> whole(Float.toString((float) half.applyAsDouble(row))));
      }
      case LogicalType.UuidType _ ->
          of(column, CellKind.TEXT, null, row -> uuid(ByteBuffer.wrap(values.apply(row))));
      case LogicalType.StringType _, LogicalType.EnumType _, LogicalType.JsonType _ ->
          of(column, CellKind.TEXT, null, row -> new String(values.apply(row), UTF_8));
      case null, default ->
          of(column, CellKind.TEXT, null, row -> HexFormat.of().formatHex(values.apply(row)));
    };
  }

  private static ParquetCells decimals(ColumnReader column, IntFunction<BigDecimal> values) {
    return of(
        column,
        CellKind.PLAIN,
        row -> values.apply(row).doubleValue(),
        row -> values.apply(row).toPlainString());
  }

  private static ParquetCells instants(ColumnReader column, IntFunction<Instant> values) {
    return of(
        column,
        CellKind.DATE,
        row -> DateScanner.days(values.apply(row)),
        row -> values.apply(row).toString());
  }

  private static ParquetCells durations(ColumnReader column, IntFunction<Duration> values) {
    return of(
        column,
        CellKind.DURATION,
        row -> Durations.days(values.apply(row)),
        row -> values.apply(row).toString());
  }

  private static Instant instant(long value, LogicalType.TimeUnit unit) {
    return Instant.EPOCH.plus(
        value,
        switch (unit) {
          case MILLIS -> ChronoUnit.MILLIS;
          case MICROS -> ChronoUnit.MICROS;
          case NANOS -> ChronoUnit.NANOS;
        });
  }

  /** INT96: the nanoseconds of the day, then its Julian number. */
  private static Instant sparkInstant(ByteBuffer bytes) {
    return Instant.ofEpochSecond(86_400 * (bytes.getInt(8) - JULIAN_DAY_OF_1970), bytes.getLong(0));
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static String uuid(ByteBuffer bytes) {
    return new UUID(bytes.getLong(0), bytes.getLong(8)).toString();
  }

  /** pandas turns integers into floats when one is missing; as categories they stay integers. */
  private static String whole(String number) {
    return number.contains("N") || number.contains("I")
        ? number
        : new BigDecimal(number).stripTrailingZeros().toPlainString();
  }

  void addTo(ColumnParser parser, RowRange window) {
    if (number != null && !parser.needsText()) {
      IntToDoubleFunction present = number;
      parser.addNumbers(
          validity.hasNulls()
              ? row -> validity.isNull(row) ? Double.NaN : present.applyAsDouble(row)
              : present,
          text,
          (int) window.from(),
          (int) window.to(),
          kind);
      return;
    }
    for (int row = (int) window.from(); row < window.to(); row++) {
      long line = row - window.from() + 1;
      String cell = validity.isNull(row) ? "" : text.apply(row);
      if (cell.length() > Limits.FIELD_CHARACTERS) {
        throw new MalformedLine(
            line,
            "column %s has text past the limit of %d characters"
                .formatted(Cells.quote(name), Limits.FIELD_CHARACTERS));
      }
      parser.add(cell, line);
    }
  }
}
