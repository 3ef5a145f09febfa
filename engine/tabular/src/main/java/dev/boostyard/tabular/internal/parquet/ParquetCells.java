package dev.boostyard.tabular.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.tabular.internal.blocks.ColumnParser;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.DateScanner;
import dev.boostyard.tabular.internal.cells.Durations;
import dev.boostyard.tabular.internal.io.Limits;
import dev.boostyard.tabular.internal.io.MalformedLine;
import dev.boostyard.tabular.internal.layout.SourceColumn;
import dev.boostyard.tabular.internal.layout.SourceColumn.Storage;
import dev.hardwood.internal.reader.Page;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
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
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A page of one Parquet column, as the numbers and the text that a CSV file of it would hold.
 *
 * @param numbers null for a column of text
 */
record ParquetCells(
    String name,
    IntPredicate isNull,
    CellKind kind,
    @Nullable Numbers numbers,
    IntFunction<String> text) {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final int ROWS_AT_ONCE = 1024;
  private static final ThreadLocal<double[]> BUFFER =
      ThreadLocal.withInitial(() -> new double[ROWS_AT_ONCE]);

  /** Copies some rows' numbers to the start of an array, with NaN for null. */
  interface Numbers {
    void copy(int from, int count, double[] into);
  }

  /** Numbers that are all 0 or 1. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Flags(byte[] byRow) implements Numbers {
    @Override
    public void copy(int from, int count, double[] into) {
      for (int i = 0; i < count; i++) {
        into[i] = byRow[from + i];
      }
    }
  }

  private record Source(ColumnSchema schema, Page page) {}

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

  /** Of a page that {@link FlagDecoder} has read. */
  static ParquetCells ofFlags(ColumnSchema schema, byte[] flags) {
    boolean isBoolean = schema.type() == PhysicalType.BOOLEAN;
    return new ParquetCells(
        schema.name(),
        _ -> false,
        isBoolean ? CellKind.BOOLEAN : CellKind.PLAIN,
        new Flags(flags),
        row -> isBoolean ? String.valueOf(flags[row] == 1) : String.valueOf(flags[row]));
  }

  /** The unit is null unless the column holds durations. */
  static ParquetCells of(ColumnSchema schema, Page page, @Nullable ChronoUnit unit) {
    var column = new Source(schema, page);
    return switch (page) {
      case Page.BooleanPage flags ->
          of(
              column,
              CellKind.BOOLEAN,
              row -> flags.get(row) ? 1 : 0,
              row -> String.valueOf(flags.get(row)));
      case Page.IntPage ints -> {
        long mask = isUnsigned(schema) ? 0xffff_ffffL : -1;
        yield integers(column, row -> ints.get(row) & mask);
      }
      case Page.LongPage longs ->
          unit == null
              ? integers(column, longs::get)
              : durations(column, row -> Duration.of(longs.get(row), unit));
      case Page.FloatPage floats -> plain(column, row -> whole(Float.toString(floats.get(row))));
      case Page.DoublePage doubles ->
          plain(column, row -> whole(Double.toString(doubles.get(row))));
      case Page.ByteArrayPage arrays -> binaries(column, arrays::get);
    };
  }

  private static ParquetCells of(
      Source column,
      CellKind kind,
      @Nullable IntToDoubleFunction number,
      IntFunction<String> text) {
    Page page = column.page;
    Numbers numbers =
        number == null
            ? null
            : (from, count, into) -> {
              for (int i = 0; i < count; i++) {
                into[i] = page.isNull(from + i) ? Double.NaN : number.applyAsDouble(from + i);
              }
            };
    return new ParquetCells(column.schema.name(), page::isNull, kind, numbers, text);
  }

  /** For a page whose values are the numbers themselves. */
  private static ParquetCells plain(Source column, IntFunction<String> text) {
    var numbers = new PlainNumbers(column.page, isUnsigned(column.schema));
    return new ParquetCells(
        column.schema.name(), column.page::isNull, CellKind.PLAIN, numbers, text);
  }

  private static boolean isUnsigned(ColumnSchema schema) {
    return schema.logicalType() instanceof LogicalType.IntType type && !type.isSigned();
  }

  private static ParquetCells integers(Source column, IntToLongFunction values) {
    return switch (column.schema.logicalType()) {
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
          isUnsigned(column.schema) && column.page instanceof Page.LongPage
              ? decimals(
                  column, row -> new BigDecimal(Long.toUnsignedString(values.applyAsLong(row))))
              : plain(column, row -> Long.toString(values.applyAsLong(row)));
    };
  }

  private static ParquetCells binaries(Source column, IntFunction<byte[]> values) {
    if (column.schema.type() == PhysicalType.INT96) {
      return instants(column, row -> sparkInstant(littleEndian(values.apply(row))));
    }
    return switch (column.schema.logicalType()) {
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

  private static ParquetCells decimals(Source column, IntFunction<BigDecimal> values) {
    return of(
        column,
        CellKind.PLAIN,
        row -> values.apply(row).doubleValue(),
        row -> values.apply(row).toPlainString());
  }

  private static ParquetCells instants(Source column, IntFunction<Instant> values) {
    return of(
        column,
        CellKind.DATE,
        row -> DateScanner.days(values.apply(row)),
        row -> values.apply(row).toString());
  }

  private static ParquetCells durations(Source column, IntFunction<Duration> values) {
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

  /** Adds rows {@code from} to {@code to - 1}, of which the first is on this line of its batch. */
  void addTo(ColumnParser parser, int from, int to, long firstLine) {
    if (numbers != null && !parser.needsText()) {
      double[] values = BUFFER.get();
      for (int row = from, count; row < to; row += count) {
        if (numbers instanceof Flags(byte[] flags) && parser.takesFlags(kind)) {
          parser.addFlags(flags, row, to, kind);
          return;
        }
        int first = row;
        // After a column's first flag, which is kept as an example, the parser may take the rest.
        count = numbers instanceof Flags && row == from ? 1 : Math.min(ROWS_AT_ONCE, to - row);
        numbers.copy(row, count, values);
        parser.addNumbers(values, count, kind, i -> text.apply(first + i), firstLine + row - from);
      }
      return;
    }
    for (int row = from; row < to; row++) {
      long line = firstLine + row - from;
      String cell = isNull.test(row) ? "" : text.apply(row);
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
