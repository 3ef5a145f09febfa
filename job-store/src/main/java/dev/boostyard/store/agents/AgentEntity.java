package dev.boostyard.store.agents;

import dev.boostyard.api.Capacity;
import dev.boostyard.store.NameSet;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An agent, its lease, and how many of its reports are stored. */
@Entity
@Table(name = "agents")
public class AgentEntity {
  /** An agent that has been silent for this long gets no new nodes. It beats once a second. */
  public static final Duration UNRESPONSIVE_AFTER = Duration.ofSeconds(4);

  @Id private String name;
  private String instanceId;
  private @Nullable UUID connectionId;
  private @Nullable UUID tokenId;
  private int slots;
  private int cpu;
  private long memoryBytes;
  private int gpu;
  private boolean overcommitsCpu;
  private NameSet labels;
  private NameSet teams;
  private @Nullable UUID jobId;
  private boolean runsRelays;

  @Enumerated(EnumType.STRING)
  private CodeSupport codeSupport;

  private boolean draining;
  private long acknowledgedSequence;
  private Instant lastHeardAt = Instant.EPOCH;
  private Instant leaseEndsAt = Instant.EPOCH;

  @SuppressWarnings("NullAway.Init") // JPA sets the fields.
  protected AgentEntity() {}

  /** An agent process that has not been heard from before. */
  public AgentEntity(AgentOffer offer, String instanceId) {
    this.name = offer.name();
    this.instanceId = instanceId;
    this.slots = offer.capacity().slots();
    this.cpu = offer.capacity().cpu();
    this.memoryBytes = offer.capacity().memoryBytes();
    this.gpu = offer.capacity().gpu();
    this.overcommitsCpu = offer.overcommitsCpu();
    this.labels = offer.labels();
    this.teams = offer.teams();
    this.codeSupport = offer.code();
    this.jobId = offer.job();
    this.runsRelays = offer.runsRelays();
  }

  public String name() {
    return name;
  }

  public AgentOffer offer() {
    return new AgentOffer(
        name,
        new Capacity(slots, cpu, memoryBytes, gpu),
        overcommitsCpu,
        labels,
        teams,
        codeSupport,
        jobId,
        runsRelays);
  }

  public String instanceId() {
    return instanceId;
  }

  public long acknowledgedSequence() {
    return acknowledgedSequence;
  }

  public Instant lastHeardAt() {
    return lastHeardAt;
  }

  public boolean isDraining() {
    return draining;
  }

  public void setDraining(boolean draining) {
    this.draining = draining;
  }

  public boolean isConnected(Instant now) {
    return connectionId != null && lastHeardAt.plus(UNRESPONSIVE_AFTER).isAfter(now);
  }

  public boolean usesToken(UUID token) {
    return token.equals(tokenId);
  }

  /** Whether no newer stream has taken over from this one. */
  public boolean acceptsWritesFrom(UUID connection) {
    return connection.equals(connectionId);
  }

  public void connect(UUID connection, UUID token) {
    connectionId = connection;
    tokenId = token;
  }

  public void renewLease(Instant now, Duration lease) {
    lastHeardAt = now;
    leaseEndsAt = now.plus(lease);
  }

  /** The lease can only get shorter. */
  public void disconnect(Instant leaseEndsBy) {
    connectionId = null;
    leaseEndsAt = leaseEndsBy.isBefore(leaseEndsAt) ? leaseEndsBy : leaseEndsAt;
  }

  public void acknowledge(long sequence) {
    acknowledgedSequence = Math.max(acknowledgedSequence, sequence);
  }
}
