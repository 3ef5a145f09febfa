package dev.boostyard.federated;

/** A relay has ended its job's exchanges for every site. The message names the one at fault. */
public final class AbortedException extends Exception {
  private static final long serialVersionUID = 1;

  /** What the site did. */
  public enum Reason {
    /** Its call did not fit the others', or the relay's limits. It would do so again. */
    MISMATCH,
    SILENT,
    /** It failed or went away, and may know better why. */
    LEFT
  }

  private final Reason reason;

  AbortedException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
