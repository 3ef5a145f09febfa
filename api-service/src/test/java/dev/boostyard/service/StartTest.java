package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.api.Token;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.repository.Repository;
import org.springframework.jdbc.core.simple.JdbcClient;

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

  @Test
  void aRevokedOrDeletedHomeTokenIsReplacedAndALaterReleasesDatabaseIsRefused() throws Exception {
    try (var service = new TestService(TestService.Database.H2)) {
      Api old = new Api(service, service.token());
      old.delete("/tokens/" + old.get("/tokens/self").as(Token.class).id()).expect(204);

      service.stop();
      service.start();

      old.get("/jobs").problem(401, "unauthenticated");
      new Api(service).get("/jobs").expect(200);

      Api deleted = new Api(service, service.token());
      service.stop();
      Files.writeString(service.home().resolve("token"), "short");
      assertThatThrownBy(service::start).hasStackTraceContaining("32 random characters");
      Files.delete(service.home().resolve("token"));
      service.start();
      deleted.get("/jobs").problem(401, "unauthenticated");

      service
          .bean(JdbcClient.class)
          .sql(
              "insert into \"flyway_schema_history\" values"
                  + " (999, '999', 'later', 'SQL', 'V999__later.sql', 1, 'test', now(), 0, true)")
          .update();
      service.stop();

      assertThatThrownBy(service::start)
          .extracting(failure -> new StartFailures().analyze(failure).getDescription())
          .asString()
          .contains("another release", "999");
    }
  }

  @Test
  void everyRepositoryIsMadeBeforeARequestCanAskForOne(@TempDir Path home) {
    Map<String, Boolean> made = new HashMap<>();
    var onListening =
        new ApplicationListener<WebServerInitializedEvent>() {
          @Override
          public void onApplicationEvent(WebServerInitializedEvent event) {
            var beans =
                ((ConfigurableApplicationContext) event.getApplicationContext()).getBeanFactory();
            for (String name : beans.getBeanNamesForType(Repository.class)) {
              made.put(name, beans.containsSingleton(name));
            }
          }
        };

    startAndStop(home, onListening);

    assertThat(made).isNotEmpty().doesNotContainValue(false);
  }

  @Test
  void infoIsUnavailableUntilItCanNameTheGrpcPort(@TempDir Path home) {
    var status = new AtomicInteger();
    var onListening =
        new ApplicationListener<WebServerInitializedEvent>() {
          @Override
          public void onApplicationEvent(WebServerInitializedEvent event) {
            try {
              var info =
                  URI.create(
                      "http://127.0.0.1:%d/api/v1/info".formatted(event.getWebServer().getPort()));
              var call = (HttpURLConnection) info.toURL().openConnection();
              call.setRequestProperty(
                  "Authorization", "Bearer " + Files.readString(home.resolve("token")).strip());
              status.set(call.getResponseCode());
              call.disconnect();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        };

    startAndStop(home, onListening);

    assertThat(status).hasValue(503);
  }

  private static void startAndStop(Path home, ApplicationListener<?> listener) {
    BoostyardService.start(
            List.of(listener),
            "--boostyard.home=" + home,
            "--boostyard.port=0",
            "--boostyard.grpc-port=0",
            "--boostyard.db-url=",
            "--logging.level.dev.boostyard=warn")
        .close();
  }

  private static long schedulers() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("scheduler"))
        .count();
  }
}
