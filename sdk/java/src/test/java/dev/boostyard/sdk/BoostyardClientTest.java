package dev.boostyard.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.ReadOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a real service does not do on demand: cut streams, proxies' errors, short pages. */
class BoostyardClientTest {
  private record Answer(int status, String body) {}

  private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<String> idempotencyKeys = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private BoostyardClient client;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          requests.add((exchange.getRequestURI() + " " + body).strip());
          idempotencyKeys.add(exchange.getRequestHeaders().getFirst("Idempotency-Key"));
          Answer answer = answers.remove();
          exchange.sendResponseHeaders(answer.status(), 0);
          exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    client = BoostyardClient.create(url, "token");
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  private static String logEvent(int number) {
    return "event:log\nid:%d\ndata:{\"number\":%d,\"text\":\"line %d\"}\n\n"
        .formatted(number, number, number);
  }

  @Test
  void aCutLogResumesWithoutGapOrRepeat() {
    answers.add(
        new Answer(200, logEvent(1) + ": keep-alive\n\n" + logEvent(2) + "event:log\ndata:{"));
    answers.add(new Answer(503, "<html>restarting</html>"));
    answers.add(new Answer(200, logEvent(3) + "event:end\ndata:\n\n"));
    List<String> lines = new ArrayList<>();

    client.followLogs("job", line -> lines.add(line.text()));

    assertThat(lines).containsExactly("line 1", "line 2", "line 3");
    assertThat(requests).last().isEqualTo("/api/v1/jobs/job/logs?follow=true&after=2");
  }

  @Test
  void problemsBecomeTypedErrors() {
    String problem = "{\"status\":404,\"code\":\"job_not_found\",\"detail\":\"no such job\"}";
    answers.addAll(
        List.of(new Answer(404, problem), new Answer(404, problem), new Answer(502, "")));

    assertThatThrownBy(() -> client.getJob("a/b c"))
        .isInstanceOfSatisfying(
            ApiException.NotFound.class, e -> assertThat(e.code()).isEqualTo("job_not_found"));
    assertThatThrownBy(() -> client.followLogs("a", line -> {})).hasMessage("no such job");
    assertThatThrownBy(client::info).hasMessageEndingWith("answered with HTTP status 502");
    assertThat(requests).first().isEqualTo("/api/v1/jobs/a%2Fb%20c");
  }

  @Test
  void listsFollowPages() {
    answers.add(new Answer(200, "{\"items\":[{\"name\":\"a\"}],\"next_page_token\":\"x=\"}"));
    answers.add(new Answer(200, "{\"items\":[{\"name\":\"b\"}]}"));

    assertThat(client.listJobs(JobStatus.FAILED)).extracting(Job::name).containsExactly("a", "b");
    assertThat(requests).last().isEqualTo("/api/v1/jobs?status=Failed&page_token=x%3D");
  }

  @Test
  void readOptionsTravelAsEscapedText(@TempDir Path folder) throws IOException {
    answers.add(new Answer(201, "{\"id\":\"d\"}"));
    Path file = Files.writeString(folder.resolve("a&b.csv"), "1;2");

    client.uploadDataset(file, ReadOptions.builder().header(false).delimiter(";").build());

    assertThat(requests)
        .containsExactly("/api/v1/datasets?filename=a%26b.csv&header=false&delimiter=%3B 1;2");
  }

  @Test
  void aSubmissionInDoubtIsRepeatedUnderTheSameKey() {
    JobSpec spec = JobSpec.builder().data(JobData.builder().train("d").build()).build();
    answers.add(new Answer(504, ""));
    answers.add(new Answer(201, "{\"id\":\"first\"}"));
    answers.add(new Answer(400, ""));

    assertThat(client.submitJob(spec).id()).isEqualTo("first");
    assertThatThrownBy(() -> client.submitJob(spec))
        .isInstanceOf(ApiException.InvalidRequest.class);

    assertThat(idempotencyKeys).hasSize(3).doesNotContainNull();
    assertThat(idempotencyKeys.get(1))
        .isEqualTo(idempotencyKeys.get(0))
        .isNotEqualTo(idempotencyKeys.get(2));
  }

  @Test
  void aWaitOutlastsAnOutage() {
    answers.add(new Answer(503, ""));
    answers.add(new Answer(200, "{\"status\":\"Complete\"}"));

    assertThat(client.waitForJob("job", Duration.ofMinutes(1)).status())
        .isEqualTo(JobStatus.COMPLETE);
  }

  @Test
  void aWaitThatTimesOutSaysWhatTheJobWaitsFor() {
    answers.add(new Answer(200, "{\"status\":\"Created\",\"reason\":\"no agent is connected\"}"));

    assertThatThrownBy(() -> client.waitForJob("job", Duration.ZERO))
        .isInstanceOf(WaitTimeoutException.class)
        .hasMessageEndingWith("no agent is connected");
  }

  @Test
  void anAbsentServiceIsExplained(@TempDir Path home) {
    var local = BoostyardClient.create(Settings.of(Map.of("BOOSTYARD_HOME", home.toString())));

    assertThatThrownBy(local::info)
        .isInstanceOf(ServiceUnreachableException.class)
        .hasMessageContaining("boostyard serve");
  }
}
