package dev.boostyard.tabular.internal.io;

/** A line of a chunk of text cannot be parsed. Whoever knows where the chunk starts reports it. */
public final class MalformedLine extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Counted from 1 in the chunk. */
  public final long line;

  public final String cause;
  public final boolean endsInQuote;

  public MalformedLine(long line, String cause) {
    this(line, cause, false);
  }

  public MalformedLine(long line, String cause, boolean endsInQuote) {
    super(cause);
    this.line = line;
    this.cause = cause;
    this.endsInQuote = endsInQuote;
  }
}
