package dev.boostyard.service.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ServiceInfo;
import dev.boostyard.testing.Postgres;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A busy service on PostgreSQL. Run it with bench/service; docs/reference/performance.md has the
 * method.
 */
class ServiceBenchmark {
  private static final int AGENTS = Integer.getInteger("agents", 1000);
  private static final int QUEUED_JOBS = Integer.getInteger("jobs", 10_000);
  private static final int FOLLOWERS = Integer.getInteger("followers", 100);
  private static final int WARM_UP_SECONDS = Integer.getInteger("warmup", 60);
  private static final int SECONDS = Integer.getInteger("seconds", 60);
  private static final int TEAMS = 20;
  private static final int GANG = 4;
  private static final int READS_PER_SECOND = 100;
  private static final int LISTS_PER_SECOND = 5;

  /** Copies each team's first job, which is far quicker than submitting thousands. */
  @SuppressWarnings("InlineFormatString")
  private static final String COPY_JOBS =
      """
      insert into jobs select copy.*
      from generate_series(1, %d) n
        join jobs j on j.name like 'job-%%',
        concat('job-', n * %d + substr(j.name, 5)::int) new_name,
        jsonb_populate_record(j, jsonb_build_object(
          'id', gen_random_uuid(),
          'ordinal', nextval(pg_get_serial_sequence('jobs', 'ordinal')),
          'name', new_name,
          'spec_json', replace(j.spec_json, j.name, new_name))) copy;
      insert into job_inputs select j.id, d.id from jobs j join datasets d using (team)
        on conflict do nothing;
      analyze\
      """;

  private record Team(String token, String dataset) {}

  private final Latencies reads = new Latencies("Reading a job");
  private final Latencies lists = new Latencies("Listing 20 jobs");
  private final Latencies submissions = new Latencies("Submitting a job");
  private final Latencies lines = new Latencies("A log line, from agent to follower");
  private final Latencies linesBesideStalled = new Latencies("The same, beside a stalled follower");
  private final List<Team> teams = new ArrayList<>();
  private final List<LoadAgent> agents = new ArrayList<>();
  private final AtomicInteger submitted = new AtomicInteger();
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final long began = System.nanoTime();
  private ServiceProcess service;
  private LoadAgent.Fleet fleet;

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void measure(@TempDir Path home) throws Exception {
    try (Postgres postgres = Postgres.startDurable();
        var process = new ServiceProcess(home, postgres.url())) {
      service = process;
      fillQueue(postgres);
      connectAgents();
      try (Socket _ = stalledFollower()) {
        startUsers();
        Thread.sleep(Duration.ofSeconds(WARM_UP_SECONDS));
        report();
      } finally {
        clock.shutdownNow();
        agents.forEach(LoadAgent::close);
      }
    }
  }

  private void fillQueue(Postgres postgres) throws Exception {
    progress("submitting jobs");
    for (int i = 0; i < TEAMS; i++) {
      String token =
          service
              .post(
                  service.adminToken(),
                  "/tokens",
                  "{'name': 'user', 'role': 'member', 'team': 'team-%d'}".formatted(i))
              .get("secret")
              .asString();
      teams.add(
          new Team(
              token, service.post(token, "/datasets", "x,y\n1,2\n3,4\n").get("id").asString()));
    }
    submit(teams.getFirst(), LoadAgent.FLOODING_JOB);
    teams.forEach(_ -> submitNext());
    int copies = (QUEUED_JOBS + AGENTS / GANG) / TEAMS;
    try (var database = DriverManager.getConnection(postgres.url());
        var sql = database.createStatement()) {
      sql.execute(COPY_JOBS.formatted(copies, TEAMS));
    }
    submitted.addAndGet(copies * TEAMS);
  }

