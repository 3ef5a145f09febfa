package dev.boostyard.federated;

import dev.boostyard.federated.wire.AttendanceGrpc;
import dev.boostyard.federated.wire.GetMembershipRequest;
import dev.boostyard.federated.wire.LeaveReply;
import dev.boostyard.federated.wire.LeaveRequest;
import dev.boostyard.federated.wire.Membership;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Connects the sites of one attempt. It speaks XGBoost's protocol over mutual TLS. */
public final class Relay implements AutoCloseable {
  private static final int CALLS_PER_CONNECTION = 16;

  /** A site, with the one certificate, as PEM, that proves it. */
  public record Site(String name, String certificate) {}

  /**
   * What a relay serves.
   *
   * @param name is in its certificate; see {@link Relay#nameOf}
   * @param sites by rank
   */
  public record Settings(String name, Identity identity, List<Site> sites, RelayLimits limits) {}

  private final Settings settings;
  private final List<String> names;
  private final Exchanges exchanges;
  private final Server server;

  /** Listens at once. {@code onJoined} hears of each site's first call. */
  public Relay(Settings settings, InetSocketAddress address, Consumer<String> onJoined)
      throws IOException {
    this.settings = settings;
    names = settings.sites().stream().map(Site::name).toList();
    exchanges = new Exchanges(names, settings.limits(), onJoined);
    var interceptor = new SiteInterceptor(settings.sites(), exchanges);
    server =
        NettyServerBuilder.forAddress(address, settings.identity().forServer())
            .addService(
                new FederatedEndpoint(call -> exchanges.submit(SiteInterceptor.rank(), call)))
            .addService(new Attendance())
            .intercept(interceptor)
            .addStreamTracerFactory(interceptor)
            .addTransportFilter(new DisconnectWatcher())
            .maxInboundMessageSize(settings.limits().messageBytes())
            .maxConcurrentCallsPerConnection(CALLS_PER_CONNECTION)
            .permitKeepAliveTime(RelayLink.PING_SECONDS / 2, TimeUnit.SECONDS)
            .build()
            .start();
  }

  /**
   * The name by which clients know one attempt's relay from another on the same port. It is never
   * looked up, and TLS then keeps a late call out of a later attempt.
   */
  public static String nameOf(String jobId, int attempt) {
    return "attempt-%d.%s%s".formatted(attempt, jobId, Authority.RELAY_DOMAIN);
  }

  public int port() {
    return server.getPort();
  }

  /** Waits until every site has left, and returns how many exchanges they made. */
  public long await() throws AbortedException, InterruptedException {
    return exchanges.awaitEnd();
  }

  @Override
  public void close() {
    Servers.stop(server);
  }

  private final class Attendance extends AttendanceGrpc.AttendanceImplBase {
    @Override
    public void getMembership(GetMembershipRequest request, StreamObserver<Membership> caller) {
      caller.onNext(
          Membership.newBuilder()
              .setRank(SiteInterceptor.rank())
              .addAllSites(names)
              .setRelayName(settings.name())
              .setPatienceMillis(settings.limits().patience().toMillis())
              .build());
      caller.onCompleted();
    }

    @Override
    public void leave(LeaveRequest request, StreamObserver<LeaveReply> caller) {
      exchanges.leave(SiteInterceptor.rank(), request.getFailed());
      caller.onNext(LeaveReply.getDefaultInstance());
      caller.onCompleted();
    }
  }
}
