package dev.boostyard.agent;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.ApiJson;
import dev.boostyard.engine.TrainingListener.MetricValue;
import io.grpc.util.AdvancedTlsX509TrustManager;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Tells Kubeflow Trainer how far a TrainJob has come. Training never waits for a report, and goes
 * on whatever becomes of it.
 */
public final class KubeflowStatus implements AutoCloseable {
  private static final String VARIABLE = "KUBEFLOW_TRAINER_SERVER_";
  private static final Duration INTERVAL = Duration.ofSeconds(5);
  private static final int MOST_METRICS = 256;
  private static final int LONGEST_NAME = 64;

  private record Round(int number, int total, List<MetricValue> metrics, Instant time) {}

  private final Map<String, String> environment;
  private final Consumer<String> log;
  private final ScheduledExecutorService sender =
      Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory());
  private final AtomicReference<@Nullable Round> unsent = new AtomicReference<>();
  private volatile @Nullable Round first;
  private boolean hasComplained;

  /** Does nothing unless the environment has Kubeflow's variables. */
  public KubeflowStatus(Map<String, String> environment, Consumer<String> log) {
    this.environment = environment;
    this.log = log;
  }

  public void onRound(int round, int total, List<MetricValue> metrics) {
    if (environment.getOrDefault(VARIABLE + "URL", "").isEmpty()) {
      return;
    }
    var latest = new Round(round, total, List.copyOf(metrics), Instant.now());
    unsent.set(latest);
    if (first == null) {
      first = latest;
      var _ =
          sender.scheduleWithFixedDelay(this::send, 0, INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  /** Sends the last round. */
  @Override
  public void close() {
    sender.close();
    send();
  }

  private void send() {
    Round round = unsent.getAndSet(null);
    if (round == null) {
      return;
    }
    try (HttpClient http = newClient()) {
      // Kubernetes renews the token in its file.
      String token = Files.readString(Path.of(variable("TOKEN"))).strip();
      var request =
          HttpRequest.newBuilder(URI.create(variable("URL")))
              .timeout(INTERVAL)
              .header("Authorization", "Bearer " + token)
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(describe(round)));
      int status = http.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode();
      if (status / 100 != 2) {
        complain("status " + status);
      }
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      complain(e.toString());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private String describe(Round round) {
    Map<String, Object> status = new LinkedHashMap<>();
    status.put("lastUpdatedTime", round.time().toString());
    status.put("progressPercentage", 100L * round.number() / round.total());
    Round start = requireNonNull(first);
    if (round.number() > start.number()) {
      Duration each =
          Duration.between(start.time(), round.time()).dividedBy(round.number() - start.number());
      status.put(
          "estimatedRemainingSeconds",
          each.multipliedBy(round.total() - round.number()).toSeconds());
    }
    status.put(
        "metrics",
        round.metrics().stream().limit(MOST_METRICS).map(KubeflowStatus::describe).toList());
    return ApiJson.mapper().writeValueAsString(Map.of("trainerStatus", status));
  }

  private static Map<String, String> describe(MetricValue metric) {
    String name = metric.set() + "-" + metric.metric();
    return Map.of(
        "name",
        name.substring(Math.max(0, name.length() - LONGEST_NAME)),
        "value",
        String.valueOf(metric.value()));
  }

  private HttpClient newClient() throws IOException, GeneralSecurityException {
    var trust = AdvancedTlsX509TrustManager.newBuilder().build();
    trust.updateTrustCredentials(new File(variable("CA_CERT")));
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, new TrustManager[] {trust}, null);
    return HttpClient.newBuilder().sslContext(tls).build();
  }

  private String variable(String suffix) {
    return environment.getOrDefault(VARIABLE + suffix, "");
  }

  private void complain(String why) {
    if (!hasComplained) {
      log.accept("Kubeflow does not take reports of progress: " + why);
    }
    hasComplained = true;
  }
}
