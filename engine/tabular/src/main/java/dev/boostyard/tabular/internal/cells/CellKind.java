package dev.boostyard.tabular.internal.cells;

/** What one cell looks like. Only a whole column can settle the ambiguous kinds. */
public enum CellKind {
  /** Empty, or null in Parquet. */
  EMPTY(Family.NONE),
  /** NA, null and the like. */
  MISSING_WORD(Family.NONE),
  /** A number with neither point nor comma: 12, 1e5, inf. */
  PLAIN(Family.NUMBER),
  /** 01234. */
  ZERO_PADDED(Family.NUMBER),
  /** 1.5 and 1,234,567 need a decimal point. */
  POINT(Family.NUMBER),
  /** 1,5 and 1.234.567 need a decimal comma. */
  COMMA(Family.NUMBER),
  /** 1.234. */
  POINT_OR_GROUPED(Family.NUMBER),
  /** 1,234. */
  COMMA_OR_GROUPED(Family.NUMBER),
  BOOLEAN(Family.BOOLEAN),
  /** 2024-01-31, 31 Jan 2024 12:30. */
  DATE(Family.DATE),
  /** 31/01/2024. */
  DAY_FIRST(Family.DATE),
  /** 01/31/2024. */
  MONTH_FIRST(Family.DATE),
  /** 01/02/2024. */
  DAY_OR_MONTH(Family.DATE),
  /** 24/01/31, which may also start with its year. */
  SHORT_YEAR(Family.DATE),
  /** 12:30. */
  TIME(Family.CLOCK),
  /** 2 days 12:30:00, PT5M. */
  DURATION(Family.CLOCK),
  /** $5, 12%, 5 EUR. */
  WITH_UNIT(Family.TEXT),
  /** ?, -, and other text with no letter or digit. */
  PLACEHOLDER(Family.TEXT),
  TEXT(Family.TEXT);

  /** Kinds that can share a column. */
  public enum Family {
    NONE,
    NUMBER,
    BOOLEAN,
    DATE,
    CLOCK,
    TEXT;

    /** Whether such cells stand for numbers. */
    public boolean hasValue() {
      return this != NONE && this != TEXT;
    }
  }

  public final Family family;

  CellKind(Family family) {
    this.family = family;
  }
}
