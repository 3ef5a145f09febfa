package dev.boostyard.federated;

import com.google.protobuf.ByteString;
import dev.boostyard.engine.CollectiveException;
import io.grpc.Context;
import io.grpc.InsecureServerCredentials;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * Stands in for the relay on a site's loopback, for one run of a stock XGBoost client. That client
 * never retries; the adaptor takes its plain calls, and sees them through over mutual TLS.
 */
public final class Adaptor implements AutoCloseable {
  public static final String HOST = "127.0.0.1";

  private final RelayLink link;
  private final Server server;
  private final CompletableFuture<Void> end = new CompletableFuture<>();

  /** Listens at once, on any free port if given 0. It takes over the link. */
  public Adaptor(RelayLink link, int port) throws IOException {
    this.link = link;
    server =
        NettyServerBuilder.forAddress(
                new InetSocketAddress(InetAddress.ofLiteral(HOST), port),
                InsecureServerCredentials.create())
            .addService(new FederatedEndpoint(this::forward))
            .addTransportFilter(new DisconnectWatcher())
            .intercept(new EndOnHangUp())
            .maxInboundMessageSize(Integer.MAX_VALUE)
            .build()
            .start();
  }

  public int port() {
    return server.getPort();
  }

  private CompletableFuture<ByteString> forward(Call call) {
    // Outside the client's context, whose end would otherwise cancel every try at once.
    Context client = Context.ROOT.attach();
    try {
      return CompletableFuture.completedFuture(link.exchange(call));
    } catch (CollectiveException e) {
      end.completeExceptionally(e);
      throw Status.ABORTED.withDescription(e.getMessage()).asRuntimeException();
    } catch (CancellationException _) {
      throw Status.CANCELLED.asRuntimeException();
    } finally {
      Context.ROOT.detach(client);
    }
  }

  /**
   * Waits until the client has hung up, and tells the relay.
   *
   * @throws CollectiveException if one of its calls has failed
   */
  public void await() throws InterruptedException {
    try {
      end.get();
      link.leave(false);
    } catch (ExecutionException e) {
      link.leave(true);
      throw (CollectiveException) e.getCause();
    }
  }

  @Override
  public void close() {
    Servers.stop(server);
    link.close();
  }

  private final class EndOnHangUp implements ServerInterceptor {
    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
      DisconnectWatcher.watch(call, () -> end.complete(null));
      return next.startCall(call, headers);
    }
  }
}
