package dev.boostyard.cli;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.LogLine;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.BoostyardException;
import java.time.Duration;
import java.util.concurrent.CancellationException;

/** Shows a job's progress until it ends. An interrupt cancels the job. */
final class JobWatcher {
  private static final Duration QUEUE_POLL = Duration.ofSeconds(2);

  /** A job is final when its log ends; this is only a margin. */
  private static final Duration SETTLING = Duration.ofMinutes(1);

  private final BoostyardClient client;
  private final String name;
  private final Display display;

  JobWatcher(BoostyardClient client, String name, Display display) {
    this.client = client;
    this.name = name;
    this.display = display;
  }

  Job watch() {
    Thread queueWatcher = Thread.ofPlatform().daemon().start(this::explainWaiting);
    try {
      client.followLogs(name, this::show);
      return client.waitForJob(name, SETTLING);
    } catch (CancellationException _) {
      Thread.interrupted();
      display.say("cancelling job " + name);
      return client.cancelJob(name);
    } finally {
      queueWatcher.interrupt();
      display.finish();
    }
  }

  /** Errors are left to the end, where the job names the real cause and not every peer's echo. */
  private void show(LogLine line) {
    boolean isOtherRanksTiming =
        !line.step().equals("node-0") && line.text().startsWith("seconds:");
    if (!line.level().equals("error") && !isOtherRanksTiming) {
      display.log("[" + line.step() + "] ", line.text());
    }
  }

  private void explainWaiting() {
    String lastReason = "";
    try {
      while (true) {
        Thread.sleep(QUEUE_POLL);
        Job job = client.getJob(name);
        if (job.status() != JobStatus.CREATED) {
          return;
        }
        if (job.reason() != null && !job.reason().equals(lastReason)) {
          lastReason = job.reason();
          display.say("queued: " + lastReason);
        }
      }
    } catch (InterruptedException | CancellationException | BoostyardException _) {
      // The job has ended, or following its log meets the same trouble and reports it.
    }
  }
}
