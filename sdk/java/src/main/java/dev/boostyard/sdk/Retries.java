package dev.boostyard.sdk;

import dev.boostyard.api.ErrorCode;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Repeats calls through the failures that pass when the service, its database or a proxy is back.
 */
final class Retries {
  private static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(30);
  private static final Duration FIRST_CONTACT = Duration.ofSeconds(1);
  private static final Duration STREAM_PATIENCE = Duration.ofMinutes(5);
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  /** The service's own verdict, reached after it has tried again itself. */
  private final @Nullable Duration chosenPatience;

  private volatile boolean hasBeenAnswered;

  Retries(@Nullable Duration chosenPatience) {
    this.chosenPatience = chosenPatience;
  }

  void noteAnswer() {
    hasBeenAnswered = true;
  }

  /** For a call that has the same effect however often it arrives. A bug is not tried again. */
  <T> T repeatable(Supplier<T> call) {
    return retry(call, e -> isOutage(e) && !isBug(e), e -> patience(false, DEFAULT_PATIENCE));
  }

  /** For a keyed call, whose caller needs to learn whether it took effect. */
  <T> T untilCertain(Supplier<T> call) {
    return retry(call, Retries::isOutage, e -> patience(!hadNoEffect(e), DEFAULT_PATIENCE));
  }

  /** For a call that must arrive at most once. */
  <T> T unrepeatable(Supplier<T> call) {
    return retry(call, Retries::hadNoEffect, e -> patience(false, DEFAULT_PATIENCE));
  }

  /** For following a job, which is worth a longer wait. */
  <T> T reconnecting(Supplier<T> call) {
    return retry(call, Retries::isOutage, e -> patience(false, STREAM_PATIENCE));
  }

  /** For a wait with a timeout of its own. */
  static <T> T until(Deadline deadline, Supplier<T> call) {
    return retry(call, Retries::isOutage, e -> deadline.left());
  }

  /** Whether the request was never sent, or the service had no room to start on it. */
  static boolean hadNoEffect(BoostyardException failure) {
    if (failure instanceof ApiException refusal) {
      return refusal.code().equals(ErrorCode.BUSY.id());
    }
    Throwable cause = failure.getCause();
    return failure instanceof ServiceUnreachableException
        && (cause == null
            || cause instanceof ConnectException
            || cause instanceof HttpConnectTimeoutException);
  }

  /** Where nothing has ever answered, the address is more likely wrong than the service away. */
  private Duration patience(boolean isInDoubt, Duration usual) {
    if (chosenPatience != null) {
      return chosenPatience;
    }
    return hasBeenAnswered || isInDoubt ? usual : FIRST_CONTACT;
  }

  private static boolean isOutage(BoostyardException failure) {
    if (failure instanceof ApiException refusal) {
      return refusal.status() >= 500
          && refusal.status() <= 504
          && !refusal.code().equals(ErrorCode.SOURCE_UNAVAILABLE.id());
    }
    return failure instanceof ServiceUnreachableException
        && !(failure.getCause() instanceof SSLHandshakeException);
  }

  private static boolean isBug(BoostyardException failure) {
    return failure instanceof ApiException refusal
        && refusal.code().equals(ErrorCode.INTERNAL_ERROR.id());
  }

  private static <T> T retry(
      Supplier<T> call,
      Predicate<BoostyardException> passes,
      Function<BoostyardException, Duration> patience) {
    Deadline deadline = null;
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      long asked;
      try {
        return call.get();
      } catch (BoostyardException e) {
        if (deadline == null) {
          deadline = new Deadline(patience.apply(e));
        }
        if (!passes.test(e) || deadline.hasPassed()) {
          throw e;
        }
        asked = e instanceof ApiException refusal ? refusal.retryAfter().toMillis() : 0;
        if (asked > deadline.left().toMillis()) {
          throw e;
        }
      }
      // At random, so that the clients of a restarted service do not all come back at once.
      deadline.pause(asked + pause / 2 + ThreadLocalRandom.current().nextLong(pause / 2));
    }
  }
}
