package dev.boostyard.federated;

import static dev.boostyard.federated.AbortedException.Reason.LEFT;
import static dev.boostyard.federated.AbortedException.Reason.MISMATCH;
import static dev.boostyard.federated.AbortedException.Reason.SILENT;
import static dev.boostyard.federated.Federation.HOST;
import static dev.boostyard.federated.Federation.SITES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.boostyard.engine.CollectiveException;
import dev.boostyard.federated.wire.DataType;
import dev.boostyard.federated.wire.FederatedGrpc;
import dev.boostyard.federated.wire.FederatedGrpc.FederatedBlockingStub;
import dev.boostyard.federated.wire.ReduceOperation;
import dev.boostyard.testing.Gang;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.TlsChannelCredentials;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The relay, as clients that try each call once see it. */
class RelayTest {
  private static final Operation SUM = new Operation.Allreduce(DataType.UINT8, ReduceOperation.SUM);

  private Federation federation;
  private List<FederatedBlockingStub> sites;

  private void start(RelayLimits limits) throws IOException {
    federation = new Federation(limits);
    sites = Stream.of(0, 1, 2).map(federation::stub).toList();
  }

  private void start() throws IOException {
    start(new RelayLimits(Duration.ofMinutes(2), 1000, 1500));
  }

  @AfterEach
  void stop() {
    federation.close();
  }

  private static Call sum(long sequence, int rank, int value) {
    return new Call(sequence, rank, SUM, ByteString.copyFrom(new byte[] {(byte) value}));
  }

  private CompletableFuture<ByteString> send(Call call) {
    return CompletableFuture.supplyAsync(
        () -> call.send(sites.get(call.rank())), Thread::startVirtualThread);
  }

  private List<ByteString> sumOverAll(long sequence) {
    return Gang.run(3, rank -> sum(sequence, rank, 1 << rank).send(sites.get(rank)));
  }

  private void awaitJoined(int count) throws InterruptedException {
    while (federation.joined.size() < count) {
      Thread.sleep(5);
    }
  }

  @Test
  void buffersAreJoinedInRankOrder() throws IOException {
    start();
    List<String> texts = List.of("one", "", "three");

    List<List<String>> replies =
        Gang.run(
            3,
            rank ->
                Stream.of(
                        new Call(
                            0,
                            rank,
                            new Operation.Allgather(),
                            ByteString.copyFromUtf8("r" + rank)),
                        new Call(
                            1,
                            rank,
                            new Operation.AllgatherV(),
                            ByteString.copyFromUtf8(texts.get(rank))),
                        new Call(
                            2,
                            rank,
                            new Operation.Broadcast(2),
                            ByteString.copyFromUtf8(texts.get(rank))))
                    .map(call -> call.send(sites.get(rank)).toStringUtf8())
                    .toList());

    assertThat(replies).containsOnly(List.of("r0r1r2", "onethree", "three"));
    assertThat(federation.joined).containsExactlyInAnyOrder("a", "b", "c");
  }

  @Test
  void aRepeatGetsTheTrueReplyAndCountsOnce() throws Exception {
    start();
    ByteString seven = sum(0, 0, 7).buffer();
    CompletableFuture<ByteString> first = send(sum(0, 0, 1));
    awaitJoined(1);
    List<CompletableFuture<ByteString>> inFlight =
        List.of(first, send(sum(0, 0, 1)), send(sum(0, 1, 2)));
    awaitJoined(2);

    assertThat(first).isNotDone();
    assertThat(sum(0, 2, 4).send(sites.get(2))).isEqualTo(seven);
    assertThat(inFlight).extracting(CompletableFuture::join).containsOnly(seven);
    assertThat(sum(0, 1, 2).send(sites.get(1))).as("just finished").isEqualTo(seven);

    sumOverAll(1);
    assertThatThrownBy(() -> sum(0, 1, 2).send(sites.get(1))).hasMessageContaining("OUT_OF_RANGE");
    assertThat(sumOverAll(2)).as("a stale copy harms nobody").containsOnly(seven);
  }

  static Stream<Arguments> misfits() {
    ByteString one = sum(0, 0, 1).buffer();
    return Stream.of(
        Arguments.of(
            new Call(0, 1, new Operation.Allgather(), one),
            "site 'b' sent Allgather with 1 bytes, but site 'a' sent Allreduce (SUM of UINT8)"),
        Arguments.of(
            new Call(0, 1, SUM, one.concat(one)),
            "site 'b' sent Allreduce (SUM of UINT8) with 2 bytes, but"),
        Arguments.of(
            new Call(0, 1, new Operation.Broadcast(3), one),
            "site 'b' sent Broadcast from rank 3 with 1 bytes, which"),
        Arguments.of(
            new Call(0, 1, SUM, ByteString.copyFrom(new byte[1001])),
            "site 'b' sent a message of over 1000 bytes"),
        Arguments.of(sum(0, 0, 2), "site 'a' sent the call again with other content"),
        Arguments.of(sum(1, 0, 1), "site 'a' skipped to call 1"));
  }