  private void connectAgents() throws Exception {
    progress("connecting agents");
    try (InputStream model = getClass().getResourceAsStream("/two-trees.json")) {
      fleet =
          new LoadAgent.Fleet(
              ByteString.readFrom(model),
              new ConcurrentHashMap<>(),
              new AtomicLong(),
              new AtomicLong());
    }
    String token =
        service
            .post(
                service.adminToken(),
                "/tokens",
                "{'name': 'fleet', 'role': 'agent', 'serves_teams': ['*']}")
            .get("secret")
            .asString();
    int port =
        ApiJson.mapper().readValue(service.get(token, "/info"), ServiceInfo.class).grpcPort();
    for (int i = 0; i < AGENTS; i++) {
      LoadAgent agent = new LoadAgent("agent-" + i, port, token, fleet);
      agents.add(agent);
      var _ =
          clock.scheduleAtFixedRate(
              agent::tick, ThreadLocalRandom.current().nextInt(1000), 1000, TimeUnit.MILLISECONDS);
      Thread.sleep(20);
    }
    Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> fleet.teamOfRunningJob().size() >= AGENTS / GANG * 9 / 10);
  }

  /** Asks for the flooding job's log, and never reads a byte of it. */
  private Socket stalledFollower() throws IOException {
    Socket socket = new Socket(service.url().getHost(), service.url().getPort());
    socket
        .getOutputStream()
        .write(
            "GET /api/v1%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n"
                .formatted(logOf(LoadAgent.FLOODING_JOB), teams.getFirst().token())
                .getBytes(UTF_8));
    return socket;
  }

  private void startUsers() {
    progress("warming up");
    int known = submitted.get();
    repeat(
        READS_PER_SECOND,
        reads,
        () -> {
          int job = ThreadLocalRandom.current().nextInt(known);
          service.get(teams.get(job % TEAMS).token(), "/jobs/job-" + job);
        });
    repeat(
        LISTS_PER_SECOND,
        lists,
        () ->
            service.get(
                teams.get(ThreadLocalRandom.current().nextInt(TEAMS)).token(),
                "/jobs?page_size=20"));
    inBackground(() -> follow(teams.getFirst(), LoadAgent.FLOODING_JOB, linesBesideStalled));
    for (int i = 0; i < FOLLOWERS; i++) {
      inBackground(this::followOneJobAfterAnother);
    }
    // A new job for each that completes keeps the queue at its length.
    var _ =
        clock.scheduleAtFixedRate(
            () -> {
              if (submitted.get() < known + fleet.completed().get()) {
                inBackground(this::submitNext);
              }
            },
            0,
            100,
            TimeUnit.MILLISECONDS);
  }

  /**
   * Each call is timed from when it was due, so that a stall cannot hide the calls that it delays.
   */
  private void repeat(int perSecond, Latencies times, Runnable call) {
    long period = 1_000_000_000L / perSecond;
    AtomicLong next = new AtomicLong(System.nanoTime());
    var _ =
        clock.scheduleAtFixedRate(
            () -> {
              long due = next.getAndAdd(period);
              inBackground(
                  () -> {
                    call.run();
                    times.addSince(due);
                  });
            },
            0,
            period,
            TimeUnit.NANOSECONDS);
  }

  private void followOneJobAfterAnother() {
    while (!clock.isShutdown()) {
      var running = List.copyOf(new HashMap<>(fleet.teamOfRunningJob()).entrySet());
      var job = running.get(ThreadLocalRandom.current().nextInt(running.size()));
      follow(
          teams.get(Integer.parseInt(job.getValue().substring("team-".length()))),
          job.getKey(),
          lines);
    }
  }

  private void follow(Team team, String job, Latencies delays) {
    long joined = System.nanoTime();
    service
        .lines(team.token(), logOf(job))
        .filter(line -> line.startsWith("sent at "))
        .mapToLong(line -> Long.parseLong(line.substring("sent at ".length())))
        .filter(sent -> sent > joined)
        .forEach(delays::addSince);
  }

  private void report() throws Exception {
    progress("measuring");
    List<Latencies> all = List.of(reads, lists, submissions, lines, linesBesideStalled);
    all.forEach(Latencies::clear);
    long completedBefore = fleet.completed().get();
    Duration cpuBefore = service.cpuTime();
    // Anew, since the service gives up on a reader that has been stalled for a minute.
    try (Socket _ = stalledFollower()) {
      Thread.sleep(Duration.ofSeconds(SECONDS));
    }
    System.out.println(
        "| What | Count | Median, ms | p99, ms | Slowest, ms |\n|---|---|---|---|---|");
    all.forEach(times -> System.out.println(times.row()));
    System.out.printf(
        "%.0f agents connected, %.0f jobs placed, %.0f queued, %d completed in %d s; the service"
            + " used %.2f cores%n",
        service.metric("boostyard_agent_streams"),
        service.metric("boostyard_jobs_placed"),
        service.metric("boostyard_jobs_queued"),
        fleet.completed().get() - completedBefore,
        SECONDS,
        service.cpuTime().minus(cpuBefore).toMillis() / 1000.0 / SECONDS);
    assertThat(failures).as("failed requests").isEmpty();
    assertThat(fleet.dropped()).as("dropped agents").hasValue(0);
    assertThat(service.metric("boostyard_job_events_total{reason=\"StepFailed\"}"))
        .as("lost nodes")
        .isZero();
  }

  private void submitNext() {
    int job = submitted.getAndIncrement();
    submit(teams.get(job % TEAMS), "job-" + job);
  }

  private void submit(Team team, String name) {
    long start = System.nanoTime();
    service.post(
        team.token(),
        "/jobs",
        "{'name': '%s', 'num_nodes': %d, 'data': {'train': '%s', 'label': 'y'}}"
            .formatted(name, GANG, team.dataset()));
    submissions.addSince(start);
  }

  private void inBackground(Runnable work) {
    Thread.ofVirtual().uncaughtExceptionHandler((_, failure) -> failures.add(failure)).start(work);
  }

  private void progress(String what) {
    System.err.printf("%4d s: %s%n", Duration.ofNanos(System.nanoTime() - began).toSeconds(), what);
  }

  private static String logOf(String job) {
    return "/jobs/" + job + "/logs?step=node-0&follow=true";
  }
}
