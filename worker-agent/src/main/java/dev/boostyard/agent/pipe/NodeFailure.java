package dev.boostyard.agent.pipe;

import dev.boostyard.api.Quantities;
import dev.boostyard.engine.CollectiveException;
import dev.boostyard.engine.DeviceException;
import dev.boostyard.engine.InvalidInputException;

/** Why a node failed, with a stable code. */
public record NodeFailure(Category category, String code, String message) implements NodeMessage {
  /** Whose fault it was. */
  public enum Category {
    USER,
    RESOURCES,
    PEER,
    INTERNAL,
    /** Nobody's: the agent is stopping. */
    EVICTED
  }

  public NodeFailure {
    message = Pipe.abridge(message);
  }

  public static NodeFailure of(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    return switch (failure) {
      case InvalidInputException invalid -> new NodeFailure(Category.USER, invalid.code(), message);
      case CollectiveException _ -> new NodeFailure(Category.PEER, "peer_lost", message);
      case DeviceException gpu ->
          new NodeFailure(
              gpu.kind() == DeviceException.Kind.FAILED ? Category.INTERNAL : Category.RESOURCES,
              gpu.code(),
              message);
      case OutOfMemoryError _ -> outOfMemory(Runtime.getRuntime().maxMemory());
      default -> internal(failure.toString());
    };
  }

  public static NodeFailure internal(String message) {
    return new NodeFailure(Category.INTERNAL, "internal_error", message);
  }

  public static NodeFailure outOfMemory(long heapBytes) {
    return new NodeFailure(
        Category.RESOURCES,
        "out_of_memory",
        "the node ran out of memory with a heap of %s; give it more memory, or use more nodes"
            .formatted(Quantities.formatBytes(heapBytes)));
  }
}
