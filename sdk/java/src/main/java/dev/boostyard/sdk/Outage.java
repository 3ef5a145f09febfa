package dev.boostyard.sdk;

import java.net.ConnectException;
import java.time.Duration;
import java.util.function.Supplier;
import javax.net.ssl.SSLHandshakeException;

/** The failures that pass when the service, its database or a proxy is back. */
final class Outage {
  static final Duration RETRY_PAUSE = Duration.ofMillis(250);

  private Outage() {}

  static boolean explains(BoostyardException failure) {
    if (failure instanceof ApiException refusal) {
      return refusal.status() >= 500 && refusal.status() <= 504;
    }
    return failure instanceof ServiceUnreachableException
        && !(failure.getCause() instanceof SSLHandshakeException);
  }

  /** Whether it is open if the request took effect. */
  static boolean leavesInDoubt(BoostyardException failure) {
    boolean wasNeverSent =
        failure instanceof ServiceUnreachableException
            && (failure.getCause() == null || failure.getCause() instanceof ConnectException);
    return explains(failure) && !wasNeverSent;
  }

  /** Repeats a call that is safe to repeat, through an outage of up to {@code limit}. */
  static <T> T outlast(Duration limit, Supplier<T> call) {
    long start = System.nanoTime();
    while (true) {
      try {
        return call.get();
      } catch (BoostyardException e) {
        if (!explains(e) || Duration.ofNanos(System.nanoTime() - start).compareTo(limit) >= 0) {
          throw e;
        }
      }
      Rest.pause(RETRY_PAUSE);
    }
  }
}
