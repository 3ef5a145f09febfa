package dev.boostyard.service.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.JobStatus;
import dev.boostyard.api.StepStatus;
import dev.boostyard.store.JobState;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class JobMachineTest {
  /** Feeds jobs news in any order, repeated and stale, and then only lets time pass. */
  @Test
  void theRulesHoldWhateverArrives() {
    Set<JobStatus> outcomes = new HashSet<>();
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      int nodes = 1 + random.nextInt(4);
      JobState job = JobState.queued(nodes);
      Instant now = Instant.EPOCH;
      for (int i = 0; i < 25; i++) {
        now = now.plusMillis(random.nextInt(1500));
        Change change = anyChange(random, nodes);
        JobState next = JobMachine.next(job, change, now);
        check("seed " + seed, job, change, next, now);
        job = next;
      }
      JobState later =
          JobMachine.next(job, new Change.TimePassed(1), now.plus(JobMachine.WAIT_FOR_STRAGGLERS));
      boolean decided =
          job.steps().getFirst().status().isFinal()
              || job.steps().stream().anyMatch(step -> step.status() == StepStatus.FAILED);
      assertThat(later.status().isFinal()).as("seed " + seed).isEqualTo(decided);
      outcomes.add(later.status());
    }
    assertThat(outcomes)
        .contains(JobStatus.COMPLETE, JobStatus.FAILED, JobStatus.CANCELLED, JobStatus.RUNNING);
  }

  private static void check(
      String seed, JobState before, Change change, JobState after, Instant now) {
    if (before.status().isFinal() || change.attempt() != before.attempt()) {
      assertThat(after).as(seed).isEqualTo(before);
    }
    assertThat(JobMachine.next(after, change, now))
        .as(seed + ": a repeat changes nothing")
        .isEqualTo(after);
    assertThat(after.steps().stream().map(step -> step.agent() == null).distinct())
        .as(seed + ": placed whole")
        .hasSize(1);
    assertThat(after.steps().stream().allMatch(step -> step.status().isFinal()))
        .as(seed)
        .isEqualTo(after.status().isFinal());
    if (after.status() == JobStatus.COMPLETE || after.status() == JobStatus.FAILED) {
      assertThat(after.steps().getFirst().status() == StepStatus.SUCCEEDED)
          .as(seed)
          .isEqualTo(after.status() == JobStatus.COMPLETE);
      assertThat(after.error() == null).as(seed).isEqualTo(after.status() == JobStatus.COMPLETE);
    }
  }

  private static Change anyChange(Random random, int nodes) {
    int attempt = random.nextInt(10) == 0 ? 2 : 1;
    int rank = random.nextInt(nodes + 1);
    int draw = random.nextInt(100);
    if (draw < 20) {
      return new Change.Placed(attempt, Collections.nCopies(nodes, "a"));
    }
    if (draw < 25) {
      return new Change.Waiting(attempt, "room");
    }
    if (draw < 65) {
      return new Change.NodeRunning(attempt, rank, "boosting");
    }
    if (draw < 78) {
      return new Change.NodeSucceeded(attempt, rank);
    }
    if (draw < 85) {
      return new Change.NodeFailed(attempt, rank, "code", "message", random.nextBoolean());
    }
    return draw < 99 ? new Change.TimePassed(attempt) : new Change.Cancelled(attempt);
  }
}
