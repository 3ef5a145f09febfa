package dev.boostyard.federated;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.boostyard.federated.Operation.Allreduce;
import dev.boostyard.federated.wire.DataType;
import dev.boostyard.federated.wire.ReduceOperation;
import java.nio.ByteBuffer;
import java.util.List;

/** Allreduce's arithmetic. It goes in rank order, so that floating-point sums repeat. */
final class Reducer {
  private Reducer() {}

  static boolean isDefined(Allreduce reduce, int bytes) {
    int width = widthOf(reduce.type());
    boolean takesType =
        switch (reduce.reduction()) {
          case MAX, MIN, SUM -> true;
          case BITWISE_AND, BITWISE_OR, BITWISE_XOR -> !isFloating(reduce.type());
          case UNRECOGNIZED -> false;
        };
    return takesType && width > 0 && bytes % width == 0;
  }

  static ByteString of(Allreduce reduce, List<ByteString> buffers) {
    ByteBuffer total = ByteBuffer.wrap(buffers.getFirst().toByteArray()).order(LITTLE_ENDIAN);
    for (ByteString buffer : buffers.subList(1, buffers.size())) {
      add(reduce, total, buffer.asReadOnlyByteBuffer().slice().order(LITTLE_ENDIAN));
    }
    return UnsafeByteOperations.unsafeWrap(total);
  }

  private static void add(Allreduce reduce, ByteBuffer total, ByteBuffer next) {
    DataType type = reduce.type();
    ReduceOperation how = reduce.reduction();
    int width = widthOf(type);
    for (int at = 0; at < total.limit(); at += width) {
      switch (type) {
        // A double has over twice a float's digits, so rounding twice gives the floats' own sum.
        case FLOAT -> total.putFloat(at, (float) real(how, total.getFloat(at), next.getFloat(at)));
        case DOUBLE -> total.putDouble(at, real(how, total.getDouble(at), next.getDouble(at)));
        case INT8 -> total.put(at, (byte) signed(how, total.get(at), next.get(at)));
        case UINT8 -> total.put(at, (byte) unsigned(how, total.get(at), next.get(at)));
        case INT32 -> total.putInt(at, (int) signed(how, total.getInt(at), next.getInt(at)));
        case UINT32 -> total.putInt(at, (int) unsigned(how, total.getInt(at), next.getInt(at)));
        case INT64 -> total.putLong(at, signed(how, total.getLong(at), next.getLong(at)));
        case UINT64 -> total.putLong(at, unsigned(how, total.getLong(at), next.getLong(at)));
        default -> throw new IllegalArgumentException(type.name());
      }
    }
  }

  /** Comparisons are C++'s: of equal values, or beside a NaN, the earlier one stays. */
  private static double real(ReduceOperation how, double a, double b) {
    return switch (how) {
      case MAX -> a < b ? b : a;
      case MIN -> b < a ? b : a;
      default -> a + b;
    };
  }

  private static long signed(ReduceOperation how, long a, long b) {
    return switch (how) {
      case MAX -> Math.max(a, b);
      case MIN -> Math.min(a, b);
      case BITWISE_AND -> a & b;
      case BITWISE_OR -> a | b;
      case BITWISE_XOR -> a ^ b;
      default -> a + b;
    };
  }

  /** Extending the sign keeps the unsigned order, so one comparison serves every width. */
  private static long unsigned(ReduceOperation how, long a, long b) {
    return switch (how) {
      case MAX -> Long.compareUnsigned(a, b) < 0 ? b : a;
      case MIN -> Long.compareUnsigned(b, a) < 0 ? b : a;
      default -> signed(how, a, b);
    };
  }

  private static boolean isFloating(DataType type) {
    return type == DataType.FLOAT || type == DataType.DOUBLE;
  }

  /** 0 for the types that XGBoost's own server refuses too. */
  private static int widthOf(DataType type) {
    return switch (type) {
      case INT8, UINT8 -> 1;
      case FLOAT, INT32, UINT32 -> 4;
      case DOUBLE, INT64, UINT64 -> 8;
      case HALF, LONG_DOUBLE, INT16, UINT16, UNRECOGNIZED -> 0;
    };
  }
}
