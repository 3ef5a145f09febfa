package dev.boostyard.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.boostyard.api.Artifact;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.Role;
import dev.boostyard.api.TokenRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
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

  private static final Answer LOST = new Answer(0, "");

  /** Ends a body that is shorter than its stated length. */
  private static final String CUT = "<cut>";

  /** Ends a body after which the connection stays open and silent. */
  private static final String STALL = "<stall>";

  private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<String> idempotencyKeys = new CopyOnWriteArrayList<>();
  private volatile String retryAfter = "1";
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
          if (answer.equals(LOST)) {
            throw new IOException("the connection is dropped");
          }
          if (answer.body().contains("\"busy\"")) {
            exchange.getResponseHeaders().set("Retry-After", retryAfter);
          }
          exchange.sendResponseHeaders(answer.status(), answer.body().endsWith(CUT) ? 1 << 20 : 0);
          exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
          exchange.getResponseBody().flush();
          if (!answer.body().endsWith(STALL)) {
            exchange.close();
          }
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
  void aShedUploadIsSentAgainAfterTheWaitThatWasAskedFor(@TempDir Path folder) throws IOException {
    var busy = new Answer(503, "{\"status\":503,\"code\":\"busy\",\"detail\":\"no room\"}");
    answers.addAll(
        List.of(busy, new Answer(201, "{\"id\":\"m\",\"rounds\":1,\"size_bytes\":2}"), busy));
    Path file = Files.writeString(folder.resolve("model.json"), "{}");
    long start = System.nanoTime();

    assertThat(client.models().importFile(file).id()).isEqualTo("m");
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(1));

    retryAfter = "3600";
    assertThatThrownBy(() -> client.models().get("m"))
        .isInstanceOfSatisfying(
            ApiException.class, refusal -> assertThat(refusal.retryAfter()).hasHours(1));
    assertThat(requests).hasSize(3);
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
  void theCallersKeyIsSentOnEveryTry() {
    answers.addAll(List.of(LOST, new Answer(201, "{}")));

    client.submitJob(JobSpec.builder().data(JobData.builder().train("d").build()).build(), "mine");

    assertThat(idempotencyKeys).containsExactly("mine", "mine");
  }

  @Test
  void readsAreRepeatedThroughAnOutageButNotAfterABug() {
    answers.addAll(List.of(new Answer(503, ""), LOST, new Answer(200, "{\"id\":\"a\"}")));
    answers.add(new Answer(500, "{\"status\":500,\"code\":\"internal_error\",\"detail\":\"bug\"}"));

    assertThat(client.getJob("job").id()).isEqualTo("a");
    assertThatThrownBy(() -> client.getJob("job")).hasMessage("bug");
    assertThat(requests).hasSize(4);
  }

  @Test
  void whatMayHaveBeenMadeIsNotMadeAgain() {
    answers.addAll(List.of(new Answer(504, ""), LOST));
    TokenRequest request = TokenRequest.of("a", Role.VIEWER);

    assertThatThrownBy(() -> client.tokens().create(request)).hasMessageEndingWith("504");
    assertThatThrownBy(() -> client.tokens().create(request))
        .isInstanceOf(ServiceUnreachableException.class);
    assertThat(requests).hasSize(2);
  }

  @Test
  void aDeletionWhoseAnswerWasLostHasSucceeded() {
    answers.addAll(List.of(new Answer(504, ""), new Answer(404, ""), new Answer(404, "")));

    client.deleteJob("job");

    assertThatThrownBy(() -> client.deleteJob("job")).isInstanceOf(ApiException.NotFound.class);
  }

  @Test
  void aLocalServiceIsFoundAgainOnAnotherPort(@TempDir Path home) throws Exception {
    Files.writeString(home.resolve("url"), "http://127.0.0.1:" + server.getAddress().getPort());
    var local = BoostyardClient.create(Settings.of(Map.of("BOOSTYARD_HOME", home.toString())));
    answers.add(new Answer(200, logEvent(1)));
    answers.add(new Answer(200, logEvent(2) + "event:end\ndata:\n\n"));
    List<Long> numbers = new ArrayList<>();

    local.followLogs(
        "job",
        line -> {
          numbers.add(line.number());
          if (line.number() == 1) {
            assertThatCode(() -> moveServer(home)).doesNotThrowAnyException();
          }
        });

    assertThat(numbers).containsExactly(1L, 2L);
  }

  private void moveServer(Path home) throws IOException {
    HttpServer old = server;
    startServer();
    old.stop(0);
    Files.writeString(home.resolve("url"), "http://127.0.0.1:" + server.getAddress().getPort());
  }

  @Test
  void aLogSoFarEndsOnlyWithAnUnbrokenAnswer() {
    answers.addAll(List.of(new Answer(200, CUT), new Answer(200, logEvent(8))));
    List<Long> numbers = new ArrayList<>();

    client.readLogs("job", "node-1", 7, line -> numbers.add(line.number()));

    assertThat(numbers).containsExactly(8L);
    assertThat(requests)
        .hasSize(2)
        .containsOnly("/api/v1/jobs/job/logs?follow=false&step=node-1&after=7");
  }

  @Test
  void whatAConsumerThrowsIsNotTakenForAnOutage() {
    answers.add(new Answer(200, logEvent(1) + logEvent(2)));
    var own = new ServiceUnreachableException("another service is away", null);

    assertThatThrownBy(
            () ->
                client.followLogs(
                    "job",
                    line -> {
                      throw own;
                    }))
        .isSameAs(own);
  }

  @Test
  void aFileIsReplacedOnlyByAWholeDownload(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("model.ubj"), "old");
    answers.addAll(List.of(new Answer(200, "ne" + CUT), new Answer(409, "")));
    assertThatThrownBy(() -> client.downloadModel("job", file))
        .isInstanceOf(ApiException.Conflict.class);
    assertThat(file).hasContent("old");

    answers.addAll(List.of(new Answer(200, "ne" + CUT), new Answer(200, "new")));
    client.downloadModel("job", file);

    assertThat(file).hasContent("new");
    assertThat(folder.toFile().list()).containsExactly("model.ubj");
    assertThat(requests).containsOnly("/api/v1/jobs/job/model?format=ubjson");
  }

  @Test
  void anAnswerThatStallsIsAskedForAgain(@TempDir Path folder) {
    Path file = folder.resolve("model.ubj");
    BoostyardClient impatient =
        BoostyardClient.builder()
            .url(URI.create("http://127.0.0.1:" + server.getAddress().getPort()))
            .home(folder)
            .requestTimeout(Duration.ofSeconds(2))
            .build();
    List<Answer> stalledThenWhole = List.of(new Answer(200, "ne" + STALL), new Answer(200, "new"));

    answers.addAll(stalledThenWhole);
    impatient.downloadModel("job", file);
    answers.addAll(stalledThenWhole);
    byte[] bytes = impatient.downloadModel("job", ModelFileFormat.JSON);

    assertThat(file).hasContent("new").hasBinaryContent(bytes);
  }

  @Test
  void anArtifactStaysInItsFolder(@TempDir Path folder) {
    answers.add(new Answer(200, "text"));
    var inside = new Artifact("node-1", "out/a&b.txt", 4, "", Instant.EPOCH);
    var outside = new Artifact("node-1", "../../a.txt", 4, "", Instant.EPOCH);

    client.artifacts().downloadInto("j", inside, folder);

    assertThat(folder.resolve("node-1/out/a&b.txt")).hasContent("text");
    assertThatThrownBy(() -> client.artifacts().downloadInto("j", outside, folder.resolve("in")))
        .hasMessageContaining("outside");
    assertThat(requests)
        .containsExactly("/api/v1/jobs/j/artifacts/file?step=node-1&path=out%2Fa%26b.txt");
  }

  @Test
  void aStreamThatFailsIsNotUploadedAsAShorterOne() throws IOException {
    ReadOptions options = ReadOptions.builder().build();
    InputStream failing = InputStream.nullInputStream();
    failing.close();
    var halfRead = new SequenceInputStream(new ByteArrayInputStream(new byte[] {'1'}), failing);
    answers.add(new Answer(201, "{}"));

    assertThatThrownBy(() -> client.datasets().upload(halfRead, "a.csv", options))
        .isInstanceOf(UncheckedIOException.class)
        .hasRootCauseMessage("Stream closed");
    client.datasets().upload(new ByteArrayInputStream(new byte[] {'2'}), "b.csv", options);

    assertThat(requests).containsExactly("/api/v1/datasets?filename=b.csv 2");
  }

  @Test
  void aStreamOfJobsFetchesOnlyThePagesItNeeds() {
    answers.add(new Answer(200, "{\"items\":[{\"name\":\"a\"}],\"next_page_token\":\"x\"}"));

    assertThat(client.streamJobs().limit(1).map(Job::name).toList()).containsExactly("a");
    assertThat(requests).hasSize(1);
  }

  @Test
  void aWaitTellsOfEachChangeAndOfAFailure() {
    Answer running = new Answer(200, "{\"status\":\"Running\"}");
    Answer failed =
        new Answer(
            200, "{\"name\":\"j\",\"status\":\"Failed\",\"error\":{\"message\":\"bad row\"}}");
    answers.addAll(List.of(running, running, failed, failed));
    List<JobStatus> seen = new ArrayList<>();

    client.waitForJob("j", Duration.ofMinutes(1), job -> seen.add(job.status()));

    assertThat(seen).containsExactly(JobStatus.RUNNING, JobStatus.FAILED);
    assertThatThrownBy(() -> client.waitForCompletion("j", Duration.ofMinutes(1)))
        .isInstanceOf(JobFailedException.class)
        .hasMessage("job j failed: bad row");
  }

  @Test
  void retriesCanBeTurnedOff() {
    URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    var once = BoostyardClient.builder().url(url).token("t").retryFor(Duration.ZERO).build();
    answers.addAll(List.of(new Answer(503, ""), new Answer(200, "{}")));

    assertThatThrownBy(() -> once.getJob("job")).hasMessageEndingWith("503");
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
