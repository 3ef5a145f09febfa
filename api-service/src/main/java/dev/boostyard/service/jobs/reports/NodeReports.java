package dev.boostyard.service.jobs.reports;

import static dev.boostyard.service.jobs.journal.StepLogs.storable;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Progress;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.RoundFinished;
import dev.boostyard.protocol.v1.StepFailed;
import dev.boostyard.protocol.v1.StepSucceeded;
import dev.boostyard.service.home.Settings;
import dev.boostyard.service.jobs.journal.MetricReports;
import dev.boostyard.service.jobs.journal.OpenLogs;
import dev.boostyard.service.jobs.journal.StepLogs;
import dev.boostyard.service.jobs.lifecycle.Change;
import dev.boostyard.service.jobs.lifecycle.JobLedger;
import dev.boostyard.service.jobs.lifecycle.JobMachine;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.jobs.CheckpointUsage;
import dev.boostyard.store.jobs.GangSetup;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobRepository;
import dev.boostyard.store.jobs.JobState;
import dev.boostyard.store.jobs.StepState;
import dev.boostyard.store.journal.ArtifactStore;
import dev.boostyard.store.journal.Checkpoints;
import dev.boostyard.store.journal.JobJournal;
import dev.boostyard.store.journal.JournalBatch;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;

/** Stores what agents report about their nodes. News of a stale attempt changes nothing. */
@Component
public class NodeReports {
  /** The parameters are part of every view of a job. */
  private static final int LONGEST_RESULT = 1 << 20;

  private final JobRepository jobs;
  private final JobJournal journal;
  private final Checkpoints checkpoints;
  private final JobLedger ledger;
  private final Blobs blobs;
  private final Wakeups wakeups;
  private final TransactionTemplate transaction;
  private final CheckpointReports checkpointReports;
  private final TrialReports trialReports;
  private final ArtifactStore artifacts;
  private final Clock clock;
  private final long maxStepLog;

  NodeReports(
      JobRepository jobs,
      JobJournal journal,
      Checkpoints checkpoints,
      JobLedger ledger,
      Blobs blobs,
      Wakeups wakeups,
      TransactionTemplate transaction,
      CheckpointReports checkpointReports,
      TrialReports trialReports,
      ArtifactStore artifacts,
      Clock clock,
      Settings settings) {
    this.jobs = jobs;
    this.journal = journal;
    this.checkpoints = checkpoints;
    this.ledger = ledger;
    this.blobs = blobs;
    this.wakeups = wakeups;
    this.transaction = transaction;
    this.checkpointReports = checkpointReports;
    this.trialReports = trialReports;
    this.artifacts = artifacts;
    this.clock = clock;
    this.maxStepLog = settings.maxStepLog().toBytes();
  }

  /** Stores reports, in the caller's transaction. */
  public void store(String agent, List<Report> reports) {
    JournalBatch batch = journal.newBatch();
    Map<UUID, List<Report>> news = byJob(reports);
    // All are locked first, since a job that completes may go on to lock the registry.
    List<JobEntity> locked =
        news.keySet().stream().flatMap(id -> jobs.findLockedById(id).stream()).toList();
    locked.forEach(job -> store(agent, job, requireNonNull(news.get(job.id())), batch));
    batch.write();
  }

  /**
   * The same for many agents, without waiting for a lock. An agent with news of a job that is
   * locked or gone is left out whole.
   *
   * @return the agents whose reports are stored
   */
  public Set<String> storeFree(Map<String, List<Report>> byAgent) {
    Map<String, Map<UUID, List<Report>>> news = new HashMap<>();
    byAgent.forEach((agent, reports) -> news.put(agent, byJob(reports)));
    UUID[] ids =
        news.values().stream().flatMap(ofAgent -> ofAgent.keySet().stream()).toArray(UUID[]::new);
    Map<UUID, JobEntity> locked = Maps.uniqueIndex(jobs.lockFree(ids), JobEntity::id);
    news.values().removeIf(ofAgent -> !locked.keySet().containsAll(ofAgent.keySet()));
    JournalBatch batch = journal.newBatch();
    news.forEach(
        (agent, ofAgent) ->
            ofAgent.forEach(
                (id, reports) -> store(agent, requireNonNull(locked.get(id)), reports, batch)));
    batch.write();
    return news.keySet();
  }

