package dev.boostyard.engine.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.boostyard.engine.internal.support.Disk;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Column} whose cells a {@link ColumnStore} may move to disk. Numbers that are all
 * <i>small</i>, which is whole and from 0 to 254, or missing, take a byte each.
 */
public final class StoredColumn {
  /** The unsigned byte of a missing number. */
  public static final int MISSING = 255;

  /** What {@link #toSmall} gives for a number that is not small. */
  public static final int NOT_SMALL = -1;

  private static final float[] SMALL_NUMBERS = new float[MISSING + 1];

  static {
    for (int small = 0; small <= MISSING; small++) {
      SMALL_NUMBERS[small] = small == MISSING ? Float.NaN : small;
    }
  }

  /** What {@link #ones} gives unless all numbers are 0 or 1. */
  public static final int NOT_FLAGS = -1;

  private static final int UNKNOWN = -1;
  private static final long LOW_BITS = 0x0101_0101_0101_0101L;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final int size;
  private final boolean isSmall;

  /** Null for numbers. */
  private final @Nullable List<String> names;

  /**
   * An array of floats, bytes or codes, or a region of the disk. A wide table has millions of
   * columns of chunks, so they hold no other object.
   */
  private volatile Object cells;

  /** Spares those who ask for the column again for each row. */
  private volatile @Nullable WeakReference<Column> loaded;

  // Written after the two that follow it.
  private volatile int present = UNKNOWN;
  private boolean hasInfinity;
  private int ones = NOT_FLAGS;

  private StoredColumn(Object cells, int size, boolean isSmall, @Nullable List<String> names) {
    this.cells = cells;
    this.size = size;
    this.isSmall = isSmall;
    this.names = names;
  }

  /** Shares the column's array. */
  public static StoredColumn of(Column column) {
    return switch (column) {
      case Column.Numbers(float[] values) -> new StoredColumn(values, values.length, false, null);
      case Column.Categories(int[] codes, List<String> names) ->
          new StoredColumn(codes, codes.length, false, names);
    };
  }

  /** Shares the array, whose bytes {@link #toSmall} gave. */
  public static StoredColumn ofSmall(byte[] numbers) {
    return new StoredColumn(numbers, numbers.length, true, null);
  }

  /** Shares the array, which holds so many ones and else zeros. */
  public static StoredColumn ofFlags(byte[] flags, int ones) {
    StoredColumn column = ofSmall(flags);
    column.ones = ones;
    column.present = flags.length;
    return column;
  }

  /** The same column, in bytes if all its numbers are small. */
  StoredColumn compact() {
    if (!(cells instanceof float[] values)
        || (values.length > 0 && toSmall(values[0]) == NOT_SMALL)) {
      return this;
    }
    byte[] bytes = new byte[values.length];
    for (int row = 0; row < values.length; row++) {
      int small = toSmall(values[row]);
      if (small == NOT_SMALL) {
        return this;
      }
      bytes[row] = (byte) small;
    }
    return ofSmall(bytes);
  }

  /** A number's unsigned byte, or {@link #NOT_SMALL}. Training takes -0 for 0, and so does this. */
  public static int toSmall(float number) {
    int whole = (int) number;
    if (whole == number && whole >= 0 && whole < MISSING) {
      return whole;
    }
    return Float.isNaN(number) ? MISSING : NOT_SMALL;
  }

  /** The number that an unsigned byte stands for. */
  public static float fromSmall(int small) {
    return SMALL_NUMBERS[small];
  }

  public int size() {
    return size;
  }

  public ColumnType type() {
    return names == null ? ColumnType.NUMERIC : ColumnType.CATEGORICAL;
  }

  public boolean isSmall() {
    return isSmall;
  }

  public Column load() {
    if (cells instanceof float[] numbers) {
      return new Column.Numbers(numbers);
    }
    WeakReference<Column> last = loaded;
    Column column = last == null ? null : last.get();
    if (column == null) {
      column =
          names == null ? new Column.Numbers(numbers()) : new Column.Categories(codes(), names);
      loaded = new WeakReference<>(column);
    }
    return column;
  }

  private int[] codes() {
    return cells instanceof int[] codes ? codes : bytes().toArray(JAVA_INT);
  }

  /** All numbers. The array may be shared. */
  public float[] numbers() {
    return cells instanceof float[] numbers ? numbers : numbers(0, size);
  }

