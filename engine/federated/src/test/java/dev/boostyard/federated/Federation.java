package dev.boostyard.federated;

import dev.boostyard.federated.wire.FederatedGrpc;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;

/** A relay on loopback, for the sites a, b and c. */
final class Federation implements AutoCloseable {
  static final String HOST = "127.0.0.1";
  static final Authority AUTHORITY = Authority.create();
  static final List<String> NAMES = List.of("a", "b", "c");
  static final List<Identity> SITES = NAMES.stream().map(name -> site(AUTHORITY, name)).toList();
  static final String NAME = Relay.nameOf("job", 1);

  final List<String> joined = new CopyOnWriteArrayList<>();
  final Relay relay;
  private final CompletableFuture<Long> end = new CompletableFuture<>();
  private final Thread watcher;
  private final List<ManagedChannel> channels = new CopyOnWriteArrayList<>();

  Federation() throws IOException {
    this(new RelayLimits(Duration.ofMinutes(2)));
  }

  Federation(RelayLimits limits) throws IOException {
    List<Relay.Site> roster =
        IntStream.range(0, 3)
            .mapToObj(rank -> new Relay.Site(NAMES.get(rank), SITES.get(rank).certificate()))
            .toList();
    relay =
        new Relay(
            new Relay.Settings(NAME, server(NAME), roster, limits),
            new InetSocketAddress(InetAddress.ofLiteral(HOST), 0),
            joined::add);
    watcher =
        Thread.ofPlatform()
            .start(
                () -> {
                  try {
                    end.complete(relay.await());
                  } catch (AbortedException | InterruptedException e) {
                    end.completeExceptionally(e);
                  }
                });
  }

  static Identity site(Authority issuer, String name) {
    Keys keys = Keys.generate();
    String certificate =
        issuer.certifySite(name, keys.publicKey(), Instant.now().plusSeconds(3600));
    return new Identity(certificate, keys.privateKey(), AUTHORITY.certificate());
  }

  static Identity server(String name) {
    Keys keys = Keys.generate();
    return new Identity(
        AUTHORITY.certifyRelay(name, HOST, keys.publicKey()),
        keys.privateKey(),
        AUTHORITY.certificate());
  }

  /** Like a stock client, it tries each call once, and its hang-up is its goodbye. */
  ManagedChannel dial(ChannelCredentials credentials) {
    ManagedChannel channel =
        Grpc.newChannelBuilderForAddress(HOST, relay.port(), credentials).build();
    channels.add(channel);
    return channel;
  }

  FederatedGrpc.FederatedBlockingStub stub(int rank) {
    return FederatedGrpc.newBlockingStub(dial(SITES.get(rank).forClient()));
  }

  /** How many exchanges the relay counted, once it has ended well. */
  long exchanges() throws ExecutionException, InterruptedException {
    return end.get();
  }

  AbortedException abort() {
    return (AbortedException) end.handle((_, failure) -> failure).join();
  }

  @Override
  public void close() {
    channels.forEach(ManagedChannel::shutdownNow);
    watcher.interrupt();
    relay.close();
  }
}
