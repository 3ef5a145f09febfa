package dev.boostyard.agent.code;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ApiJson;
import dev.boostyard.protocol.v1.CodeProgress;
import dev.boostyard.protocol.v1.LogEntry.Level;
import dev.boostyard.protocol.v1.Metric;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Follows the file to which {@code _reporting.py} and {@code run.py} append lines of JSON. */
final class Reports implements Closeable {
  /** One line. */
  record Report(
      @Nullable Integer done,
      @Nullable Integer total,
      boolean isRound,
      @Nullable List<@Nullable Value> metrics,
      @Nullable String failure,
      boolean lostPeer) {}

  /** One metric. */
  record Value(@Nullable String set, @Nullable String name, @Nullable Double value) {}

  private static final int LONGEST_LINE = 256 << 10;

  private final InputStream file;
  private final CodeListener listener;
  private final Lines lines = new Lines(LONGEST_LINE, this::hear);
  private final byte[] buffer = new byte[8192];
  private @Nullable Report failure;
  private boolean hasWarned;

  /** Opens the file before any code runs, so it is this file whatever becomes of its name. */
  Reports(Path file, CodeListener listener) throws IOException {
    this.file = Files.newInputStream(Files.createFile(file));
    this.listener = listener;
  }

  void readNew() throws IOException, InterruptedException {
    for (int count; (count = file.read(buffer)) > 0; ) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      lines.add(buffer, count);
    }
  }

  Optional<Report> failure() {
    return Optional.ofNullable(failure);
  }

  private void hear(String line) throws InterruptedException {
    try {
      Report report = line.isEmpty() ? null : ApiJson.mapper().readValue(line, Report.class);
      if (report != null && report.failure() != null) {
        failure = report;
      } else if (report != null) {
        listener.progress(progressOf(report));
      }
    } catch (JacksonException _) {
      if (!hasWarned) {
        hasWarned = true;
        listener.line(Level.WARNING, "BOOSTYARD_REPORTS was given a line that is no report");
      }
    }
  }

  private static CodeProgress progressOf(Report report) {
    var progress = CodeProgress.newBuilder().setIsRound(report.isRound());
    Optional.ofNullable(report.done()).ifPresent(progress::setDone);
    Optional.ofNullable(report.total()).ifPresent(progress::setTotal);
    if (report.metrics() != null) {
      for (Value metric : report.metrics()) {
        if (metric != null && metric.set() != null && metric.name() != null) {
          progress.addMetrics(
              Metric.newBuilder()
                  .setSet(metric.set())
                  .setName(metric.name())
                  .setValue(requireNonNullElse(metric.value(), Double.NaN)));
        }
      }
    }
    return progress.build();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
