package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.diagnostics.FailureAnalysis;

class StartTest {
  @Test
  void aTakenPortIsExplainedAndLeavesNothingRunning(@TempDir Path home) throws IOException {
    long before = schedulers();
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(
              () ->
                  BoostyardService.start(
                      "--boostyard.home=" + home,
                      "--boostyard.port=0",
                      "--boostyard.grpc-port=" + taken.getLocalPort(),
                      "--boostyard.db-url=",
                      "--logging.level.dev.boostyard=warn"))
          .extracting(failure -> new StartFailures().analyze(failure))
          .extracting(FailureAnalysis::getDescription)
          .asString()
          .contains("Cannot listen", "in use");
    }

    assertThat(schedulers()).isEqualTo(before);
    assertThat(home.resolve("url")).doesNotExist();
  }

  private static long schedulers() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("scheduler"))
        .count();
  }
}
