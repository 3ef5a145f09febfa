package dev.boostyard.tabular.internal.parquet;

import dev.hardwood.internal.compression.Decompressor;
import dev.hardwood.internal.metadata.DataPageHeader;
import dev.hardwood.internal.metadata.DataPageHeaderV2;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a page of 0 and 1 straight to bytes, as one-hot tables hold little else. Hardwood would
 * make three arrays of ints of it. Any other page, or one with a null, is left to Hardwood.
 */
final class FlagDecoder {
  private static final byte[] AS_THEY_ARE = {0, 1};

  /** By a byte's value: its bits, one in each byte. */
  private static final long[] SPREAD = new long[256];

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  static {
    for (int bits = 1; bits < SPREAD.length; bits++) {
      SPREAD[bits] = SPREAD[bits >>> 1] << Byte.SIZE | (bits & 1);
    }
  }

  private final ColumnSchema schema;
  private final Decompressor decompressor;

  FlagDecoder(ColumnSchema schema, Decompressor decompressor) {
    this.schema = schema;
    this.decompressor = decompressor;
  }

  /** Takes what follows a data page's header. The array may have more than the page's rows. */
  byte @Nullable [] decode(PageHeader header, ByteBuffer body, @Nullable Dictionary dictionary)
      throws IOException {
    DataPageHeader first = header.dataPageHeader();
    DataPageHeaderV2 second = header.dataPageHeaderV2();
    boolean isFirst = header.type() == PageHeader.PageType.DATA_PAGE;
    Encoding encoding = isFirst ? first.encoding() : second.encoding();
    byte[] meanings = meanings(encoding, dictionary);
    if (meanings == null || !isIntact(header, body)) {
      return null;
    }
    int rows = isFirst ? first.numValues() : second.numValues();
    byte[] flags = new byte[Math.addExact(rows, Long.BYTES)];
    ByteBuffer values =
        isFirst
            ? valuesOf(first, decompress(body, header.uncompressedPageSize()), flags)
            : valuesOf(second, body, header.uncompressedPageSize(), flags);
    if (values == null) {
      return null;
    }
    boolean isWhole =
        switch (encoding) {
          case PLAIN -> unpackAll(values, rows, flags);
          case RLE -> expand(takeSized(values), meanings, rows, flags);
          default -> values.get() == 1 && expand(values, meanings, rows, flags);
        };
    return isWhole ? flags : null;
  }

  /** The flags that the bits 0 and 1 stand for, if the page holds one bit for each row. */
  private byte @Nullable [] meanings(Encoding encoding, @Nullable Dictionary dictionary) {
    if (schema.type() == PhysicalType.BOOLEAN) {
      return encoding == Encoding.PLAIN || encoding == Encoding.RLE ? AS_THEY_ARE : null;
    }
    boolean isIndexed =
        encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    boolean isPlain =
        schema.logicalType() == null || schema.logicalType() instanceof LogicalType.IntType;
    if (!isIndexed || !isPlain || dictionary == null || dictionary.size() != 2) {
      return null;
    }
    double zero = entry(dictionary, 0);
    double one = entry(dictionary, 1);
    // Unlike ==, this tells -0 from 0.
    boolean areFlags = Double.compare(Math.min(zero, one), 0) == 0 && Math.max(zero, one) == 1;
    return areFlags ? new byte[] {(byte) zero, (byte) one} : null;
  }

  private static double entry(Dictionary dictionary, int index) {
    if (dictionary instanceof Dictionary.IntDictionary(int[] values)) {
      return values[index];
    } else if (dictionary instanceof Dictionary.LongDictionary(long[] values)) {
      return (double) values[index];
    } else if (dictionary instanceof Dictionary.FloatDictionary(float[] values)) {
      return values[index];
    }
    return dictionary instanceof Dictionary.DoubleDictionary(double[] values)
        ? values[index]
        : Double.NaN;
  }

  private static boolean isIntact(PageHeader header, ByteBuffer body) {
    if (header.crc() == null) {
      return true;
    }
    var crc = new CRC32();
    crc.update(body.duplicate());
    return (int) crc.getValue() == header.crc();
  }

