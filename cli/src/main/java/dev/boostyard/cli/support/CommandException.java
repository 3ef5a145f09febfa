package dev.boostyard.cli.support;

/** Ends a command with a message that is ready for the user. */
public final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int exitCode;

  private CommandException(int exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  public static CommandException badUsage(String message) {
    return new CommandException(Failures.BAD_USAGE, message);
  }

  public static CommandException failure(String message) {
    return new CommandException(Failures.FAILED, message);
  }

  /** The reader of standard output, such as head, has all it wants. That is no failure. */
  public static CommandException outputClosed() {
    return new CommandException(0, "the output was closed");
  }

  public static int requireAtLeastOne(String flag, int value) {
    if (value < 1) {
      throw badUsage(flag + " is " + value + "; choose 1 or more");
    }
    return value;
  }

  public int exitCode() {
    return exitCode;
  }
}
