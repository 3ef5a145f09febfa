package dev.boostyard.collective;

import static java.util.stream.Collectors.joining;

import dev.boostyard.collective.ControlMessage.Hello;
import dev.boostyard.collective.ControlMessage.Status;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** What the tracker knows of the ranks, and the faults that follow from it. It does no I/O. */
final class Roster {
  private static final int MOST_RANKS_NAMED = 16;

  /** The step that a rank has reached, and how old the gang was when it did. */
  private record Position(long step, Duration since) {}

  private final int size;
  private final int arithmeticVersion;
  private final Timeouts timeouts;
  private final SortedMap<Integer, InetSocketAddress> addresses = new TreeMap<>();
  private final SortedMap<Integer, Status> statuses = new TreeMap<>();
  private final Map<Integer, Position> positions = new HashMap<>();

  Roster(int size, int arithmeticVersion, Timeouts timeouts) {
    this.size = size;
    this.arithmeticVersion = arithmeticVersion;
    this.timeouts = timeouts;
  }

  /** Enrols a rank, or says why the gang cannot form with it. */
  Optional<String> enrol(Hello hello, InetAddress seenAt) {
    if (hello.arithmeticVersion() != arithmeticVersion) {
      return Optional.of(
          "rank %d has arithmetic version %d, but rank 0 has %d; run one release on all nodes"
              .formatted(hello.rank(), hello.arithmeticVersion(), arithmeticVersion));
    }
    if (hello.size() != size) {
      return Optional.of(
          "rank %d expects a gang of %d, but rank 0 one of %d"
              .formatted(hello.rank(), hello.size(), size));
    }
    String host = hello.host().isEmpty() ? seenAt.getHostAddress() : hello.host();
    var address = InetSocketAddress.createUnresolved(host, hello.port());
    if (addresses.putIfAbsent(hello.rank(), address) != null) {
      return Optional.of("two nodes claim rank " + hello.rank());
    }
    return Optional.empty();
  }

  boolean isWhole() {
    return addresses.size() == size;
  }

  List<InetSocketAddress> addresses() {
    return List.copyOf(addresses.values());
  }

  void update(int rank, Status status, Duration age) {
    statuses.put(rank, status);
    positions.merge(
        rank, new Position(status.step(), age), (old, now) -> old.step() == now.step() ? old : now);
  }

  /** The rank has left in good order, so it has sent all that it ever will. */
  void depart(int rank, Duration age) {
    statuses.computeIfPresent(rank, (_, last) -> new Status(last.call(), last.step(), 0, rank));
    positions.put(rank, new Position(Long.MAX_VALUE, age));
  }

  /** What is wrong with a gang of this age, if anything. */
  Optional<String> fault(Duration age) {
    if (!isWhole() && age.compareTo(timeouts.join()) > 0) {
      return Optional.of(
          ranks(rank -> !addresses.containsKey(rank))
              + " did not join the gang within "
              + Timeouts.describe(timeouts.join()));
    }
    return outOfStep().or(() -> cutLink(age)).or(this::overdue);
  }

  /** Different calls may wait for each other without ever exchanging a header. */
  private Optional<String> outOfStep() {
    Map<Long, Map.Entry<Integer, Status>> firstInCall = new HashMap<>();
    for (var rank : statuses.entrySet()) {
      Call call = rank.getValue().call();
      var first = firstInCall.computeIfAbsent(call.number(), _ -> rank);
      if (!first.getValue().call().equals(call)) {
        return Optional.of(
            Call.outOfStep(first.getKey(), first.getValue().call(), rank.getKey(), call));
      }
    }
    return Optional.empty();
  }

  /**
   * The tracker may hear two ranks that cannot hear each other. A rank's wait is then not for a
   * busy peer: that peer has long since reached the same step, where it sends and receives.
   */
  private Optional<String> cutLink(Duration age) {
    for (var waiter : statuses.entrySet()) {
      Status wait = waiter.getValue();
      Position peer = positions.get(wait.awaitedRank());
      if (wait.step() > 0
          && wait.waitedMillis() > timeouts.silence().toMillis()
          && peer != null
          && peer.step() >= wait.step()
          && age.minus(peer.since()).compareTo(timeouts.silence()) > 0) {
        return Optional.of(
            "rank %d is cut off from rank %d: nothing has passed between them for %s"
                .formatted(
                    wait.awaitedRank(), waiter.getKey(), Timeouts.describe(timeouts.silence())));
      }
    }
    return Optional.empty();
  }

  private Optional<String> overdue() {
    return statuses.entrySet().stream()
        .filter(rank -> rank.getValue().waitedMillis() > timeouts.exchange().toMillis())
        .findFirst()
        .map(rank -> blame(rank.getKey(), rank.getValue()));
  }

  private String blame(int waiter, Status wait) {
    String limit = Timeouts.describe(timeouts.exchange());
    IntPredicate isBehind =
        rank ->
            !statuses.containsKey(rank)
                || statuses.get(rank).call().number() < wait.call().number();
    return IntStream.range(0, size).anyMatch(isBehind)
        ? "%s, though alive, did not reach %s within %s"
            .formatted(ranks(isBehind), wait.call(), limit)
        : "rank %d got no answer from rank %d within %s; check the network between them"
            .formatted(waiter, wait.awaitedRank(), limit);
  }

  private String ranks(IntPredicate chosen) {
    List<String> ranks = IntStream.range(0, size).filter(chosen).mapToObj(String::valueOf).toList();
    int unnamed = ranks.size() - MOST_RANKS_NAMED;
    return (ranks.size() == 1 ? "rank " : "ranks ")
        + ranks.stream().limit(MOST_RANKS_NAMED).collect(joining(", "))
        + (unnamed > 0 ? " and " + unnamed + " more" : "");
  }
}
