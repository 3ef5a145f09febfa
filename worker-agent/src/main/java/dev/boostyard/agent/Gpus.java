package dev.boostyard.agent;

import dev.boostyard.engine.DeviceException;
import dev.boostyard.engine.cuda.Card;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The agent's GPUs, each lent to one node at a time. */
final class Gpus {
  private static final String VISIBLE = "CUDA_VISIBLE_DEVICES";

  /** GPUs that one node has to itself. Close it only once the node's process is gone. */
  final class Loan implements AutoCloseable {
    private final List<String> lent;

    private Loan(List<String> lent) {
      this.lent = lent;
    }

    /** Lets the process see these GPUs, from {@code cuda:0} on, and no others. */
    ProcessBuilder confine(ProcessBuilder process) {
      process.environment().putAll(variables());
      return process;
    }

    Map<String, String> variables() {
      return Map.of(VISIBLE, String.join(",", lent));
    }

    @Override
    public void close() {
      takeBack(lent);
    }
  }

  private final int count;

  /** As {@code CUDA_VISIBLE_DEVICES} names them. */
  private final List<String> free;

  Gpus(List<String> names) {
    count = names.size();
    free = new ArrayList<>(names);
  }

  /** Finds the GPUs that this process can see and train on, and logs them, or why there is none. */
  static Gpus discover(Consumer<String> log) {
    // The variable renumbers GPUs, and may name them by UUID, as for MIG, so its words are passed
    // on.
    String chosen = System.getenv(VISIBLE);
    List<String> names = new ArrayList<>();
    try {
      for (Card card : Card.visible()) {
        int number = card.ordinal();
        String name = chosen == null ? Integer.toString(number) : chosen.split(",", -1)[number];
        log.accept("GPU %s: %s%s".formatted(name, card, card.isSupported() ? "" : " is too old"));
        if (card.isSupported()) {
          names.add(name.strip());
        }
      }
    } catch (DeviceException e) {
      log.accept("no GPU: " + e.getMessage());
    }
    return new Gpus(names);
  }

  int count() {
    return count;
  }

  /** Waits if need be: the service gives out a stopped node's GPU before its process has ended. */
  synchronized Loan lend(int wanted) throws InterruptedException {
    if (wanted > count) {
      throw new IllegalStateException(
          "the node is assigned %s GPUs, and the agent has %s".formatted(wanted, count));
    }
    while (free.size() < wanted) {
      wait();
    }
    var loan = new Loan(List.copyOf(free.subList(0, wanted)));
    free.removeAll(loan.lent);
    return loan;
  }

  private synchronized void takeBack(List<String> lent) {
    free.addAll(lent);
    notifyAll();
  }
}
