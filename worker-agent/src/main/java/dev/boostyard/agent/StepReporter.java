package dev.boostyard.agent;

import com.google.protobuf.ByteString;
import dev.boostyard.agent.pipe.NodeFailure;
import dev.boostyard.agent.pipe.NodeMessage.CheckpointBytes;
import dev.boostyard.agent.pipe.NodeMessage.Result;
import dev.boostyard.agent.pipe.NodeMessage.Round;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Trial;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.protocol.v1.CheckpointPart;
import dev.boostyard.protocol.v1.CodeProgress;
import dev.boostyard.protocol.v1.LogEntry;
import dev.boostyard.protocol.v1.Metric;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.RoundFinished;
import dev.boostyard.protocol.v1.SiteJoined;
import dev.boostyard.protocol.v1.StepFailed;
import dev.boostyard.protocol.v1.StepRunning;
import dev.boostyard.protocol.v1.StepStopped;
import dev.boostyard.protocol.v1.StepSucceeded;
import dev.boostyard.protocol.v1.TrackerAddress;
import dev.boostyard.protocol.v1.TrialEnded;
import org.jspecify.annotations.Nullable;

/** Puts one node's news into the outbox. Nothing follows its outcome. */
final class StepReporter {
  private final NodeId node;
  private final Outbox outbox;
  private boolean ended;

  StepReporter(NodeId node, Outbox outbox) {
    this.node = node;
    this.outbox = outbox;
  }

  void phase(String phase) {
    add(Report.newBuilder().setRunning(StepRunning.newBuilder().setPhase(phase)));
  }

  void tracker(String host, int port) {
    add(Report.newBuilder().setTracker(TrackerAddress.newBuilder().setHost(host).setPort(port)));
  }

  void siteJoined(String site) {
    add(Report.newBuilder().setSiteJoined(SiteJoined.newBuilder().setSite(site)));
  }

  void log(LogEntry.Level level, String text) {
    text.lines().forEach(line -> line(level, line));
  }

  void line(LogEntry.Level level, String line) {
    add(Report.newBuilder().setLog(LogEntry.newBuilder().setLevel(level).setText(line)));
  }

  void progress(CodeProgress progress) {
    add(Report.newBuilder().setCodeProgress(progress));
  }

  void round(Round round) {
    var finished = RoundFinished.newBuilder().setRound(round.round()).setTotal(round.total());
    for (MetricValue metric : round.metrics()) {
      finished.addMetrics(
          Metric.newBuilder()
              .setSet(metric.set())
              .setName(metric.metric())
              .setValue(metric.value()));
    }
    add(Report.newBuilder().setRound(finished));
  }

  void trial(Trial trial, int total) {
    String json = ApiJson.mapper().writeValueAsString(trial);
    add(Report.newBuilder().setTrial(TrialEnded.newBuilder().setTrialJson(json).setTotal(total)));
  }

  void checkpoint(CheckpointBytes part) {
    add(
        Report.newBuilder()
            .setCheckpoint(
                CheckpointPart.newBuilder()
                    .setFirstRound(part.firstRound())
                    .setLastRound(part.lastRound())
                    .setData(ByteString.copyFrom(part.bytes()))
                    .setLast(part.isLast())));
  }

  /** Whether the service is so far behind that the node has to wait for it. */
  boolean isHeldBack() {
    return outbox.isFull();
  }

  void awaitRoom() throws InterruptedException {
    outbox.awaitRoom();
  }

  synchronized void succeeded(@Nullable Result result) {
    var succeeded = StepSucceeded.newBuilder();
    if (result != null) {
      succeeded.setParametersJson(ApiJson.mapper().writeValueAsString(result.parameters()));
      if (result.bestIteration() != null) {
        succeeded.setBestIteration(result.bestIteration());
      }
    }
    add(Report.newBuilder().setSucceeded(succeeded));
    ended = true;
  }

  synchronized void failed(NodeFailure failure) {
    boolean isEviction = failure.category() == NodeFailure.Category.EVICTED;
    log(isEviction ? LogEntry.Level.WARNING : LogEntry.Level.ERROR, failure.message());
    add(
        Report.newBuilder()
            .setFailed(
                StepFailed.newBuilder()
                    .setCategory(StepFailed.Category.valueOf(failure.category().name()))
                    .setCode(failure.code().id())
                    .setMessage(failure.message())));
    ended = true;
  }

  /** The service has taken the node back, and closes its log at this report. */
  synchronized void stopped() {
    add(Report.newBuilder().setStopped(StepStopped.getDefaultInstance()));
    ended = true;
  }

  private synchronized void add(Report.Builder report) {
    if (!ended) {
      outbox.add(report.setNode(node));
    }
  }
}
