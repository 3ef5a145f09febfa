package dev.boostyard.service.agents;

import com.google.common.io.Closeables;
import com.google.protobuf.UnsafeByteOperations;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.BlobPart;
import io.grpc.stub.ServerCallStreamObserver;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** Sends a range of a blob no faster than the agent takes it, so that little is held in memory. */
final class BlobDownload {
  private final InputStream source;
  private final ServerCallStreamObserver<BlobPart> parts;
  private long remaining;
  private boolean closed;

  BlobDownload(InputStream source, long length, ServerCallStreamObserver<BlobPart> parts) {
    this.source = source;
    this.remaining = length;
    this.parts = parts;
  }

  /** gRPC runs a call's handlers one at a time. */
  void start() {
    parts.setOnCancelHandler(this::close);
    parts.setOnReadyHandler(this::send);
  }

  private void send() {
    if (closed) {
      return;
    }
    try {
      while (remaining > 0 && parts.isReady()) {
        byte[] data = new byte[(int) Math.min(remaining, AgentProtocol.PART_BYTES)];
        if (source.readNBytes(data, 0, data.length) < data.length) {
          throw new EOFException("a stored blob is shorter than its record says");
        }
        remaining -= data.length;
        parts.onNext(BlobPart.newBuilder().setData(UnsafeByteOperations.unsafeWrap(data)).build());
      }
      if (remaining == 0) {
        close();
        parts.onCompleted();
      }
    } catch (IOException e) {
      close();
      parts.onError(GrpcErrors.of(e));
    }
  }

  private void close() {
    closed = true;
    Closeables.closeQuietly(source);
  }
}
