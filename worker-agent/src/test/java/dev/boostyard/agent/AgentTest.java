package dev.boostyard.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Capacity;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.JobSpec;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.protocol.TrainingSpecs;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.StepFailed;
import dev.boostyard.tabular.DataReader;
import io.grpc.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A real agent and node, against a service that keeps breaking their calls. */
class AgentTest {
  private static AgentSettings settings(Duration drainTimeout) {
    return new AgentSettings(
        "agent",
        new Capacity(1, 1, 1L << 30),
        false,
        Map.of(),
        NodeNetwork.DEFAULT,
        drainTimeout,
        DataSettings.none(),
        null,
        null);
  }

  private static Agent agentOf(UnreliableService service, Duration drainTimeout) {
    return new Agent(settings(drainTimeout), service::endpoint, _ -> {});
  }

  private static List<Report> runToTheEnd(UnreliableService service) throws InterruptedException {
    try (var _ = agentOf(service, Duration.ZERO)) {
      return service.awaitOutcome();
    }
  }

  /** Trains in this JVM, with a checkpoint after every round. */
  private static Model trainUnbroken(List<byte[]> checkpoints) {
    TrainingSpec spec =
        TrainingSpecs.of(ApiJson.mapper().readValue(UnreliableService.SPEC, JobSpec.class), null);
    return new Trainer(spec)
        .checkpoints(Duration.ZERO, checkpoint -> checkpoints.add(checkpoint.toBytes()))
        .train(
            DataReader.of(UnreliableService.DATA).readShare(Collective.alone(), spec::schemaToRead))
        .model();
  }

  @Test
  void aResumedNodeLosesAndRepeatsNothing() throws Exception {
    List<byte[]> checkpoints = new ArrayList<>();
    Model unbroken = trainUnbroken(checkpoints);
    var dials = new AtomicInteger();
    try (var service = new UnreliableService(Status.UNAVAILABLE)) {
      service.resumeFrom(checkpoints.subList(0, 5));
      ServiceLocator startsLate =
          () -> {
            if (dials.incrementAndGet() < 3) {
              throw new IOException("not there yet");
            }
            return service.endpoint();
          };
      List<Report> reports;
      try (var _ = new Agent(settings(Duration.ZERO), startsLate, _ -> {})) {
        reports = service.awaitOutcome();
      }

      assertThat(reports.getLast().hasSucceeded()).as("%s", reports.getLast()).isTrue();
      assertThat(reports.stream().map(Report::getSequence))
          .containsExactlyElementsOf(LongStream.rangeClosed(1, reports.size()).boxed().toList());
      assertThat(
              reports.stream().filter(Report::hasRound).map(report -> report.getRound().getRound()))
          .containsExactlyElementsOf(
              IntStream.rangeClosed(6, UnreliableService.ROUNDS).boxed().toList());
      assertThat(reports.stream().map(report -> report.getLog().getText()))
          .containsOnlyOnce("loaded 3000 of 3000 rows of churn.csv", "resuming after round 5");
      assertThat(service.model()).isEqualTo(unbroken.toBytes(ModelFormat.JSON));
      assertThat(service.streams()).isGreaterThan(4);
    }
  }

  @Test
  void aDamagedCheckpointIsNotTheJobsFault() throws Exception {
    List<byte[]> checkpoints = new ArrayList<>();
    var _ = trainUnbroken(checkpoints);
    checkpoints.get(1)[100] ^= 1;
    try (var service = new UnreliableService(Status.UNAVAILABLE)) {
      service.resumeFrom(checkpoints.subList(0, 3));

      StepFailed failure = runToTheEnd(service).getLast().getFailed();

      assertThat(failure.getCode()).isEqualTo(ErrorCode.CHECKPOINT_UNUSABLE.id());
      assertThat(failure.getCategory()).isEqualTo(StepFailed.Category.INTERNAL);
    }
  }

  @Test
  void aStoppingAgentLetsItsNodeFinish() throws Exception {
    try (var service = new UnreliableService(Status.UNAVAILABLE)) {
      try (var _ = agentOf(service, Duration.ofMinutes(3))) {
        service.awaitFirstReport();
        service.stopBreakingStreams();
      }

      assertThat(service.awaitOutcome().getLast().hasSucceeded()).isTrue();
      assertThat(service.heardOfDraining()).isTrue();
    }
  }

  @Test
  void aRefusalIsFinal() throws Exception {
    try (var service =
            new UnreliableService(Status.FAILED_PRECONDITION.withDescription("too old"));
        var agent = agentOf(service, Duration.ZERO)) {
      assertThatThrownBy(agent::await).hasMessage("the service refused this agent: too old");
    }
  }
}
