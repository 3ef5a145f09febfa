package dev.boostyard.federated;

import static java.util.Objects.requireNonNull;

import io.grpc.Attributes;
import io.grpc.ServerCall;
import io.grpc.ServerTransportFilter;
import java.util.concurrent.atomic.AtomicReference;

/** Tells a server when the connection that carried a call has closed. */
final class DisconnectWatcher extends ServerTransportFilter {
  private static final Attributes.Key<AtomicReference<Runnable>> ACTION =
      Attributes.Key.create("on hang-up");

  /** Replaces what earlier calls on the connection have asked for. */
  static void watch(ServerCall<?, ?> call, Runnable action) {
    requireNonNull(call.getAttributes().get(ACTION)).set(action);
  }

  @Override
  public Attributes transportReady(Attributes connection) {
    return connection.toBuilder().set(ACTION, new AtomicReference<>(() -> {})).build();
  }

  @Override
  public void transportTerminated(Attributes connection) {
    // One that failed its handshake never was ready, and has no attributes.
    AtomicReference<Runnable> action = connection == null ? null : connection.get(ACTION);
    if (action != null) {
      requireNonNull(action.get()).run();
    }
  }
}
