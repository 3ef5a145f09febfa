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
import dev.boostyard.api.TrainingRuntime;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
 * client.waitForCompletion(job.name(), Duration.ofHours(1));
 * client.downloadModel(job.name(), Path.of("model.json"));
 * }</pre>
 *
 * <p>Calls throw a {@link BoostyardException} when they fail, and {@link
 * java.util.concurrent.CancellationException} when their thread is interrupted. They outlast a
 * restart of the service where that is safe: see {@link Builder#retryFor}.
 */
public final class BoostyardClient {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(1);
  private static final TypeReference<Map<String, Map<String, List<@Nullable Double>>>> METRICS =
      new TypeReference<>() {};

  private final Rest rest;

  private BoostyardClient(Settings settings, Duration timeout, @Nullable Duration patience) {
    this.rest = new Rest(settings, timeout, new Retries(patience));
  }

  /** Starts from the environment's settings, as {@link #create()} does. */
  public static Builder builder() {
    return new Builder();
  }

  /** A client of the service that the environment names, or else of the local one. */
  public static BoostyardClient create() {
    return create(Settings.fromEnvironment());
  }

  public static BoostyardClient create(URI url, String token) {
    return create(Settings.of(Map.of(Settings.URL, url.toString(), Settings.TOKEN, token)));
  }

  public static BoostyardClient create(Settings settings) {
    return new BoostyardClient(settings, DEFAULT_TIMEOUT, null);
  }

  /** Asks once, so it also tells whether the service answers now. */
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

  /** What nodes can run. */
  public List<TrainingRuntime> listRuntimes() {
    return rest.list("/runtimes", TrainingRuntime.class);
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

  /** Names, versions and aliases of stored models, and comparisons between them. */
  public RegistryClient registry() {
    return new RegistryClient(rest);
  }

  /** The files that jobs' own code has left. */
  public ArtifactClient artifacts() {
    return new ArtifactClient(rest);
  }

  /** Trials, out-of-fold predictions, and the parts of jobs that score. */
  public JobResultClient results() {
    return new JobResultClient(rest);
  }

  public void deleteDataset(String id) {
    datasets().delete(id);
  }

  /** Stores an XGBoost model file, so that a job can continue from it. */
  public StoredModel importModel(Path file) {
    return models().importFile(file);
  }

  /** The sites of federated jobs. */
  public SiteClient sites() {
    return new SiteClient(rest);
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
    return rest.retries()
        .untilCertain(
            () ->
                rest.read(
                    Rest.post(
                        rest.request("/jobs").header("Idempotency-Key", idempotencyKey), spec),
                    Job.class));
  }

  public Job getJob(String name) {
    return rest.get(job(name), Job.class);
  }

  /** All jobs, newest first. */
  public List<Job> listJobs() {
    return rest.list("/jobs", Job.class);
  }

  public List<Job> listJobs(JobStatus status) {
    return rest.list(jobsWith(status), Job.class);
  }

  /** All jobs, newest first, fetched a page at a time as the stream is read. */
  public Stream<Job> streamJobs() {
    return rest.stream("/jobs", Job.class);
  }

  public Stream<Job> streamJobs(JobStatus status) {
    return rest.stream(jobsWith(status), Job.class);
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
    return waitForJob(name, timeout, job -> {});
  }

  /** The same, passing each new state of the job to {@code onChange}, on this thread. */
  public Job waitForJob(String name, Duration timeout, Consumer<Job> onChange) {
    var last = new AtomicReference<Job>();
    Predicate<Job> hasEnded =
        job -> {
          if (!job.equals(last.getAndSet(job))) {
            onChange.accept(job);
          }
          return job.status().isFinal();
        };
    Job job = Polling.until(rest, job(name), Job.class, timeout, hasEnded);
    if (!job.status().isFinal()) {
      throw new WaitTimeoutException(
          "job %s has not ended within %d s%s"
              .formatted(
                  name, timeout.toSeconds(), job.reason() == null ? "" : ": " + job.reason()));
    }
    return job;
  }

  /**
   * Returns the job once it is complete.
   *
   * @throws JobFailedException as soon as it has failed or is cancelled
   * @throws WaitTimeoutException if it has not ended in time
   */
  public Job waitForCompletion(String name, Duration timeout) {
    Job job = waitForJob(name, timeout);
    if (job.status() != JobStatus.COMPLETE) {
      throw new JobFailedException(job);
    }
    return job;
  }

  /** The log so far, each line starting with its step. */
  public String getLogs(String name) {
    return new String(rest.getBytes(job(name) + "/logs"), UTF_8);
  }

  /** The log of one step so far. */
  public String getLogs(String name, String step) {
    return new String(rest.getBytes(job(name) + "/logs?step=" + escape(step)), UTF_8);
  }

  /**
   * Passes every line of all steps to {@code consumer}, on this thread, until the job has ended. No
   * line is lost or repeated when the connection breaks or the service restarts.
   */
  public void followLogs(String name, Consumer<LogLine> consumer) {
    followLogs(name, null, 0, consumer);
  }

  /** Follows one step, such as {@code node-0}, through all attempts of the job. */
  public void followLogs(String name, String step, Consumer<LogLine> consumer) {
    followLogs(name, step, 0, consumer);
  }

  /**
   * Goes on where an earlier call, perhaps in another process, left off.
   *
   * @param step null for all steps
   * @param after the {@link LogLine#number} of the last line that was seen
   */
  public void followLogs(
      String name, @Nullable String step, long after, Consumer<LogLine> consumer) {
    new LogFollower(rest, logs(name, step, true), after, consumer).follow();
  }

  /** The same for the lines so far, without waiting for more or holding them all in memory. */
  public void readLogs(String name, @Nullable String step, long after, Consumer<LogLine> consumer) {
    new LogFollower(rest, logs(name, step, false), after, consumer).catchUp();
  }

  /** The value of each round so far, by set and metric; null where a metric is undefined. */
  public Map<String, Map<String, List<@Nullable Double>>> getMetrics(String name) {
    return rest.retries()
        .repeatable(
            () ->
                rest.read(
                    rest.request(job(name) + "/metrics"),
                    body -> ApiJson.mapper().readValue(body, METRICS)));
  }

  /** The model file of a complete job. */
  public byte[] downloadModel(String name, ModelFileFormat format) {
    return rest.getBytes(job(name) + "/model" + format.query());
  }

  /** Saves it: as JSON if the name ends in {@code .json}, and otherwise as UBJSON. */
  public void downloadModel(String name, Path file) {
    Downloads.toFile(rest, job(name) + "/model" + ModelFileFormat.of(file).query(), file);
  }

  /** Frees a job's nodes. It keeps its rounds, and waits to be resumed. */
  public Job suspendJob(String name) {
    return rest.postRepeatably(job(name) + "/suspend", null, Job.class);
  }

  /** Queues a suspended job again. */
  public Job resumeJob(String name) {
    return resumeJob(name, ResumeRequest.of(null, null));
  }

  /** Queues a suspended job again at another size, which does not change its model. */
  public Job resumeJob(String name, ResumeRequest size) {
    return rest.postRepeatably(job(name) + "/resume", size, Job.class);
  }

  /** Stops a job. One that has already ended is returned as it is. */
  public Job cancelJob(String name) {
    return rest.postRepeatably(job(name) + "/cancel", null, Job.class);
  }

  /** Stops a job if need be, and deletes it with its logs. Its model stays. */
  public void deleteJob(String name) {
    rest.delete(job(name));
  }

  private static String job(String name) {
    return "/jobs/" + escape(name);
  }

  private static String logs(String name, @Nullable String step, boolean follow) {
    return job(name) + "/logs?follow=" + follow + (step == null ? "" : "&step=" + escape(step));
  }

  private static String jobsWith(JobStatus status) {
    return "/jobs?status=" + ApiJson.mapper().convertValue(status, String.class);
  }

  /** Builds a client; what is left unset comes from the environment, or else from the home. */
  public static final class Builder {
    private final Map<String, String> variables = new HashMap<>(System.getenv());
    private Duration timeout = DEFAULT_TIMEOUT;
    private @Nullable Duration patience;

    private Builder() {}

    public Builder url(URI url) {
      variables.put(Settings.URL, url.toString());
      return this;
    }

    public Builder token(String token) {
      variables.put(Settings.TOKEN, token);
      return this;
    }

    /** The folder in which a local service writes its address and token. */
    public Builder home(Path home) {
      variables.put(Settings.HOME, home.toString());
      return this;
    }

    /** A PEM file to trust in place of the JDK's authorities. */
    public Builder caCertificate(Path pemFile) {
      variables.put(Settings.CA_CERTIFICATE, pemFile.toString());
      return this;
    }

    /**
     * How long one try waits for an answer, or for more of it; a minute by default. Uploads and
     * batch predictions have no limit.
     */
    public Builder requestTimeout(Duration timeout) {
      if (timeout.isNegative() || timeout.isZero()) {
        throw new IllegalArgumentException("the timeout is " + timeout + "; choose a positive one");
      }
      this.timeout = timeout;
      return this;
    }

    /**
     * How long a call goes on trying while the service is away; zero for one try. By default it is
     * 30 seconds, or 5 minutes for a followed log, but 1 second if nothing has ever answered at the
     * address. A call that would make a second dataset, model or token is tried again only if it
     * was never sent.
     */
    public Builder retryFor(Duration patience) {
      this.patience = patience;
      return this;
    }

    public BoostyardClient build() {
      return new BoostyardClient(Settings.of(variables), timeout, patience);
    }
  }
}
