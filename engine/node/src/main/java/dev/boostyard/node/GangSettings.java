package dev.boostyard.node;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import dev.boostyard.collective.SocketCollective;
import dev.boostyard.collective.TrackerAddress;
import dev.boostyard.engine.Trainer;
import java.util.Map;

/** A node's place in its gang, which it learns from the {@code DMLC_*} variables. */
public record GangSettings(int rank, int size, TrackerAddress tracker, String secret) {
  public static final GangSettings ALONE =
      new GangSettings(0, 1, new TrackerAddress("localhost", 0), "");

  private static final String RANK = "DMLC_TASK_ID";
  private static final String SIZE = "DMLC_NUM_WORKER";
  private static final String HOST = "DMLC_TRACKER_URI";
  private static final String PORT = "DMLC_TRACKER_PORT";
  private static final String SECRET = "BOOSTYARD_GANG_SECRET";

  /** With none of the variables set, the node is alone. */
  public static GangSettings of(Map<String, String> environment) {
    if (!environment.containsKey(SIZE) && !environment.containsKey(RANK)) {
      return ALONE;
    }
    int size = number(environment, SIZE, 1, 65_536);
    if (size == 1 && !environment.containsKey(RANK)) {
      return ALONE;
    }
    int rank = number(environment, RANK, 0, size - 1);
    if (size == 1) {
      return ALONE;
    }
    int port = number(environment, PORT, rank == 0 ? 0 : 1, 65_535);
    var tracker = new TrackerAddress(text(environment, HOST), port);
    String secret = environment.getOrDefault(SECRET, "");
    if (secret.isEmpty() && !tracker.isLoopback()) {
      throw PARAMETER.error(
          "%s is not set; give every node the same random text, to keep strangers out of the gang"
              .formatted(SECRET));
    }
    return new GangSettings(rank, size, tracker, secret);
  }

  private static String text(Map<String, String> environment, String name) {
    String text = environment.getOrDefault(name, "").strip();
    if (text.isEmpty()) {
      throw PARAMETER.error(
          "%s is not set; a gang needs %s, %s, %s and %s".formatted(name, SIZE, RANK, HOST, PORT));
    }
    return text;
  }

  private static int number(Map<String, String> environment, String name, int least, int most) {
    String text = text(environment, name);
    int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    if (value < least || value > most) {
      throw PARAMETER.error(
          "%s is '%s'; choose a whole number from %d to %d".formatted(name, text, least, most));
    }
    return value;
  }

  public Map<String, String> toEnvironment() {
    return Map.of(
        RANK, String.valueOf(rank),
        SIZE, String.valueOf(size),
        HOST, tracker.host(),
        PORT, String.valueOf(tracker.port()),
        SECRET, secret);
  }

  public SocketCollective.Builder collective() {
    return SocketCollective.builder(rank, size, tracker)
        .secret(secret)
        .arithmeticVersion(Trainer.ARITHMETIC_VERSION);
  }

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return "rank " + rank + " of " + size + " at " + tracker;
  }
}
