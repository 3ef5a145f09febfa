package dev.boostyard.service.rpc;

import com.google.common.collect.Queues;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.boostyard.service.errors.ApiException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A client's messages, asked for no faster than they are read. */
public final class Inbound<Q extends Message> {
  private static final int READ_AHEAD = 1;

  private final ServerCallStreamObserver<?> call;
  private final Duration timeout;

  /** An empty one ends the stream. */
  private final BlockingQueue<Optional<Q>> arrivals = new LinkedBlockingQueue<>();

  private volatile boolean broken;
  private boolean ended;
  private @Nullable Q next;

  Inbound(ServerCallStreamObserver<?> call, Duration timeout) {
    this.timeout = timeout;
    this.call = call;
    call.disableAutoRequest();
    call.request(READ_AHEAD);
  }

  /** Waits for the next message, and leaves it to be taken. Null once the client has sent all. */
  public @Nullable Q peek() throws IOException {
    if (next == null && !ended) {
      List<Optional<Q>> arrived = new ArrayList<>();
      if (Queues.drainUninterruptibly(arrivals, arrived, 1, timeout) == 0) {
        throw ApiException.clientTimeout("the client has stopped sending");
      }
      next = arrived.getFirst().orElse(null);
      ended = next == null;
      if (next != null) {
        Records.refuseUnknownFields(next);
        call.request(1);
      }
    }
    if (broken) {
      throw new ClientGoneException();
    }
    return next;
  }

  /** Takes the next message, unless there is none or it is of another kind. */
  public @Nullable Q takeIf(Predicate<Q> isOfKind) throws IOException {
    Q message = peek();
    if (message == null || !isOfKind.test(message)) {
      return null;
    }
    next = null;
    return message;
  }

  /** The bytes of the messages up to the end, or up to one that is not data. */
  public InputStream bytes(Predicate<Q> isData, Function<Q, ByteString> data) {
    return new InputStream() {
      private InputStream chunk = nullInputStream();

      @Override
      public int read() throws IOException {
        return hasMore() ? chunk.read() : -1;
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return hasMore() ? chunk.read(buffer, offset, length) : -1;
      }

      private boolean hasMore() throws IOException {
        while (chunk.available() == 0) {
          Q message = takeIf(isData);
          if (message == null) {
            return false;
          }
          chunk = data.apply(message).newInput();
        }
        return true;
      }
    };
  }

  StreamObserver<Q> observer() {
    return new StreamObserver<>() {
      @Override
      public void onNext(Q message) {
        arrivals.add(Optional.of(message));
      }

      @Override
      public void onError(Throwable cause) {
        broken = true;
        onCompleted();
      }

      @Override
      public void onCompleted() {
        arrivals.add(Optional.empty());
      }
    };
  }
}
