package dev.boostyard.service.jobs;

import dev.boostyard.store.ClusterQueries.LiveNode;
import java.util.List;

/** Something that may move a job on. */
public sealed interface Change {
  /** The attempt that it is about. */
  int attempt();

  /** The gang cannot be placed yet. */
  record Waiting(int attempt, String reason) implements Change {}

  /** The gang has its agents, by rank. */
  record Placed(int attempt, List<String> agents) implements Change {}

  record NodeRunning(int attempt, int rank, String phase) implements Change {}

  record NodeSucceeded(int attempt, int rank) implements Change {}

  /** A node has failed: of its own cause, or only because it lost a peer. */
  record NodeFailed(int attempt, int rank, String code, String message, boolean lostPeer)
      implements Change {
    public static NodeFailed of(LiveNode node, String code, String message) {
      return new NodeFailed(node.attempt(), node.nodeRank(), code, message, false);
    }
  }

  /** Time has passed, so the job may be due to settle. */
  record TimePassed(int attempt) implements Change {}

  record Cancelled(int attempt) implements Change {}
}
