package dev.boostyard.federated;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Lets in the calls of the job's sites, a few at a time, and tells each one's true rank. */
final class SiteInterceptor extends ServerStreamTracer.Factory implements ServerInterceptor {
  /** Sent by clients that outlive a broken connection, and so say goodbye instead. */
  static final Metadata.Key<String> RECONNECTS =
      Metadata.Key.of("boostyard-reconnects", Metadata.ASCII_STRING_MARSHALLER);

  /** Room for repeats. It bounds the memory in messages that are still on their way. */
  private static final int CALLS_PER_SITE = 4;

  private static final int STRANGER = -1;
  private static final Context.Key<AtomicInteger> RANK = Context.key("rank");

  private final List<X509Certificate> certificates;
  private final List<Semaphore> room;
  private final Exchanges exchanges;

  SiteInterceptor(List<Relay.Site> sites, Exchanges exchanges) {
    this.certificates = sites.stream().map(site -> Pem.certificate(site.certificate())).toList();
    this.room = sites.stream().map(_ -> new Semaphore(CALLS_PER_SITE)).toList();
    this.exchanges = exchanges;
  }

  /** Of the call that this thread serves. */
  static int rank() {
    return requireNonNull(RANK.get()).get();
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    int rank = rankOf(call);
    if (rank == STRANGER) {
      return refuse(
          call,
          Status.PERMISSION_DENIED.withDescription(
              "the certificate is not that of one of this job's sites"));
    }
    if (!room.get(rank).tryAcquire()) {
      return refuse(call, Status.UNAVAILABLE.withDescription("the site has too many calls open"));
    }
    // However a call ends, its context is cancelled.
    Context.current().addListener(_ -> room.get(rank).release(), Runnable::run);
    requireNonNull(RANK.get()).set(rank);
    if (!headers.containsKey(RECONNECTS)) {
      DisconnectWatcher.watch(call, () -> exchanges.hangUp(rank));
    }
    return next.startCall(call, headers);
  }

  private int rankOf(ServerCall<?, ?> call) {
    try {
      Certificate shown =
          requireNonNull(call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION))
              .getPeerCertificates()[0];
      return certificates.indexOf(shown);
    } catch (SSLPeerUnverifiedException _) {
      return STRANGER;
    }
  }

  private static <Q> ServerCall.Listener<Q> refuse(ServerCall<Q, ?> call, Status why) {
    call.close(why, new Metadata());
    return new ServerCall.Listener<>() {};
  }

  /** gRPC drops an oversized message before any handler sees it. Only a tracer hears of that. */
  @Override
  public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
    var rank = new AtomicInteger(STRANGER);
    return new ServerStreamTracer() {
      @Override
      public Context filterContext(Context context) {
        return context.withValue(RANK, rank);
      }

      @Override
      public void streamClosed(Status status) {
        if (status.getCode() == Status.Code.RESOURCE_EXHAUSTED && rank.get() != STRANGER) {
          exchanges.refuseOversized(rank.get());
        }
      }
    };
  }
}
