package dev.boostyard.federated;

import com.google.protobuf.ByteString;
import dev.boostyard.engine.CollectiveException;
import dev.boostyard.federated.wire.AttendanceGrpc;
import dev.boostyard.federated.wire.FederatedGrpc;
import dev.boostyard.federated.wire.GetMembershipRequest;
import dev.boostyard.federated.wire.LeaveRequest;
import dev.boostyard.federated.wire.Membership;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * A site's way to one relay. It sends a call again until it has the reply, which is safe because
 * the relay counts it once. A call that cannot be made throws {@link CollectiveException}.
 */
public final class RelayLink implements AutoCloseable {
  static final int PING_SECONDS = 10;

  /** How long a relay may be out of reach before the first exchange, and after the last. */
  private static final Duration GREETING_PATIENCE = Duration.ofSeconds(30);

  private static final Duration FIRST_TRY = Duration.ofSeconds(1);
  private static final Duration LONGEST_TRY = Duration.ofSeconds(64);
  private static final Duration PAUSE = Duration.ofMillis(200);

  /** A try has time to send its buffer and get it back at 128 KiB/s. */
  private static final long NANOS_PER_BYTE = 15_000;

  /** How a lost call or a broken connection shows. */
  private static final Set<Status.Code> PASSING =
      Set.of(
          Status.Code.UNAVAILABLE,
          Status.Code.DEADLINE_EXCEEDED,
          Status.Code.CANCELLED,
          Status.Code.INTERNAL,
          Status.Code.UNKNOWN);

  private final String address;
  private final Consumer<String> log;
  private ManagedChannel channel;
  private Membership membership = Membership.getDefaultInstance();

  /**
   * Dials, and learns the site's rank.
   *
   * @param relayName what {@link Relay#nameOf} gave; if null, whichever relay is there now
   * @param log hears of outages
   */
  public RelayLink(
      String host, int port, @Nullable String relayName, Identity site, Consumer<String> log) {
    this.address = host + ":" + port;
    this.log = log;
    channel = dial(host, port, relayName, site);
    try {
      membership = persist(GREETING_PATIENCE, this::getMembership);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    if (relayName == null) {
      channel.shutdownNow();
      channel = dial(host, port, membership.getRelayName(), site);
    }
  }

  private static ManagedChannel dial(
      String host, int port, @Nullable String relayName, Identity site) {
    var headers = new Metadata();
    headers.put(SiteInterceptor.RECONNECTS, "true");
    NettyChannelBuilder builder =
        NettyChannelBuilder.forAddress(host, port, site.forClient())
            .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
            .maxInboundMessageSize(Integer.MAX_VALUE)
            .keepAliveTime(PING_SECONDS, TimeUnit.SECONDS)
            .disableRetry();
    return (relayName == null ? builder : builder.overrideAuthority(relayName)).build();
  }

  public int rank() {
    return membership.getRank();
  }

  /** How many sites the job has. */
  public int size() {
    return membership.getSitesCount();
  }

  /** Waits for as long as the relay is there: it is for the relay to give up on other sites. */
  ByteString exchange(Call call) {
    Duration transfer = Duration.ofNanos(call.buffer().size() * NANOS_PER_BYTE);
    return persist(
        Duration.ofMillis(membership.getPatienceMillis()),
        time ->
            call.send(
                FederatedGrpc.newBlockingStub(channel).withDeadlineAfter(time.plus(transfer))));
  }

  /** If it gets lost, the relay ends at its deadline, so a site's work need not fail for it. */
  void leave(boolean failed) {
    LeaveRequest goodbye = LeaveRequest.newBuilder().setFailed(failed).build();
    try {
      persist(failed ? Duration.ZERO : GREETING_PATIENCE, time -> attendance(time).leave(goodbye));
    } catch (CollectiveException e) {
      log.accept("could not take leave: " + e.getMessage());
    }
  }

  private Membership getMembership(Duration time) {
    return attendance(time).getMembership(GetMembershipRequest.getDefaultInstance());
  }

  private AttendanceGrpc.AttendanceBlockingStub attendance(Duration time) {
    return AttendanceGrpc.newBlockingStub(channel).withDeadlineAfter(time);
  }

  /** Each try that runs out of time is followed by one with twice as much. */
  private <T> T persist(Duration patience, Function<Duration, T> once) {
    Duration time = FIRST_TRY;
    long lastHeard = System.nanoTime();
    boolean isCut = false;
    while (true) {
      try {
        T reply = once.apply(time);
        if (isCut) {
          log.accept("the relay at " + address + " answers again");
        }
        return reply;
      } catch (StatusRuntimeException e) {
        Status status = e.getStatus();
        requirePassing(status);
        boolean isSlow = status.getCode() == Status.Code.DEADLINE_EXCEEDED;
        if (isSlow && isThere()) {
          lastHeard = System.nanoTime();
        } else if (System.nanoTime() - lastHeard > patience.toNanos()) {
          throw new CollectiveException(
              "cannot reach the relay at %s: %s".formatted(address, describe(status)), e);
        } else if (!isSlow && !isCut) {
          isCut = true;
          log.accept("trying the relay at %s again: %s".formatted(address, describe(status)));
        }
        if (!isSlow) {
          pause();
        } else if (time.compareTo(LONGEST_TRY) < 0) {
          time = time.multipliedBy(2);
        }
      }
    }
  }

  private void requirePassing(Status status) {
    if (Thread.currentThread().isInterrupted() || channel.isShutdown()) {
      throw new CancellationException("the link to the relay was closed");
    }
    if (status.getCause() instanceof SSLHandshakeException) {
      throw new CollectiveException(
          "%s is not this job's relay, or does not know this site's kit: %s"
              .formatted(address, describe(status)),
          status.getCause());
    }
    if (!PASSING.contains(status.getCode())) {
      throw new CollectiveException(describe(status), status.asException());
    }
  }

  private boolean isThere() {
    try {
      var _ = getMembership(Duration.ofSeconds(PING_SECONDS));
      return true;
    } catch (StatusRuntimeException _) {
      return false;
    }
  }

  private void pause() {
    try {
      Thread.sleep(PAUSE);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    // By itself gRPC would wait up to two minutes after a long outage.
    channel.resetConnectBackoff();
  }

  private static String describe(Status status) {
    Throwable cause = status.getCause();
    return cause != null && cause.getMessage() != null
        ? cause.getMessage()
        : Objects.requireNonNullElse(status.getDescription(), status.getCode().name());
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }
}
