package dev.boostyard.service.agents;

import dev.boostyard.protocol.v1.Report;
import java.util.ArrayList;
import java.util.List;

/** An agent's reports that wait to be stored. While it is full, further ones wait at the agent. */
final class Inbox {
  private static final int MOST_BYTES = 1 << 20;

  /** Roughly what a report takes in memory beside its content. */
  private static final int REPORT_OVERHEAD = 1 << 10;

  private final Runnable requestMessage;
  private final List<Report> reports = new ArrayList<>();
  private long bytes;

  /** The stream delivers one message for each call of {@code requestMessage}. */
  Inbox(Runnable requestMessage) {
    this.requestMessage = requestMessage;
  }

  static long weight(Report report) {
    return (long) report.getSerializedSize() + REPORT_OVERHEAD;
  }

  void add(Report report) {
    synchronized (this) {
      reports.add(report);
      bytes += weight(report);
      if (isFull()) {
        return;
      }
    }
    requestMessage.run();
  }

  List<Report> takeAll() {
    List<Report> taken;
    boolean wasFull;
    synchronized (this) {
      taken = List.copyOf(reports);
      wasFull = isFull();
      reports.clear();
      bytes = 0;
    }
    if (wasFull) {
      requestMessage.run();
    }
    return taken;
  }

  synchronized boolean isEmpty() {
    return reports.isEmpty();
  }

  synchronized boolean isFull() {
    return bytes >= MOST_BYTES;
  }
}
