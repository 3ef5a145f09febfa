package dev.boostyard.agent.code;

import dev.boostyard.agent.pipe.ExitCodes;
import dev.boostyard.agent.pipe.NodeFailure;

/** Users' code, or the making of its environment, did not end well. */
public final class CodeFailure extends Exception {
  private static final long serialVersionUID = 1;

  private final NodeFailure.Category category;
  private final String code;
  private final int exitCode;

  CodeFailure(NodeFailure.Category category, String code, String message, int exitCode) {
    super(message);
    this.category = category;
    this.code = code;
    this.exitCode = exitCode;
  }

  static CodeFailure of(String code, String subject, Supervised.Exit exit) {
    String message =
        subject
            + " "
            + ExitCodes.describe(exit.code())
            + (exit.lastOutput().isBlank() ? "" : "; its last output:\n" + exit.lastOutput());
    return new CodeFailure(NodeFailure.Category.USER, code, message, exit.code());
  }

  static CodeFailure overLimit(String code, String message) {
    return new CodeFailure(NodeFailure.Category.RESOURCES, code, message, 0);
  }

  CodeFailure withHint(String hint) {
    return new CodeFailure(category, code, getMessage() + "\n" + hint, exitCode);
  }

  public NodeFailure toNodeFailure() {
    return new NodeFailure(category, code, String.valueOf(getMessage()));
  }

  public int exitCode() {
    return exitCode;
  }
}
