package dev.boostyard.sdk;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An answer's bytes as they arrive. A request's timeout ends with the headers, and the JDK's own
 * stream would then wait for ever on a dead link.
 */
final class Body implements HttpResponse.BodySubscriber<Body> {
  private final BlockingQueue<Optional<List<ByteBuffer>>> arrived = new LinkedBlockingQueue<>();
  private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
  private final long mostQuietNanos;
  private volatile boolean isWhole;
  private volatile @Nullable Throwable failure;

  Body(Optional<Duration> mostQuiet) {
    mostQuietNanos =
        TimeUnit.NANOSECONDS.convert(mostQuiet.orElse(ChronoUnit.FOREVER.getDuration()));
  }

  byte[] readAll() {
    var bytes = new ByteArrayOutputStream();
    copyTo(bytes);
    return bytes.toByteArray();
  }

  /** The output's own failures are unchecked: they are not the service's. */
  void copyTo(OutputStream out) {
    try {
      for (var next = await(); next.isPresent(); next = await()) {
        for (ByteBuffer buffer : next.get()) {
          byte[] bytes = new byte[buffer.remaining()];
          buffer.get(bytes);
          out.write(bytes);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw Rest.cancelled();
    } finally {
      abandon();
    }
  }

  /** Frees the connection, if more was to come. */
  void abandon() {
    if (!isWhole) {
      subscription.join().cancel();
    }
  }

  /** Empty at the end. */
  private Optional<List<ByteBuffer>> await() throws InterruptedException {
    subscription.join().request(1);
    var next = arrived.poll(mostQuietNanos, TimeUnit.NANOSECONDS);
    if (next == null) {
      throw new ServiceUnreachableException(
          "the answer stalled before its end", new HttpTimeoutException("nothing arrives"));
    }
    if (failure != null) {
      throw new ServiceUnreachableException("the answer was broken off before its end", failure);
    }
    return next;
  }

  @Override
  public CompletionStage<Body> getBody() {
    return subscription.thenApply(opened -> this);
  }

  @Override
  public void onSubscribe(Flow.Subscription opened) {
    subscription.complete(opened);
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    arrived.add(Optional.of(buffers));
  }

  @Override
  public void onError(Throwable cause) {
    failure = cause;
    arrived.add(Optional.empty());
  }

  @Override
  public void onComplete() {
    isWhole = true;
    arrived.add(Optional.empty());
  }
}
