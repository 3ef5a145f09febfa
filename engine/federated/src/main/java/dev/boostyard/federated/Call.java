package dev.boostyard.federated;

import com.google.protobuf.ByteString;
import dev.boostyard.federated.wire.AllgatherRequest;
import dev.boostyard.federated.wire.AllgatherVRequest;
import dev.boostyard.federated.wire.AllreduceRequest;
import dev.boostyard.federated.wire.BroadcastRequest;
import dev.boostyard.federated.wire.FederatedGrpc.FederatedBlockingStub;

/** One rank's request, whichever of the four RPCs carries it. */
record Call(long sequence, int rank, Operation operation, ByteString buffer) {
  /** Tries once. */
  ByteString send(FederatedBlockingStub relay) {
    return switch (operation) {
      case Operation.Allgather _ ->
          relay
              .allgather(
                  AllgatherRequest.newBuilder()
                      .setSequenceNumber(sequence)
                      .setRank(rank)
                      .setSendBuffer(buffer)
                      .build())
              .getReceiveBuffer();
      case Operation.AllgatherV _ ->
          relay
              .allgatherV(
                  AllgatherVRequest.newBuilder()
                      .setSequenceNumber(sequence)
                      .setRank(rank)
                      .setSendBuffer(buffer)
                      .build())
              .getReceiveBuffer();
      case Operation.Allreduce(var type, var reduction) ->
          relay
              .allreduce(
                  AllreduceRequest.newBuilder()
                      .setSequenceNumber(sequence)
                      .setRank(rank)
                      .setSendBuffer(buffer)
                      .setDataType(type)
                      .setReduceOperation(reduction)
                      .build())
              .getReceiveBuffer();
      case Operation.Broadcast(int root) ->
          relay
              .broadcast(
                  BroadcastRequest.newBuilder()
                      .setSequenceNumber(sequence)
                      .setRank(rank)
                      .setSendBuffer(buffer)
                      .setRoot(root)
                      .build())
              .getReceiveBuffer();
    };
  }

  boolean goesWith(Call other) {
    return operation.equals(other.operation)
        && (!operation.needsEqualSizes() || buffer.size() == other.buffer.size());
  }

  /** Shows nothing of the buffer but its size. */
  @Override
  public String toString() {
    return "%s with %d bytes".formatted(operation.describe(), buffer.size());
  }
}