  @ParameterizedTest
  @MethodSource("misfits")
  void aCallThatDoesNotFitAbortsForEveryone(Call misfit, String message) throws Exception {
    start();
    CompletableFuture<ByteString> waiting = send(sum(0, 0, 1));
    awaitJoined(1);

    assertThatThrownBy(send(misfit)::join)
        .hasMessageMatching(".*(ABORTED|RESOURCE_EXHAUSTED|CANCELLED).*");
    assertThatThrownBy(waiting::join).hasMessageContaining(message);
    assertThatThrownBy(send(sum(0, 2, 1))::join).hasMessageContaining(message);
    assertThat(federation.abort())
        .hasMessageContaining(message)
        .returns(MISMATCH, AbortedException::reason);
  }

  @Test
  void anExchangesMemoryIsBounded() throws Exception {
    start();
    ByteString large = ByteString.copyFrom(new byte[800]);
    var _ = send(new Call(0, 0, SUM, large));
    awaitJoined(1);

    assertThatThrownBy(send(new Call(0, 2, SUM, large))::join)
        .hasMessageContaining("site 'c' sent")
        .hasMessageContaining("past its limit of 1500");
  }

  @Test
  void aSilentSiteIsNamed() throws IOException {
    start(new RelayLimits(Duration.ofSeconds(2)));
    sumOverAll(0);
    var _ = send(sum(1, 0, 1));

    assertThatThrownBy(send(sum(1, 2, 1))::join)
        .hasMessageContaining("nothing came from site 'b' for 2 s, at call 1");
    assertThat(federation.abort().reason()).isEqualTo(SILENT);
  }

  @Test
  void hangingUpEndsTheJobWellOnlyIfAllDoItTogether() throws Exception {
    start();
    sumOverAll(0);
    sites.forEach(site -> ((ManagedChannel) site.getChannel()).shutdownNow());
    assertThat(federation.exchanges()).isEqualTo(1);
    stop();

    start();
    sumOverAll(0);
    ((ManagedChannel) sites.get(1).getChannel()).shutdownNow();
    var _ = send(sum(1, 2, 1));
    assertThatThrownBy(send(sum(1, 0, 1))::join).hasMessageContaining("site 'b' went away");
    assertThat(federation.abort().reason()).isEqualTo(LEFT);
  }

  @Test
  void hangingUpTogetherBetweenTheMarkersFailsTheJob() throws Exception {
    start();
    broadcast(0, Markers.START);
    sumOverAll(1);
    sites.forEach(site -> ((ManagedChannel) site.getChannel()).shutdownNow());
    assertThat(federation.abort()).hasMessageContaining("every site went away at call 2");
    stop();

    start();
    broadcast(0, Markers.START);
    broadcast(1, Markers.FINISH);
    sites.forEach(site -> ((ManagedChannel) site.getChannel()).shutdownNow());
    assertThat(federation.exchanges()).isEqualTo(2);
  }

  private void broadcast(long sequence, String word) {
    IntStream.range(0, 3)
        .mapToObj(
            rank ->
                send(
                    new Call(
                        sequence, rank, new Operation.Broadcast(0), ByteString.copyFromUtf8(word))))
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Test
  void anotherSitesRankIsRefused() throws IOException {
    start();

    assertThatThrownBy(() -> sum(0, 0, 1).send(sites.get(2)))
        .hasMessage("PERMISSION_DENIED: site 'c' has rank 2, but called as rank 0");
    assertThat(federation.joined).isEmpty();
    assertThat(federation.abort().reason()).isEqualTo(MISMATCH);
  }

  @Test
  void strangersAreRefusedAndChangeNothing() throws IOException {
    start();
    var trusting = (TlsChannelCredentials) SITES.getFirst().forClient();
    List<ChannelCredentials> failHandshake =
        List.of(
            InsecureChannelCredentials.create(),
            TlsChannelCredentials.newBuilder()
                .trustManager(trusting.getTrustManagers().getFirst())
                .build(),
            Federation.site(Authority.create(), "a").forClient(),
            Federation.server(Federation.NAME).forClient());
    ManagedChannel namesake =
        federation.dial(Federation.site(Federation.AUTHORITY, "a").forClient());

    for (ChannelCredentials stranger : failHandshake) {
      assertThatThrownBy(
              () -> sum(0, 0, 9).send(FederatedGrpc.newBlockingStub(federation.dial(stranger))))
          .hasMessageMatching("(?s)(UNAVAILABLE|UNKNOWN).*");
    }
    assertThatThrownBy(() -> sum(0, 0, 9).send(FederatedGrpc.newBlockingStub(namesake)))
        .hasMessageStartingWith("PERMISSION_DENIED");
    assertThat(federation.joined).isEmpty();
    assertThat(sumOverAll(0)).containsOnly(sum(0, 0, 7).buffer());
  }

  @Test
  void anEarlierAttemptsClientCannotEnter() throws IOException {
    start();
    String earlier = Relay.nameOf("job", 0);

    assertThatThrownBy(
            () -> new RelayLink(HOST, federation.relay.port(), earlier, SITES.getFirst(), _ -> {}))
        .isInstanceOf(CollectiveException.class)
        .hasMessageContaining("is not this job's relay");
    assertThatThrownBy(send(sum(40, 0, 1))::join).hasMessageContaining("OUT_OF_RANGE");
    assertThat(sumOverAll(0)).containsOnly(sum(0, 0, 7).buffer());
  }
}
