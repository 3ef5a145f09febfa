package dev.boostyard.engine.data;

import java.util.Locale;

/**
 * What a column's values stand for. All but categories reach the trees as numbers. Of two kinds
 * that go with each other, the later holds the values of both.
 */
public enum ValueKind {
  /** Nothing says: the column had no values, or the model has no record. */
  UNKNOWN,
  /** 1 for true and 0 for false. */
  BOOLEAN,
  NUMBER,
  /** Days since 1970-01-01. */
  DATE,
  /** Days since 1970-01-01 00:00 UTC, with a fraction. */
  TIMESTAMP,
  /** A time of day, as a fraction of the day. */
  TIME,
  /** A length of time, in days. */
  DURATION,
  CATEGORY;

  /** The name in model files, messages and the API. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether values of the two kinds lie on one scale, as dates and timestamps do. */
  public boolean goesWith(ValueKind other) {
    return this == UNKNOWN || other == UNKNOWN || widest() == other.widest();
  }

  private ValueKind widest() {
    return switch (this) {
      case BOOLEAN -> NUMBER;
      case DATE -> TIMESTAMP;
      case TIME -> DURATION;
      default -> this;
    };
  }
}
