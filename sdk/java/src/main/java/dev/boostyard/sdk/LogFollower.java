package dev.boostyard.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.LogLine;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * Reads a log's server-sent events to their end, resuming after the last line when they are cut.
 */
final class LogFollower {
  /** A stream this quiet may be dead, and opening it again costs nothing. */
  private static final Duration QUIET = Duration.ofMinutes(1);

  private static final Duration REOPENING_PAUSE = Duration.ofMillis(250);

  /** Ends the queue of lines; no line can equal it. */
  private static final String CLOSED = "\n";

  private record Stream(Lines lines, Future<?> response) {}

  private final Rest rest;
  private final String route;
  private final Consumer<LogLine> consumer;
  private long lastNumber;

  LogFollower(Rest rest, String route, long after, Consumer<LogLine> consumer) {
    this.lastNumber = after;
    this.rest = rest;
    this.route = route;
    this.consumer = consumer;
  }

  void follow() {
    while (!readToEnd(open())) {
      Rest.pause(REOPENING_PAUSE);
    }
  }

  /** A log that has not ended has no "end" event, so here an unbroken answer is the whole. */
  void catchUp() {
    while (true) {
      Stream stream = rest.retries().repeatable(this::tryToOpen);
      if (readToEnd(stream) || stream.lines().isWhole) {
        return;
      }
      Rest.pause(REOPENING_PAUSE);
    }
  }

  /** Only opening is retried, so that what the consumer throws is never taken for an outage. */
  private Stream open() {
    return rest.retries().reconnecting(this::tryToOpen);
  }

  private Stream tryToOpen() {
    HttpRequest request =
        rest.patientRequest(route + "&after=" + lastNumber)
            .header("Accept", "text/event-stream, application/problem+json")
            .build();
    var lines = new Lines();
    var response =
        rest.open(
            request,
            head ->
                head.statusCode() == 200
                    ? BodySubscribers.fromLineSubscriber(lines, all -> new byte[0], UTF_8, null)
                    : BodySubscribers.ofByteArray());
    var closed =
        response.whenComplete(
            (answer, failure) -> {
              if (failure != null) {
                lines.queue.add(CLOSED);
              }
            });
    try {
      CompletableFuture.anyOf(lines.subscription, closed).get(QUIET.toSeconds(), TimeUnit.SECONDS);
      if (!lines.subscription.isDone()) {
        throw Rest.refusal(closed.join(), closed.join().body());
      }
      return new Stream(lines, response);
    } catch (InterruptedException e) {
      response.cancel(true);
      throw Rest.cancelled();
    } catch (TimeoutException e) {
      response.cancel(true);
      throw Rest.unreachable(request, new IOException("it does not answer", e));
    } catch (ExecutionException e) {
      throw Rest.unreachable(request, e.getCause() == null ? e : e.getCause());
    }
  }

  /** Returns true at the log's end, and false if the stream was cut before it. */
  private boolean readToEnd(Stream stream) {
    try {
      return readEvents(stream.lines());
    } catch (InterruptedException e) {
      throw Rest.cancelled();
    } finally {
      stream.lines().subscription.join().cancel();
      stream.response().cancel(true);
    }
  }

  private boolean readEvents(Lines lines) throws InterruptedException {
    String event = "";
    String data = "";
    for (String line = lines.next(); !line.equals(CLOSED); line = lines.next()) {
      if (line.startsWith("event:")) {
        event = line.substring("event:".length()).strip();
      } else if (line.startsWith("data:")) {
        data = line.substring("data:".length());
      } else if (line.isEmpty()) {
        if (event.equals("end")) {
          return true;
        }
        if (event.equals("log")) {
          LogLine logLine = ApiJson.mapper().readValue(data, LogLine.class);
          lastNumber = logLine.number();
          consumer.accept(logLine);
        }
        event = "";
      }
    }
    return false;
  }

  /** Hands lines to the caller's thread, whose wait can then be timed and interrupted. */
  private static final class Lines implements Flow.Subscriber<String> {
    private static final int READ_AHEAD = 1024;

    final BlockingQueue<String> queue = new LinkedBlockingQueue<>();
    final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();

    volatile boolean isWhole;

    String next() throws InterruptedException {
      String line = queue.poll(QUIET.toMillis(), TimeUnit.MILLISECONDS);
      if (line == null || line.equals(CLOSED)) {
        return CLOSED;
      }
      subscription.join().request(1);
      return line;
    }

    @Override
    public void onSubscribe(Flow.Subscription opened) {
      subscription.complete(opened);
      opened.request(READ_AHEAD);
    }

    @Override
    public void onNext(String line) {
      queue.add(line);
    }

    @Override
    public void onError(Throwable failure) {
      queue.add(CLOSED);
    }

    @Override
    public void onComplete() {
      isWhole = true;
      queue.add(CLOSED);
    }
  }
}
