package dev.boostyard.federated;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.boostyard.federated.Operation.Allreduce;
import dev.boostyard.federated.wire.DataType;
import dev.boostyard.federated.wire.ReduceOperation;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReducerTest {
  private static final int ELEMENTS = 50;

  private static BigInteger element(ByteString buffer, int index, int width, boolean signed) {
    byte[] bigEndian = new byte[width];
    for (int i = 0; i < width; i++) {
      bigEndian[i] = buffer.byteAt((index + 1) * width - 1 - i);
    }
    return signed ? new BigInteger(bigEndian) : new BigInteger(1, bigEndian);
  }

  @ParameterizedTest
  @CsvSource({"INT8,1", "UINT8,1", "INT32,4", "UINT32,4", "INT64,8", "UINT64,8"})
  void integersFoldAsBigIntegersDo(DataType type, int width) {
    var random = new Random(type.getNumber());
    boolean signed = !type.name().startsWith("U");
    List<ByteString> buffers = new ArrayList<>();
    for (int rank = 0; rank < 3; rank++) {
      byte[] bytes = new byte[ELEMENTS * width];
      random.nextBytes(bytes);
      buffers.add(ByteString.copyFrom(bytes));
    }
    List<BinaryOperator<BigInteger>> byNumber =
        List.of(
            BigInteger::max,
            BigInteger::min,
            BigInteger::add,
            BigInteger::and,
            BigInteger::or,
            BigInteger::xor);

    for (int number = 0; number < byNumber.size(); number++) {
      var reduce = new Allreduce(type, ReduceOperation.forNumber(number));
      ByteString folded = Reducer.of(reduce, buffers);
      for (int i = 0; i < ELEMENTS; i++) {
        int index = i;
        BigInteger exact =
            buffers.stream()
                .map(buffer -> element(buffer, index, width, signed))
                .reduce(byNumber.get(number))
                .orElseThrow();
        assertThat(element(folded, i, width, false))
            .as(reduce.describe())
            .isEqualTo(exact.mod(BigInteger.TWO.pow(8 * width)));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "FLOAT,SUM,0",
    "DOUBLE,SUM,0",
    "FLOAT,MAX,1e20",
    "DOUBLE,MAX,1e20",
    "FLOAT,MIN,-1e20",
    "DOUBLE,MIN,-1e20"
  })
  void floatingValuesFoldInRankOrder(DataType type, ReduceOperation how, double expected) {
    // With the ranks in the opposite order, or with the 1 last, the sum would be 1.
    List<ByteString> buffers =
        Stream.of(1.0, 1e20, -1e20).map(value -> encode(type, value)).toList();

    assertThat(Reducer.of(new Allreduce(type, how), buffers)).isEqualTo(encode(type, expected));
  }

  private static ByteString encode(DataType type, double value) {
    ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES).order(LITTLE_ENDIAN);
    return ByteString.copyFrom(
        (type == DataType.FLOAT ? bytes.putFloat((float) value) : bytes.putDouble(value)).flip());
  }

  @Test
  void whatHasNoMeaningIsNotDefined() {
    assertThat(Reducer.isDefined(new Allreduce(DataType.DOUBLE, ReduceOperation.SUM), 0)).isTrue();
    assertThat(Reducer.isDefined(new Allreduce(DataType.DOUBLE, ReduceOperation.SUM), 12))
        .isFalse();
    assertThat(Reducer.isDefined(new Allreduce(DataType.HALF, ReduceOperation.SUM), 8)).isFalse();
    assertThat(Reducer.isDefined(new Allreduce(DataType.FLOAT, ReduceOperation.BITWISE_OR), 8))
        .isFalse();
  }
}
