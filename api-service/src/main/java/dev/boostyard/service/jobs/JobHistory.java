package dev.boostyard.service.jobs;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.JobError;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobStatus;
import dev.boostyard.store.JobState;
import dev.boostyard.store.StepState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;

/** Words a job's transitions as the events that users read. */
final class JobHistory {
  private JobHistory() {}

  static List<JobEvent> eventsOf(JobState before, Change change, JobState after, Instant now) {
    List<JobEvent> events = new ArrayList<>();
    if (change instanceof Change.Placed(int attempt, List<String> agents)) {
      events.add(
          new JobEvent(
              now,
              attempt,
              "Placed",
              "placed on " + String.join(", ", new TreeSet<>(agents)),
              null));
    }
    if (change instanceof Change.NodeFailed failure) {
      events.add(
          new JobEvent(
              now,
              failure.attempt(),
              "StepFailed",
              failure.message(),
              StepState.nameOf(failure.rank())));
    }
    if (after.status() != before.status()) {
      JobError error = after.status() == JobStatus.FAILED ? after.error() : null;
      events.add(
          new JobEvent(
              now,
              after.attempt(),
              nameOf(after.status()),
              error == null ? describe(after.status()) : error.message(),
              error == null ? null : error.step()));
    }
    return events;
  }

  static String nameOf(JobStatus status) {
    return ApiJson.mapper().convertValue(status, String.class);
  }

  private static String describe(JobStatus status) {
    return switch (status) {
      case RUNNING -> "every node has started";
      case COMPLETE -> "the model is stored";
      default -> "the job is " + nameOf(status).toLowerCase(Locale.ROOT);
    };
  }
}