  /** A copy of the numbers of rows {@code from} to {@code to - 1}. */
  public float[] numbers(int from, int to) {
    float[] numbers = new float[to - from];
    if (isSmall) {
      byte[] bytes = new byte[numbers.length];
      copySmall(from, to, bytes, 0);
      for (int i = 0; i < bytes.length; i++) {
        numbers[i] = SMALL_NUMBERS[bytes[i] & 0xff];
      }
    } else {
      MemorySegment.copy(bytes(), JAVA_FLOAT, (long) from * Float.BYTES, numbers, 0, to - from);
    }
    return numbers;
  }

  /** All numbers, if that takes no copy; else null. */
  public float @Nullable [] numbersInHeap() {
    return cells instanceof float[] numbers ? numbers : null;
  }

  /** The bytes of small numbers. The array may be shared. */
  public byte[] small() {
    return cells instanceof byte[] small ? small : bytes().toArray(JAVA_BYTE);
  }

  /** Copies the bytes of small numbers, from row {@code from} to {@code to - 1}. */
  public void copySmall(int from, int to, byte[] into, int at) {
    if (cells instanceof byte[] small) {
      System.arraycopy(small, from, into, at, to - from);
    } else {
      MemorySegment.copy(bytes(), JAVA_BYTE, from, into, at, to - from);
    }
  }

  /** A copy of these rows of small numbers, in this order. */
  StoredColumn selectSmall(int[] rows) {
    byte[] all = small();
    byte[] selected = new byte[rows.length];
    for (int i = 0; i < rows.length; i++) {
      selected[i] = all[rows[i]];
    }
    return ofSmall(selected);
  }

  private MemorySegment bytes() {
    return switch (cells) {
      case float[] numbers -> MemorySegment.ofArray(numbers);
      case byte[] small -> MemorySegment.ofArray(small);
      case int[] codes -> MemorySegment.ofArray(codes);
      case Object region -> ((Disk.Region) region).bytes();
    };
  }

  /** How many numbers are not missing. */
  public int present() {
    summarise();
    return present;
  }

  public boolean hasInfinity() {
    summarise();
    return hasInfinity;
  }

  /** How many numbers are 1, if they are small and the others are 0; else {@link #NOT_FLAGS}. */
  public int ones() {
    summarise();
    return ones;
  }

  private void summarise() {
    if (present != UNKNOWN || names != null) {
      return;
    }
    if (isSmall) {
      byte[] small = small();
      ones = countOnes(small);
      present = ones == NOT_FLAGS ? size - countMissing(small) : size;
    } else {
      present = size - countMissing(numbers());
    }
  }

  /** Eight cells at a time, as one-hot columns are many. */
  private static int countOnes(byte[] bytes) {
    long anyBits = 0;
    int ones = 0;
    int row = 0;
    for (; row <= bytes.length - Long.BYTES && (anyBits & ~LOW_BITS) == 0; row += Long.BYTES) {
      long word = (long) WORD.get(bytes, row);
      anyBits |= word;
      ones += Long.bitCount(word);
    }
    for (; row < bytes.length && (anyBits & ~LOW_BITS) == 0; row++) {
      anyBits |= bytes[row] & 0xff;
      ones += bytes[row];
    }
    return (anyBits & ~LOW_BITS) == 0 ? ones : NOT_FLAGS;
  }

  // These two loops have no branch, so that they suit SIMD.

  private static int countMissing(byte[] bytes) {
    int missing = 0;
    for (byte small : bytes) {
      missing += ((small & 0xff) + 1) >>> Byte.SIZE;
    }
    return missing;
  }

  private int countMissing(float[] numbers) {
    int infinity = Float.floatToRawIntBits(Float.POSITIVE_INFINITY);
    int missing = 0;
    int finite = 0;
    for (float number : numbers) {
      int magnitude = Float.floatToRawIntBits(number) & Integer.MAX_VALUE;
      missing += (infinity - magnitude) >>> 31;
      finite += (magnitude - infinity) >>> 31;
    }
    hasInfinity = missing + finite < numbers.length;
    return missing;
  }

  long heapBytes() {
    return cells instanceof Disk.Region ? 0 : (long) size * (isSmall ? Byte.BYTES : Float.BYTES);
  }

  void moveTo(Disk disk) {
    if (!(cells instanceof Disk.Region)) {
      summarise(); // It would cost a pass over the disk later.
      cells = disk.save(bytes());
    }
  }

  void release() {
    if (cells instanceof Disk.Region region) {
      region.release();
    }
  }
}
