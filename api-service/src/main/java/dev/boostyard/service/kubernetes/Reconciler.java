package dev.boostyard.service.kubernetes;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.JobError;
import dev.boostyard.service.jobs.lifecycle.OnDemandJobs;
import dev.boostyard.service.jobs.lifecycle.OnDemandJobs.Order;
import dev.boostyard.service.jobs.lifecycle.OnDemandJobs.Trouble;
import dev.boostyard.service.support.Routine;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpStatus;

/**
 * Keeps one Kubernetes Job for each job that needs pods, and none for any other. Each pass compares
 * the cluster with the database, so a restart loses nothing and replicas need no turns.
 */
final class Reconciler extends Routine {
  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** How often the cluster is searched for leftovers while no job needs it. */
  private static final Duration IDLE_PAUSE = Duration.ofMinutes(1);

  /** Long enough for an autoscaler to add machines. */
  private static final Duration PARTLY_SCHEDULED_PATIENCE = Duration.ofMinutes(5);

  /** What this replica has done for a job. Forgetting it only makes it do so again. */
  private static final class Done {
    @Nullable String token;
    @Nullable String tokenGivenTo;
    @Nullable Report report;
  }

  private record Report(List<Trouble> troubles, @Nullable Trouble obstacle) {}

  private final AgentJobs cluster;
  private final OnDemandJobs jobs;
  private final Clock clock;
  private final Map<UUID, Done> done = new HashMap<>();
  private Instant idleUntil = Instant.EPOCH;

  Reconciler(AgentJobs cluster, OnDemandJobs jobs, Clock clock) {
    super("care of Kubernetes Jobs");
    this.cluster = cluster;
    this.jobs = jobs;
    this.clock = clock;
  }

  @Override
  protected void runOnce() {
    if (clock.instant().isBefore(idleUntil) && jobs.orders().isEmpty()) {
      return;
    }
    idleUntil = Instant.EPOCH;
    Map<String, AgentJob> found;
    try {
      found = cluster.list();
    } catch (KubernetesClientException e) {
      jobs.orders().forEach(order -> report(order, failureOf(e)));
      throw e;
    }
    // Read second, or the Job that another replica has just made would look like a leftover.
    List<Order> orders = jobs.orders();
    done.keySet().retainAll(orders.stream().map(Order::id).collect(Collectors.toSet()));
    if (orders.isEmpty() && found.isEmpty()) {
      idleUntil = clock.instant().plus(IDLE_PAUSE);
    }
    boolean isFirstInLine = true;
    for (Order order : orders) {
      AgentJob agents = found.remove(order.id().toString());
      serve(order, agents, isFirstInLine);
      isFirstInLine &= order.isPlaced() || agents == null || !agents.lacksRoom();
    }
    found.values().forEach(cluster::delete);
  }

  @Override
  protected void pause() throws InterruptedException {
    sleep(PAUSE);
  }

  private void serve(Order order, @Nullable AgentJob agents, boolean isFirstInLine) {
    try {
      if (agents == null) {
        cluster.create(order).ifPresent(created -> giveToken(order, created));
        return;
      }
      giveToken(order, agents);
      inspect(order, agents);
      // Two gangs that each hold a part of the room would otherwise wait for each other for ever.
      boolean isInTheWay =
          !isFirstInLine
              && !order.isPlaced()
              && agents.isPartlyScheduledSince(clock.instant().minus(PARTLY_SCHEDULED_PATIENCE));
      if (isInTheWay || agents.hasGivenUp() || agents.size() != order.terms().numNodes()) {
        LOG.info("The pods of job {} of team {} start anew", order.name(), order.team());
        cluster.delete(agents);
      }
    } catch (KubernetesClientException e) {
      Trouble trouble = failureOf(e);
      if (e.getCode() == HttpStatus.UNPROCESSABLE_CONTENT.value()) {
        jobs.fail(order.id(), JobError.of(ErrorCode.INVALID_PODS, trouble.message()));
      } else {
        report(order, trouble);
      }
    }
  }

  /** Whoever made the Job may have stopped before making its Secret. */
  private void giveToken(Order order, AgentJob agents) {
    Done memory = doneFor(order);
    if (memory.token == null) {
      memory.token = jobs.newToken(order.id()).orElse(null);
    }
    if (memory.token != null && !agents.uid().equals(memory.tokenGivenTo)) {
      cluster.giveToken(agents, memory.token);
      memory.tokenGivenTo = agents.uid();
    }
  }

  private void inspect(Order order, AgentJob agents) {
    List<Trouble> troubles = new ArrayList<>(agents.troubles());
    Optional<Trouble> obstacle = agents.obstacle();
    if (obstacle.isEmpty() && !order.isPlaced() && agents.lacksPods()) {
      obstacle =
          cluster
              .refusalOfPods(agents)
              .map(why -> new Trouble("PodRefused", "Kubernetes refuses a pod: " + why));
      obstacle.ifPresent(troubles::add);
    }
    report(order, new Report(troubles, obstacle.orElse(null)));
    for (Trouble trouble : troubles) {
      if (trouble.reason().equals(PodTroubles.OUT_OF_MEMORY)) {
        String remedy = "; raise resources_per_node.memory, or use more nodes";
        jobs.fail(order.id(), JobError.of(ErrorCode.OUT_OF_MEMORY, trouble.message() + remedy));
      }
    }
  }

  private void report(Order order, Trouble obstacle) {
    report(order, new Report(List.of(obstacle), obstacle));
  }

  private void report(Order order, Report report) {
    Done memory = doneFor(order);
    if (!report.equals(memory.report)) {
      jobs.report(order.id(), report.troubles(), report.obstacle());
      memory.report = report;
    }
  }

  private Done doneFor(Order order) {
    return done.computeIfAbsent(order.id(), _ -> new Done());
  }

  private static Trouble failureOf(KubernetesClientException failure) {
    return new Trouble(
        "KubernetesFailed",
        failure.getStatus() == null
            ? "Kubernetes cannot be reached: " + NestedExceptionUtils.getMostSpecificCause(failure)
            : "Kubernetes says: " + failure.getStatus().getMessage());
  }
}
