package dev.boostyard.agent.pipe;

import java.io.IOException;
import java.nio.file.Path;

/**
 * Asks the agent to keep a result. A file is at {@link #fileBeside} the agent's socket. The answer
 * is {@link NodeMessage.Kept} once the result is safe, or else a {@link NodeFailure}.
 */
public sealed interface ResultRequest extends NodeMessage {
  /** From rank 0, before its model. */
  record KeepOutOfFold() implements ResultRequest {}

  /** {@code totalRows} are those of the whole dataset. */
  record KeepPart(int number, long totalRows) implements ResultRequest {}

  /** From rank 0, once every part is kept: they are to appear at the job's destination. */
  record Publish(long totalRows) implements ResultRequest {}

  /** A node has one result at a time. */
  static Path fileBeside(Path socket) {
    return socket.resolveSibling("result");
  }

  /** Returns once the result is safe, and otherwise throws {@link NodeFailure.Refusal}. */
  default void send(Path socket) throws IOException {
    try (Pipe agent = Pipe.open(socket, this)) {
      if (agent.receive() instanceof NodeFailure failure) {
        throw new NodeFailure.Refusal(failure);
      }
    }
  }
}