  /** The first version of a page is compressed whole. Null if a row has no value. */
  private @Nullable ByteBuffer valuesOf(DataPageHeader header, ByteBuffer page, byte[] scratch)
      throws IOException {
    boolean hasNoNull =
        schema.maxDefinitionLevel() == 0
            || (header.definitionLevelEncoding() == Encoding.RLE
                && areAllPresent(takeSized(page), header.numValues(), scratch));
    return hasNoNull ? page : null;
  }

  /** The second compresses only its values. */
  private @Nullable ByteBuffer valuesOf(
      DataPageHeaderV2 header, ByteBuffer body, int pageBytes, byte[] scratch) throws IOException {
    int start = header.repetitionLevelsByteLength() + header.definitionLevelsByteLength();
    ByteBuffer levels =
        body.slice(header.repetitionLevelsByteLength(), header.definitionLevelsByteLength());
    if (schema.maxDefinitionLevel() > 0
        && !areAllPresent(inArray(levels), header.numValues(), scratch)) {
      return null;
    }
    ByteBuffer values = body.slice(start, body.limit() - start);
    return header.isCompressed() ? decompress(values, pageBytes - start) : inArray(values);
  }

  /** Definition levels are a bit for each row, which is 1 if it has a value. */
  private static boolean areAllPresent(ByteBuffer levels, int rows, byte[] scratch)
      throws IOException {
    return rows > 0
        && expand(levels, AS_THEY_ARE, rows, scratch)
        && scratch[0] == 1
        && Arrays.equals(scratch, 0, rows - 1, scratch, 1, rows);
  }

  private static ByteBuffer inArray(ByteBuffer bytes) {
    return ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
  }

  private ByteBuffer decompress(ByteBuffer bytes, int size) throws IOException {
    return ByteBuffer.wrap(decompressor.decompress(bytes, size), 0, size);
  }

  /** Takes bytes that follow their count. */
  private static ByteBuffer takeSized(ByteBuffer from) {
    int size = from.order(ByteOrder.LITTLE_ENDIAN).getInt();
    ByteBuffer taken = from.duplicate().limit(from.position() + size);
    from.position(taken.limit());
    return taken;
  }

  private static boolean unpackAll(ByteBuffer bits, int rows, byte[] into) {
    int bytes = Math.ceilDiv(rows, Byte.SIZE);
    if (bytes > bits.remaining()) {
      return false;
    }
    unpack(bits.array(), bits.arrayOffset() + bits.position(), bytes, 0, into, 0);
    return true;
  }

  /**
   * Reads Parquet's hybrid of runs: each is a count, and then one bit to repeat or that many bytes
   * of bits. Returns false if there is more than the rows need.
   */
  private static boolean expand(ByteBuffer runs, byte[] meanings, int rows, byte[] into)
      throws IOException {
    byte[] bytes = runs.array();
    int at = runs.arrayOffset() + runs.position();
    int end = at + runs.remaining();
    boolean isExact = true;
    for (int row = 0; row < rows; ) {
      int head = 0;
      for (int shift = 0; at < end && (shift == 0 || bytes[at - 1] < 0); shift += 7) {
        head |= (bytes[at++] & 0x7f) << shift;
      }
      boolean repeats = (head & 1) == 0;
      int count = Math.min(head >>> 1, repeats ? rows - row : Math.ceilDiv(rows - row, Byte.SIZE));
      isExact &= count == head >>> 1;
      if ((repeats ? 1 : count) > end - at) { // Hardwood would read on, past the page.
        throw new IOException("a page ends before its last row");
      }
      if (repeats) {
        Arrays.fill(into, row, row + count, meanings[bytes[at++]]);
        row += count;
      } else {
        unpack(bytes, at, count, -meanings[0], into, row);
        at += count;
        row += Byte.SIZE * count;
      }
    }
    return isExact && at == end;
  }

  private static void unpack(byte[] bits, int from, int count, int flip, byte[] into, int row) {
    for (int i = 0; i < count; i++) {
      WORD.set(into, row + Byte.SIZE * i, SPREAD[(bits[from + i] ^ flip) & 0xff]);
    }
  }
}
