package dev.boostyard.federated;

import com.google.protobuf.ByteString;
import dev.boostyard.federated.wire.DataType;
import dev.boostyard.federated.wire.ReduceOperation;
import java.util.List;

/** What a call asks for. All sites must ask for the same. */
sealed interface Operation {
  record Allgather() implements Operation {}

  record AllgatherV() implements Operation {}

  record Allreduce(DataType type, ReduceOperation reduction) implements Operation {}

  record Broadcast(int root) implements Operation {}

  default boolean needsEqualSizes() {
    return this instanceof Allgather || this instanceof Allreduce;
  }

  default boolean isPossible(int bytes, int sites) {
    return switch (this) {
      case Allgather _, AllgatherV _ -> true;
      case Allreduce reduce -> Reducer.isDefined(reduce, bytes);
      case Broadcast(int root) -> root >= 0 && root < sites;
    };
  }

  /** The reply to buffers in rank order. */
  default ByteString combine(List<ByteString> buffers) {
    return switch (this) {
      case Allgather _, AllgatherV _ -> ByteString.copyFrom(buffers);
      case Allreduce reduce -> Reducer.of(reduce, buffers);
      case Broadcast(int root) -> buffers.get(root);
    };
  }

  default String describe() {
    return switch (this) {
      case Allgather _ -> "Allgather";
      case AllgatherV _ -> "AllgatherV";
      case Allreduce(var type, var reduction) -> "Allreduce (%s of %s)".formatted(reduction, type);
      case Broadcast(int root) -> "Broadcast from rank " + root;
    };
  }
}
