package dev.boostyard.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.agent.ServiceLocator.Endpoint;
import dev.boostyard.api.Capacity;
import dev.boostyard.engine.Model;
import dev.boostyard.protocol.v1.Report;
import io.grpc.Status;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A real agent and node, against a service that keeps breaking their calls. */
class ReconnectTest {
  private static final AgentSettings SETTINGS =
      new AgentSettings("agent", new Capacity(1, 1, 1L << 30), false, null, DataSettings.none());

  @Test
  void brokenStreamsLoseAndRepeatNothing() throws Exception {
    var dials = new AtomicInteger();
    try (var service = new UnreliableService(Status.UNAVAILABLE)) {
      ServiceLocator startsLate =
          () -> {
            if (dials.incrementAndGet() < 3) {
              throw new IOException("not there yet");
            }
            return new Endpoint("127.0.0.1", service.port(), "token");
          };
      List<Report> reports;
      try (var _ = new Agent(SETTINGS, startsLate, _ -> {})) {
        reports = service.awaitOutcome();
      }

      assertThat(reports.getLast().hasSucceeded()).as("%s", reports.getLast()).isTrue();
      assertThat(reports.stream().map(Report::getSequence))
          .containsExactlyElementsOf(LongStream.rangeClosed(1, reports.size()).boxed().toList());
      assertThat(
              reports.stream().filter(Report::hasRound).map(report -> report.getRound().getRound()))
          .containsExactlyElementsOf(
              IntStream.rangeClosed(1, UnreliableService.ROUNDS).boxed().toList());
      assertThat(reports.stream().map(report -> report.getLog().getText()))
          .containsOnlyOnce("loaded 3000 of 3000 rows of churn.csv");
      assertThat(Model.read(service.model()).rounds()).isEqualTo(UnreliableService.ROUNDS);
      assertThat(dials.get()).isGreaterThan(5);
    }
  }

  @Test
  void aRefusalIsFinal() throws Exception {
    try (var service =
            new UnreliableService(Status.FAILED_PRECONDITION.withDescription("too old"));
        var agent =
            new Agent(
                SETTINGS, () -> new Endpoint("127.0.0.1", service.port(), "token"), _ -> {})) {
      assertThatThrownBy(agent::await).hasMessage("the service refused this agent: too old");
    }
  }
}
