package dev.boostyard.agent.code;

import dev.boostyard.agent.pipe.ExitCodes;
import dev.boostyard.agent.pipe.NodeFailure;
import dev.boostyard.api.ErrorCode;

/** Users' code, or the making of its environment, did not end well. */
public final class CodeFailure extends Exception {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;
  private final int exitCode;

  CodeFailure(ErrorCode code, String message, int exitCode) {
    super(message);

    this.code = code;
    this.exitCode = exitCode;
  }

  static CodeFailure of(ErrorCode code, String subject, Supervised.Exit exit) {
    String message =
        subject
            + " "
            + ExitCodes.describe(exit.code())
            + (exit.lastOutput().isBlank() ? "" : "; its last output:\n" + exit.lastOutput());
    return new CodeFailure(code, message, exit.code());
  }

  static CodeFailure overLimit(ErrorCode code, String message) {
    return new CodeFailure(code, message, 0);
  }

  CodeFailure withHint(String hint) {
    return new CodeFailure(code, getMessage() + "\n" + hint, exitCode);
  }

  public NodeFailure toNodeFailure() {
    return new NodeFailure(code, String.valueOf(getMessage()));
  }

  public int exitCode() {
    return exitCode;
  }
}
