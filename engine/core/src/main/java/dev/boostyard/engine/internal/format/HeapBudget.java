package dev.boostyard.engine.internal.format;

import static dev.boostyard.engine.InvalidInputException.Kind.MODEL;

/** Stops a decoder before it fills the heap: a byte of a file can take dozens in memory. */
final class HeapBudget {
  private static final int OBJECT_BYTES = 96;

  private final long limit;
  private long spent;

  HeapBudget(long limit) {
    this.limit = limit;
  }

  /** Counts a key or value that the document keeps, without what it contains. */
  <T> T keep(T value) {
    spent += value instanceof Number ? Long.BYTES : OBJECT_BYTES;
    spent += value instanceof String text ? text.length() : 0;
    requireRoom(0);
    return value;
  }

  /** Checks for room that is needed only for a while. */
  void requireRoom(long bytes) {
    if (spent + bytes > limit) {
      throw MODEL.error(
          "reading the model takes more than %d MiB of memory; if it is sound, give Java more heap"
              .formatted(limit >> 20));
    }
  }
}
