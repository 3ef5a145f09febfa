package dev.boostyard.engine.internal.dataset;

import static dev.boostyard.engine.Collective.Reduction.MIN;
import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.internal.support.Team;
import java.util.List;
import java.util.function.Supplier;

/**
 * Collects what is wrong with rows, so that every node fails with the same message, about the first
 * bad row of the whole set, wherever that row lies.
 */
final class BadRows {
  private final String source;
  private long firstRow = Long.MAX_VALUE;
  private String problem = "";

  /** The source completes "row 7 of …". */
  BadRows(String source) {
    this.source = source;
  }

  synchronized void report(long row, Supplier<String> whatIsWrong) {
    if (row < firstRow) {
      firstRow = row;
      problem = whatIsWrong.get();
    }
  }

  /** Every node calls this, with or without reports. */
  synchronized void failIfAny(Team team) {
    long first = team.nodes().allreduce(firstRow, MIN);
    if (first != Long.MAX_VALUE) {
      if (!team.nodes().mayMoveRows()) {
        throw withheld(first);
      }
      List<String> problems = team.gather(first == firstRow ? List.of(problem) : List.of());
      throw DATA.error("row %s of %s: %s".formatted(first + 1, source, problems.getFirst()));
    }
  }

  /** The problem may quote a cell, so only the row's own node has it, and only as the cause. */
  private InvalidInputException withheld(long first) {
    String message =
        "row %s of %s cannot be used; the log at its site says why".formatted(first + 1, source);
    return first == firstRow ? DATA.error(message, DATA.error(problem)) : DATA.error(message);
  }
}
