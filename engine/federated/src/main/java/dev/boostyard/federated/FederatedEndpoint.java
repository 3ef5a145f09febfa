package dev.boostyard.federated;

import com.google.protobuf.ByteString;
import dev.boostyard.federated.wire.AllgatherReply;
import dev.boostyard.federated.wire.AllgatherRequest;
import dev.boostyard.federated.wire.AllgatherVReply;
import dev.boostyard.federated.wire.AllgatherVRequest;
import dev.boostyard.federated.wire.AllreduceReply;
import dev.boostyard.federated.wire.AllreduceRequest;
import dev.boostyard.federated.wire.BroadcastReply;
import dev.boostyard.federated.wire.BroadcastRequest;
import dev.boostyard.federated.wire.FederatedGrpc;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Serves XGBoost's four RPCs as {@link Call}s. A caller that goes away cancels its reply. */
final class FederatedEndpoint extends FederatedGrpc.FederatedImplBase {
  private final Function<Call, CompletableFuture<ByteString>> handler;

  FederatedEndpoint(Function<Call, CompletableFuture<ByteString>> handler) {
    this.handler = handler;
  }

  @Override
  public void allgather(AllgatherRequest request, StreamObserver<AllgatherReply> caller) {
    var operation = new Operation.Allgather();
    serve(
        new Call(
            request.getSequenceNumber(), request.getRank(), operation, request.getSendBuffer()),
        caller,
        bytes -> AllgatherReply.newBuilder().setReceiveBuffer(bytes).build());
  }

  @Override
  public void allgatherV(AllgatherVRequest request, StreamObserver<AllgatherVReply> caller) {
    var operation = new Operation.AllgatherV();
    serve(
        new Call(
            request.getSequenceNumber(), request.getRank(), operation, request.getSendBuffer()),
        caller,
        bytes -> AllgatherVReply.newBuilder().setReceiveBuffer(bytes).build());
  }

  @Override
  public void allreduce(AllreduceRequest request, StreamObserver<AllreduceReply> caller) {
    var operation = new Operation.Allreduce(request.getDataType(), request.getReduceOperation());
    serve(
        new Call(
            request.getSequenceNumber(), request.getRank(), operation, request.getSendBuffer()),
        caller,
        bytes -> AllreduceReply.newBuilder().setReceiveBuffer(bytes).build());
  }

  @Override
  public void broadcast(BroadcastRequest request, StreamObserver<BroadcastReply> caller) {
    var operation = new Operation.Broadcast(request.getRoot());
    serve(
        new Call(
            request.getSequenceNumber(), request.getRank(), operation, request.getSendBuffer()),
        caller,
        bytes -> BroadcastReply.newBuilder().setReceiveBuffer(bytes).build());
  }

  private <R> void serve(Call call, StreamObserver<R> caller, Function<ByteString, R> toReply) {
    CompletableFuture<ByteString> reply;
    try {
      reply = handler.apply(call);
    } catch (StatusRuntimeException refusal) {
      caller.onError(refusal);
      return;
    }
    ((ServerCallStreamObserver<R>) caller).setOnCancelHandler(() -> reply.cancel(false));
    var _ =
        reply.whenComplete(
            (bytes, failure) -> {
              if (failure == null) {
                caller.onNext(toReply.apply(bytes));
                caller.onCompleted();
              } else if (!reply.isCancelled()) {
                caller.onError(failure);
              }
            });
  }
}
