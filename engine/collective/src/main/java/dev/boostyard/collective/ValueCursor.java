package dev.boostyard.collective;

import dev.boostyard.engine.Collective.Reduction;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/** A cursor over values to send or receive, which wraps from {@code end} round to {@code start}. */
final class ValueCursor {
  private final long[] values;
  private final int start;
  private final int end;
  private int position;
  private int remaining;

  ValueCursor(long[] values, int start, int end, int first, int count) {
    this.values = values;
    this.start = start;
    this.end = end;
    this.position = first;
    this.remaining = count;
  }

  int remaining() {
    return remaining;
  }

  /** Copies as many of the next values as fit. */
  void copyTo(LongBuffer buffer) {
    for (int run; (run = nextRun(buffer)) > 0; advance(run)) {
      buffer.put(values, position, run);
    }
  }

  /** Folds all of the buffer into the next values; with no reduction, it replaces them. */
  void takeFrom(LongBuffer buffer, @Nullable Reduction reduction, long[] scratch) {
    for (int run; (run = nextRun(buffer)) > 0; advance(run)) {
      if (reduction == null) {
        buffer.get(values, position, run);
      } else {
        buffer.get(scratch, 0, run);
        fold(reduction, scratch, 0, values, position, run);
      }
    }
  }

  private int nextRun(LongBuffer buffer) {
    if (position == end) {
      position = start;
    }
    return Math.min(Math.min(remaining, end - position), buffer.remaining());
  }

  private void advance(int run) {
    position += run;
    remaining -= run;
  }

  static void fold(Reduction reduction, long[] from, int fromAt, long[] into, int at, int count) {
    switch (reduction) {
      case SUM -> {
        for (int i = 0; i < count; i++) {
          into[at + i] += from[fromAt + i];
        }
      }
      case MIN -> {
        for (int i = 0; i < count; i++) {
          into[at + i] = Math.min(into[at + i], from[fromAt + i]);
        }
      }
      case MAX -> {
        for (int i = 0; i < count; i++) {
          into[at + i] = Math.max(into[at + i], from[fromAt + i]);
        }
      }
    }
  }
}
