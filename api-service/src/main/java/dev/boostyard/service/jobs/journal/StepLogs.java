package dev.boostyard.service.jobs.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.boostyard.api.LogLine;
import dev.boostyard.api.Quantities;
import dev.boostyard.protocol.v1.LogEntry;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobState;
import dev.boostyard.store.journal.JournalBatch;
import java.time.Instant;

/** Gathers a locked job's new log lines, and holds each step to its limit. */
public final class StepLogs {
  /** Roughly what a line takes in the database beside its text. */
  private static final int LINE_BYTES = 64;

  /** Past the limit, there is this much more room for errors, which say why the job failed. */
  private static final int ERROR_BYTES = 256 << 10;

  private static final int MAX_TEXT_LENGTH = 16_384;

  private final JobEntity job;
  private final long limit;
  private final JobState.Terms terms;
  private final JournalBatch batch;
  private long[] bytesByRank;

  public StepLogs(JobEntity job, long limit, JournalBatch batch) {
    this.batch = batch;
    this.job = job;
    this.limit = limit;
    this.terms = job.state().terms();
    this.bytesByRank = job.log().bytes();
  }

  public void add(Report report) {
    add(report, report.getLog().getLevel(), report.getLog().getText());
  }

  /** Adds text to the log of a report's step. */
  public void add(Report report, LogEntry.Level severity, String entry) {
    int rank = report.getNode().getRank();
    bytesByRank = Longs.ensureCapacity(bytesByRank, rank + 1, 0);
    String level =
        switch (severity) {
          case WARNING -> "warning";
          case ERROR -> "error";
          case INFO, UNRECOGNIZED -> "info";
        };
    long allowed = limit + (level.equals("error") ? ERROR_BYTES : 0);
    // One entry never poses as two, such as a line of another step.
    for (String text : storable(entry).split("\\R", -1)) {
      long before = bytesByRank[rank];
      if (before >= allowed) {
        return;
      }
      bytesByRank[rank] += text.getBytes(UTF_8).length + LINE_BYTES;
      addLine(report, level, text);
      if (before < limit && bytesByRank[rank] >= limit) {
        addLine(
            report,
            "warning",
            "this step's log has reached its limit of %s; from here on, only errors are kept"
                .formatted(Quantities.formatBytes(limit)));
      }
    }
  }

  public void finish() {
    job.log().setBytes(bytesByRank);
  }

  /** A report that the database refused would be sent again for ever. PostgreSQL refuses NUL. */
  public static String storable(String text) {
    return storable(text, MAX_TEXT_LENGTH);
  }

  static String storable(String text, int longest) {
    String bounded =
        text.length() > longest
            ? text.substring(0, text.offsetByCodePoints(longest + 1, -1)) + "…"
            : text;
    return bounded.replace('\0', '\uFFFD');
  }

  private void addLine(Report report, String level, String text) {
    // A wild clock on the agent must not make a row that the database refuses.
    Instant time = Instant.ofEpochMilli(Math.clamp(report.getTimeMillis(), 0, 1L << 47));
    NodeId node = report.getNode();
    batch.add(
        job.id(),
        new LogLine(
            job.log().nextLine(),
            time,
            node.getAttempt(),
            terms.nameOfStep(node.getRank()),
            level,
            text));
  }
}
