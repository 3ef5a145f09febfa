package dev.boostyard.service.jobs;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.LogLine;
import dev.boostyard.api.Progress;
import dev.boostyard.protocol.v1.Metric;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.RoundFinished;
import dev.boostyard.protocol.v1.StepFailed;
import dev.boostyard.protocol.v1.StepSucceeded;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.JobEntity;
import dev.boostyard.store.JobJournal;
import dev.boostyard.store.JobRepository;
import dev.boostyard.store.JobState;
import dev.boostyard.store.StepState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;

/** Stores what agents report about their nodes. News of a stale attempt changes nothing. */
@Component
public class NodeReports {
  private static final int MAX_TEXT_LENGTH = 16_384;

  private final JobRepository jobs;
  private final JobJournal journal;
  private final JobLedger ledger;
  private final Blobs blobs;
  private final Wakeups wakeups;
  private final TransactionTemplate transaction;

  NodeReports(
      JobRepository jobs,
      JobJournal journal,
      JobLedger ledger,
      Blobs blobs,
      Wakeups wakeups,
      TransactionTemplate transaction) {
    this.jobs = jobs;
    this.journal = journal;
    this.ledger = ledger;
    this.blobs = blobs;
    this.wakeups = wakeups;
    this.transaction = transaction;
  }

  /** Stores reports, in the caller's transaction. */
  public void store(String agent, List<Report> reports) {
    // Sorted, so that two agents never wait for each other's jobs.
    Map<String, List<Report>> byJob =
        reports.stream()
            .collect(
                Collectors.groupingBy(
                    report -> report.getNode().getJobId(), TreeMap::new, Collectors.toList()));
    byJob.forEach(
        (id, ofJob) ->
            Names.id(id).flatMap(jobs::findLockedById).ifPresent(job -> store(agent, job, ofJob)));
  }

  /**
   * Keeps rank 0's model until the job ends, in place of any sent before. False if it is too late.
   */
  public boolean keepModel(NodeId node, BlobRef model, int rounds) {
    return transaction.execute(
        _ -> {
          JobEntity job = Names.id(node.getJobId()).flatMap(jobs::findLockedById).orElse(null);
          if (job == null || node.getRank() != 0 || !isLive(job, node)) {
            return false;
          }
          if (job.upload() != null) {
            blobs.deleteAfterCommit(job.upload());
          }
          job.setUpload(model, rounds);
          return true;
        });
  }

  public static boolean isLive(JobEntity job, NodeId node) {
    JobState state = job.state();
    return node.getAttempt() == state.attempt() && JobMachine.isLive(state, node.getRank());
  }

  private void store(String agent, JobEntity job, List<Report> reports) {
    JobState placed = job.state();
    List<LogLine> lines = new ArrayList<>();
    List<JobJournal.Measurement> measurements = new ArrayList<>();
    for (Report report : reports) {
      NodeId node = report.getNode();
      if (node.getAttempt() != placed.attempt()
          || node.getRank() < 0
          || node.getRank() >= job.numNodes()
          || !agent.equals(placed.steps().get(node.getRank()).agent())) {
        continue;
      }
      if (report.hasLog()) {
        // Even after the job's end: a stopped node's last words may explain it.
        addLines(job, report, lines);
      } else if (report.hasRound()) {
        addRound(job, report, measurements);
      } else if (isLive(job, node)) {
        // Completing the job reads its metrics.
        journal.appendMetrics(job.id(), measurements);
        measurements.clear();
        applyStatus(job, report);
      }
    }
    journal.appendMetrics(job.id(), measurements);
    journal.appendLog(job.id(), lines);
    wakeups.afterCommit(new Wakeups.JobChanged(job.id()));
  }

  private static void addLines(JobEntity job, Report report, List<LogLine> lines) {
    String level =
        switch (report.getLog().getLevel()) {
          case WARNING -> "warning";
          case ERROR -> "error";
          case INFO, UNRECOGNIZED -> "info";
        };
    // A wild clock on the agent must not make a row that the database refuses.
    Instant time = Instant.ofEpochMilli(Math.clamp(report.getTimeMillis(), 0, 1L << 47));
    // One entry never poses as two, such as a line of another step.
    for (String text : storable(report.getLog().getText()).split("\\R", -1)) {
      lines.add(
          new LogLine(
              job.nextLogLine(),
              time,
              report.getNode().getAttempt(),
              StepState.nameOf(report.getNode().getRank()),
              level,
              text));
    }
  }

  private static void addRound(
      JobEntity job, Report report, List<JobJournal.Measurement> measurements) {
    RoundFinished round = report.getRound();
    if (report.getNode().getRank() != 0
        || round.getRound() <= job.progress().round()
        || !isLive(job, report.getNode())) {
      return;
    }
    job.setProgress(new Progress(round.getRound(), round.getTotal()));
    for (int i = 0; i < round.getMetricsCount(); i++) {
      Metric metric = round.getMetrics(i);
      measurements.add(
          new JobJournal.Measurement(
              round.getRound(),
              i,
              storable(metric.getSet()),
              storable(metric.getName()),
              Double.isFinite(metric.getValue()) ? metric.getValue() : null));
    }
  }

  private void applyStatus(JobEntity job, Report report) {
    int attempt = report.getNode().getAttempt();
    int rank = report.getNode().getRank();
    switch (report.getKindCase()) {
      case RUNNING ->
          ledger.apply(
              job, new Change.NodeRunning(attempt, rank, storable(report.getRunning().getPhase())));
      case TRACKER -> {
        if (rank == 0 && job.tracker() == null) {
          job.setTracker(
              new JobEntity.Tracker(
                  storable(report.getTracker().getHost()), report.getTracker().getPort()));
          ledger.wakeAgents(job);
        }
      }
      case SUCCEEDED ->
          ledger.apply(
              job,
              rank == 0
                  ? takeResult(job, attempt, report.getSucceeded())
                  : new Change.NodeSucceeded(attempt, rank));
      case FAILED -> {
        StepFailed failure = report.getFailed();
        ledger.apply(
            job,
            new Change.NodeFailed(
                attempt,
                rank,
                storable(failure.getCode()),
                storable(failure.getMessage()),
                failure.getCategory() == StepFailed.Category.PEER));
      }
      default -> {} // A kind of report from a later release.
    }
  }

  private static Change takeResult(JobEntity job, int attempt, StepSucceeded result) {
    if (job.upload() == null) {
      return new Change.NodeFailed(
          attempt, 0, "internal_error", "node-0 ended without sending a model", false);
    }
    try {
      Map<String, Object> params =
          result.getParametersJson().isEmpty()
              ? job.params()
              : ApiJson.mapper().readValue(result.getParametersJson(), new TypeReference<>() {});
      job.setResult(result.hasBestIteration() ? result.getBestIteration() : null, params);
      return new Change.NodeSucceeded(attempt, 0);
    } catch (JacksonException _) {
      return new Change.NodeFailed(
          attempt, 0, "internal_error", "node-0 sent a result that cannot be read", false);
    }
  }

  /** A report that the database refused would be sent again for ever. PostgreSQL refuses NUL. */
  private static String storable(String text) {
    String bounded =
        text.length() > MAX_TEXT_LENGTH
            ? text.substring(0, text.offsetByCodePoints(MAX_TEXT_LENGTH + 1, -1)) + "…"
            : text;
    return bounded.replace('\0', '\uFFFD');
  }
}
