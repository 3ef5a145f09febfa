package dev.boostyard.engine.internal.dataset;

import static dev.boostyard.engine.Collective.Reduction.MIN;
import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.BadCellException.Fault;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.List;
import java.util.function.Supplier;

/**
 * Collects what is wrong with rows, so that every node fails with the same message, about the first
 * bad row of the whole set, wherever that row lies.
 */
final class BadRows {
  private final String set;
  private long firstRow = Long.MAX_VALUE;
  private Fault fault = Fault.ofRow("");

  BadRows(String set) {
    this.set = set;
  }

  synchronized void report(long row, Supplier<Fault> whatIsWrong) {
    if (row < firstRow) {
      firstRow = row;
      fault = whatIsWrong.get();
    }
  }

  /** Every node calls this, with or without reports. */
  synchronized void failIfAny(ExecutionContext context) {
    long first = context.gang().allreduce(firstRow, MIN);
    if (first != Long.MAX_VALUE) {
      if (!context.gang().mayMoveRows()) {
        throw withheld(first);
      }
      List<String> mine = List.of(fault.column(), fault.subject(), fault.value(), fault.reason());
      List<String> parts = context.gather(first == firstRow ? mine : List.of());
      throw new BadCellException(
          set, first, new Fault(parts.get(0), parts.get(1), parts.get(2), parts.get(3)));
    }
  }

  /** The fault may quote a cell, so only the row's own node has it, and only as the cause. */
  private InvalidInputException withheld(long first) {
    String message =
        "row %s of %s cannot be used; the log at its site says why"
            .formatted(first + 1, BadCellException.describeSet(set));
    return first == firstRow
        ? DATA.error(message, DATA.error(fault.toString()))
        : DATA.error(message);
  }
}
