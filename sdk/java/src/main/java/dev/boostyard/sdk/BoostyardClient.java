package dev.boostyard.sdk;

import static dev.boostyard.sdk.Rest.escape;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.api.Agent;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.LogLine;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.ResumeRequest;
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
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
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
  private static final Duration LONGEST_DOUBT = Duration.ofSeconds(30);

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

  /** Teams' and agents' tokens. */
  public TokenClient tokens() {
    return new TokenClient(rest);
  }

  /**
   * Returns the queued job, with every default filled in. If the answer is lost on the way, the
   * request is repeated, and there is still only one job.
   */
  public Job submitJob(JobSpec spec) {
    return submitJob(spec, UUID.randomUUID().toString());
  }

  /** Every call with the same key and spec returns the same job, in any process. */
  public Job submitJob(JobSpec spec, String idempotencyKey) {
    Supplier<Job> submit =
        () ->
            rest.read(
                Rest.post(rest.request("/jobs").header("Idempotency-Key", idempotencyKey), spec),
                Job.class);
    try {
      return submit.get();
    } catch (BoostyardException e) {
      if (!Outage.leavesInDoubt(e)) {
        throw e;
      }
      return Outage.outlast(LONGEST_DOUBT, submit);
    }
  }

  public Job getJob(String name) {
    return rest.read(rest.request(job(name)), Job.class);
  }

  /** All jobs, newest first. */
  public List<Job> listJobs() {
    return rest.list("/jobs", Job.class);
  }

  public List<Job> listJobs(JobStatus status) {
    return rest.list(
        "/jobs?status=" + ApiJson.mapper().convertValue(status, String.class), Job.class);
  }

  /** What happened to a job, oldest first. */
  public List<JobEvent> listEvents(String name) {
    return rest.list(job(name) + "/events", JobEvent.class);
  }

  /**
   * Returns the job once it is complete, failed or cancelled. The service may restart meanwhile.
   *
   * @throws WaitTimeoutException if it has not ended in time
   */
  public Job waitForJob(String name, Duration timeout) {
    Instant start = Instant.now();
    for (long pause = 20; ; pause = Math.min(pause * 3 / 2, LONGEST_POLL_MILLIS)) {
      Duration left = timeout.minus(Duration.between(start, Instant.now()));
      Job job = Outage.outlast(left, () -> getJob(name));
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

  /** The log so far, each line starting with its step. */
  public String getLogs(String name) {
    return new String(rest.send(rest.request(job(name) + "/logs")), UTF_8);
  }

  /** The log of one step so far. */
  public String getLogs(String name, String step) {
    return new String(rest.send(rest.request(job(name) + "/logs?step=" + escape(step))), UTF_8);
  }

  /**
   * Passes every line of all steps to {@code consumer}, on this thread, until the job has ended. No
   * line is lost or repeated when the connection breaks or the service restarts.
   */
  public void followLogs(String name, Consumer<LogLine> consumer) {
    new LogFollower(rest, job(name) + "/logs?follow=true", consumer).follow();
  }

  /** Follows one step, such as {@code node-0}, through all attempts of the job. */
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

  /** Frees a job's nodes. It keeps its rounds, and waits to be resumed. */
  public Job suspendJob(String name) {
    return rest.read(rest.request(job(name) + "/suspend").POST(BodyPublishers.noBody()), Job.class);
  }

  /** Queues a suspended job again. */
  public Job resumeJob(String name) {
    return resumeJob(name, ResumeRequest.of(null, null));
  }

  /** Queues a suspended job again at another size, which does not change its model. */
  public Job resumeJob(String name, ResumeRequest size) {
    return rest.read(Rest.post(rest.request(job(name) + "/resume"), size), Job.class);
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
