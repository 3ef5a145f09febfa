package dev.boostyard.service.agents;

import dev.boostyard.protocol.v1.NodeId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The assigned nodes that an agent's heartbeats leave out, and since when. */
final class MissingNodes {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Map<NodeId, Instant> since = new HashMap<>();

  void update(List<NodeId> assigned, List<NodeId> held, Instant now) {
    Set<NodeId> missing = new HashSet<>(assigned);
    held.forEach(missing::remove);
    since.keySet().retainAll(missing);
    missing.forEach(node -> since.putIfAbsent(node, now));
  }

  boolean any() {
    return !since.isEmpty();
  }

  List<NodeId> overdue(Instant now) {
    return since.entrySet().stream()
        .filter(node -> !now.isBefore(node.getValue().plus(PATIENCE)))
        .map(Map.Entry::getKey)
        .toList();
  }
}