  private static Map<UUID, List<Report>> byJob(List<Report> reports) {
    Map<UUID, List<Report>> byJob = new TreeMap<>(JobLedger.lockOrder());
    for (Report report : reports) {
      Names.id(report.getNode().getJobId())
          .ifPresent(id -> byJob.computeIfAbsent(id, _ -> new ArrayList<>()).add(report));
    }
    return byJob;
  }

  /**
   * Keeps rank 0's model until the job ends, or the lowest rank's if the job runs code. False if it
   * is too late.
   */
  public boolean keepModel(NodeId node, BlobRef file, ModelFacts model) {
    return transaction.execute(
        _ -> {
          JobEntity job = Names.id(node.getJobId()).flatMap(jobs::findLockedById).orElse(null);
          if (job == null
              || job.scores()
              || (node.getRank() != 0 && !job.runsCode())
              || !isLive(job.state(), node)) {
            return false;
          }
          RoomWaits.endForFile(job);
          if (job.output().found() != null && job.output().found().rank() < node.getRank()) {
            blobs.deleteAfterCommit(file);
            return true;
          }
          if (job.output().upload() != null) {
            blobs.deleteAfterCommit(job.output().upload());
          }
          job.output().setUpload(file, model.rounds());
          if (job.runsCode()) {
            job.output().setFound(model.found());
          }
          return true;
        });
  }

  public static boolean isLive(JobState job, NodeId node) {
    return node.getAttempt() == job.attempt().number() && JobMachine.isLive(job, node.getRank());
  }

  private void store(String agent, JobEntity job, List<Report> reports, JournalBatch batch) {
    StepLogs logs = new StepLogs(job, maxStepLog, batch);
    RoomWaits.endForReports(job);
    JobState state = job.state();
    for (Report report : reports) {
      NodeId node = report.getNode();
      StepState step = stepOf(state, node);
      if (step == null || !step.agent().equals(agent)) {
        continue;
      }
      if (step.status().isFinal()) {
        OpenLogs.add(job, state.terms().nameOfStep(node.getRank()), report, logs, clock.instant());
      } else if (report.hasLog()) {
        logs.add(report);
      } else if (report.hasRound()) {
        addRound(job, report, batch, logs);
      } else if (report.hasCheckpoint()) {
        checkpointReports.add(job, report, batch, logs);
        state = job.state();
      } else if (report.hasTrial()) {
        trialReports.add(job, report, logs);
        state = job.state();
      } else if (report.hasCodeProgress()) {
        CodeReports.addProgress(job, report, batch, logs);
      } else {
        if (!report.hasRunning()) {
          // The end of an attempt reads the metrics, and deletes checkpoints.
          batch.write();
        }
        applyStatus(job, report);
        state = job.state();
      }
    }
    logs.finish();

    wakeups.afterCommit(new Wakeups.JobChanged(job.id()));
  }

  private static @Nullable StepState stepOf(JobState job, NodeId node) {
    return node.getAttempt() == job.attempt().number()
            && node.getRank() >= 0
            && node.getRank() < job.steps().size()
        ? job.steps().get(node.getRank())
        : null;
  }

  /** A resumed attempt repeats the rounds since its checkpoint, with the very same metrics. */
  private static void addRound(JobEntity job, Report report, JournalBatch batch, StepLogs logs) {
    RoundFinished round = report.getRound();
    if (report.getNode().getRank() != 0
        || job.runsCode()
        || job.scores()
        || round.getRound() <= job.output().progress().round()) {
      return;
    }
    job.output().setProgress(new Progress(round.getRound(), round.getTotal()));
    MetricReports.add(job, report, round.getRound(), round.getMetricsList(), batch, logs);
  }

