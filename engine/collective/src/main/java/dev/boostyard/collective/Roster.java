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

  private final int size;
  private final int arithmeticVersion;
  private final Timeouts timeouts;
  private final SortedMap<Integer, InetSocketAddress> addresses = new TreeMap<>();
  private final SortedMap<Integer, Status> statuses = new TreeMap<>();

  Roster(int size, int arithmeticVersion, Timeouts timeouts) {
    this.size = size;
    this.arithmeticVersion = arithmeticVersion;
    this.timeouts = timeouts;
  }

  /** Enrols a rank, or says why the gang cannot form with it. */
  Optional<String> enrol(Hello hello, InetAddress address) {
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
    if (addresses.putIfAbsent(hello.rank(), new InetSocketAddress(address, hello.port())) != null) {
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

  void update(int rank, Status status) {
    statuses.put(rank, status);
  }

  /** What is wrong with a gang of this age, if anything. */
  Optional<String> fault(Duration age) {
    if (!isWhole() && age.compareTo(timeouts.join()) > 0) {
      return Optional.of(
          ranks(rank -> !addresses.containsKey(rank))
              + " did not join the gang within "
              + Timeouts.describe(timeouts.join()));
    }
    return outOfStep().or(this::overdue);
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
