package dev.boostyard.service.rpc;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.boostyard.service.errors.ApiException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** Sends messages no faster than the client takes them, so that few are held in memory. */
public final class Outbound<R> {
  private static final Duration POLL = Duration.ofSeconds(1);

  private final ServerCallStreamObserver<R> call;
  private final Semaphore news = new Semaphore(0);

  private final Duration timeout;

  Outbound(StreamObserver<R> answers, Duration timeout) {
    this.timeout = timeout;
    call = (ServerCallStreamObserver<R>) answers;
    call.setOnReadyHandler(news::release);
    call.setOnCancelHandler(news::release);
  }

  public void send(R message) throws IOException {
    requireClient();
    long start = System.nanoTime();
    while (!call.isReady()) {
      if (System.nanoTime() - start > timeout.toNanos()) {
        throw ApiException.clientTimeout("the client has stopped reading");
      }
      var _ = Uninterruptibles.tryAcquireUninterruptibly(news, POLL);
      news.drainPermits();
      requireClient();
    }
    call.onNext(message);
  }

  /** For a stream that has nothing to send for now. */
  public void requireClient() throws IOException {
    if (call.isCancelled()) {
      throw new ClientGoneException();
    }
  }

  void sendLast(R message) {
    call.onNext(message);
  }
}
