package dev.boostyard.sdk;

import static dev.boostyard.sdk.Rest.escape;

import dev.boostyard.api.Agent;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.LogLine;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.ServiceInfo;
import dev.boostyard.api.StoredModel;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;

/**
 * A client of the service's REST API. It is safe to share between threads.
 *
 * <pre>{@code
 * BoostyardClient client = BoostyardClient.create();
 * Dataset data = client.uploadDataset(Path.of("churn.csv"));
 * Job job = client.submitJob(JobSpec.builder()
 *     .data(JobData.builder().train(data.id()).labelColumn("churned").build())
 *     .build());
 * client.waitForJob(job.name(), Duration.ofHours(1));
 * Files.write(Path.of("model.json"), client.downloadModel(job.name(), ModelFileFormat.JSON));
 * }</pre>
 *
 * <p>Calls throw a {@link BoostyardException} when they fail, and {@link
 * java.util.concurrent.CancellationException} when their thread is interrupted.
 */
public final class BoostyardClient {
  private static final long LONGEST_POLL_MILLIS = 1000;

  private final Rest rest;

  private BoostyardClient(Settings settings) {
    this.rest = new Rest(settings);
  }

  /** A client of the service that the environment names, or else of the local one. */
  public static BoostyardClient create() {
    return create(Settings.fromEnvironment());
  }

  public static BoostyardClient create(URI url, String token) {
    return create(Settings.of(Map.of(Settings.URL, url.toString(), Settings.TOKEN, token)));
  }

  public static BoostyardClient create(Settings settings) {
    return new BoostyardClient(settings);
  }

  public ServiceInfo info() {
    return rest.read(rest.request("/info"), ServiceInfo.class);
  }

  /** As {@link #info()}, for a caller that would rather try again than wait long. */
  public ServiceInfo info(Duration timeout) {
    return rest.read(rest.request("/info").timeout(timeout), ServiceInfo.class);
  }

  public List<Agent> listAgents() {
    return rest.list("/agents", Agent.class);
  }

  public Dataset uploadDataset(Path file) {
    return uploadDataset(file, ReadOptions.builder().build());
  }

  /** Streams a file or a folder of any size, and returns once the service has read it. */
  public Dataset uploadDataset(Path file, ReadOptions options) {
    return datasets().upload(file, options);
  }

  /** All that can be done with datasets. */
  public DatasetClient datasets() {
    return new DatasetClient(rest);
  }

  /** All that can be done with stored models, prediction included. */
  public ModelClient models() {
    return new ModelClient(rest);
  }

  public void deleteDataset(String id) {
    datasets().delete(id);
  }

  /** Stores an XGBoost model file, so that a job can continue from it. */
  public StoredModel importModel(Path file) {
    return models().importFile(file);
  }

  /** Returns the queued job, with every default filled in. */
  public Job submitJob(JobSpec spec) {
    return rest.read(
        rest.request("/jobs")
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofByteArray(ApiJson.mapper().writeValueAsBytes(spec))),
        Job.class);
  }

  public Job getJob(String name) {
    return rest.read(rest.request(job(name)), Job.class);
  }

  /** All jobs, newest first. */
  public List<Job> listJobs() {
    return rest.list("/jobs", Job.class);
  }

  /** What happened to a job, oldest first. */
  public List<JobEvent> listEvents(String name) {
    return rest.list(job(name) + "/events", JobEvent.class);
  }

  /**
   * Returns the job once it is complete, failed or cancelled.
   *
   * @throws WaitTimeoutException if it has not ended in time
   */
  public Job waitForJob(String name, Duration timeout) {
    Instant start = Instant.now();
    for (long pause = 20; ; pause = Math.min(pause * 3 / 2, LONGEST_POLL_MILLIS)) {
      Job job = getJob(name);
      if (job.status().isFinal()) {
        return job;
      }
      if (Duration.between(start, Instant.now()).compareTo(timeout) >= 0) {
        throw new WaitTimeoutException(
            "job %s has not ended within %d s%s"
                .formatted(
                    name, timeout.toSeconds(), job.reason() == null ? "" : ": " + job.reason()));
      }
      Rest.pause(Duration.ofMillis(pause));
    }
  }

  /**
   * Passes every line of all steps to {@code consumer}, on this thread, until the job has ended. No
   * line is lost or repeated when the connection breaks or the service restarts.
   */
  public void followLogs(String name, Consumer<LogLine> consumer) {
    new LogFollower(rest, job(name) + "/logs?follow=true", consumer).follow();
  }

  /** Follows one step, such as {@code node-0}, until it has ended. */
  public void followLogs(String name, String step, Consumer<LogLine> consumer) {
    new LogFollower(rest, job(name) + "/logs?follow=true&step=" + escape(step), consumer).follow();
  }

  /** The value of each round so far, by set and metric; null where a metric is undefined. */
  public Map<String, Map<String, List<@Nullable Double>>> getMetrics(String name) {
    byte[] body = rest.send(rest.request(job(name) + "/metrics"));
    return ApiJson.mapper().readValue(body, new TypeReference<>() {});
  }

  /** The model file of a complete job. */
  public byte[] downloadModel(String name, ModelFileFormat format) {
    String formatName = format.name().toLowerCase(Locale.ROOT);
    return rest.send(rest.request(job(name) + "/model?format=" + formatName));
  }

  /** Stops a job. One that has already ended is returned as it is. */
  public Job cancelJob(String name) {
    return rest.read(rest.request(job(name) + "/cancel").POST(BodyPublishers.noBody()), Job.class);
  }

  /** Stops a job if need be, and deletes it with its logs. Its model stays. */
  public void deleteJob(String name) {
    rest.send(rest.request(job(name)).DELETE());
  }

  private static String job(String name) {
    return "/jobs/" + escape(name);
  }
}
