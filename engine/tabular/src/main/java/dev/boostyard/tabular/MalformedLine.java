package dev.boostyard.tabular;

/** A line of a piece of text cannot be parsed. Whoever knows where the piece starts reports it. */
final class MalformedLine extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Counted from 1 in the piece. */
  final long line;

  final String cause;
  final boolean endsInQuote;

  MalformedLine(long line, String cause) {
    this(line, cause, false);
  }

  MalformedLine(long line, String cause, boolean endsInQuote) {
    super(cause);
    this.line = line;
    this.cause = cause;
    this.endsInQuote = endsInQuote;
  }
}