  private void applyStatus(JobEntity job, Report report) {
    int attempt = report.getNode().getAttempt();
    int rank = report.getNode().getRank();
    switch (report.getKindCase()) {
      case RUNNING -> {
        ledger.apply(
            job, new Change.NodeRunning(attempt, rank, storable(report.getRunning().getPhase())));
        if (CodeReports.isReadyToStart(job)) {
          job.gang().endPreparing();
          ledger.wakeAgents(job.state());
        }
      }
      case TRACKER -> {
        if (rank == requireNonNullElse(job.state().terms().relayRank(), 0)
            && job.gang().tracker() == null) {
          job.gang()
              .setTracker(
                  new GangSetup.Tracker(
                      storable(report.getTracker().getHost()), report.getTracker().getPort()));
          ledger.wakeAgents(job.state());
        }
      }
      case SUCCEEDED ->
          ledger.apply(
              job,
              rank == 0 && !job.runsCode() && !job.state().terms().isRelay(0)
                  ? takeResult(job, attempt, report.getSucceeded())
                  : new Change.NodeSucceeded(attempt, rank));
      case SITE_JOINED -> noteJoined(job, rank, report.getSiteJoined().getSite());
      case FAILED -> fail(job, report.getNode(), report.getFailed());
      default -> {} // A kind of report from a later release.
    }
  }

  private static void noteJoined(JobEntity job, int rank, String site) {
    if (job.state().terms().isRelay(rank) && job.sites().contains(site)) {
      job.gang().setJoinedSites(Sets.union(job.gang().joinedSites(), Set.of(site)));
    }
  }

  private void fail(JobEntity job, NodeId node, StepFailed failure) {
    Change.Fault fault =
        switch (failure.getCategory()) {
          case USER, RESOURCES -> Change.Fault.PERMANENT;
          case PEER -> Change.Fault.LOST_PEER;
          case EVICTED -> Change.Fault.EVICTION;
          case INTERNAL, UNRECOGNIZED -> Change.Fault.PASSING;
        };
    ledger.apply(
        job,
        new Change.NodeFailed(
            node.getAttempt(),
            node.getRank(),
            fault,
            storable(failure.getCode()),
            storable(failure.getMessage())));
    if (failure.getCode().equals(ErrorCode.CHECKPOINT_UNUSABLE.id())
        && job.state().isQueued()
        && !job.scores()) {
      job.checkpoints().setRound(0);
      job.output().setProgress(new Progress(0, job.output().progress().total()));
      job.checkpoints().setUsage(CheckpointUsage.of(0));
      job.output().setMetricValues(0);
      checkpoints.discardAfter(job.id(), 0);
      journal.deleteMetrics(job.id());
      trialReports.discard(job);
      artifacts.abandon(job.id());
    }
  }

  private static Change takeResult(JobEntity job, int attempt, StepSucceeded result) {
    if (job.scores()) {
      Progress parts = job.output().progress();
      return parts.round() == parts.total()
          ? new Change.NodeSucceeded(attempt, 0)
          : bug(
              attempt,
              "node-0 ended with %d of %d parts scored".formatted(parts.round(), parts.total()));
    }
    if (job.output().upload() == null) {
      return bug(attempt, "node-0 ended without sending a model");
    }
    try {
      Map<String, Object> params =
          result.getParametersJson().isEmpty()
                  || result.getParametersJson().length() > LONGEST_RESULT
              ? job.output().params()
              : ApiJson.mapper().readValue(result.getParametersJson(), new TypeReference<>() {});
      job.output().setResult(result.hasBestIteration() ? result.getBestIteration() : null, params);
      return new Change.NodeSucceeded(attempt, 0);
    } catch (JacksonException _) {
      return bug(attempt, "node-0 sent a result that cannot be read");
    }
  }

  private static Change bug(int attempt, String message) {
    return new Change.NodeFailed(
        attempt, 0, Change.Fault.PASSING, ErrorCode.INTERNAL_ERROR.id(), message);
  }
}
