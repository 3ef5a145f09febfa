package dev.boostyard.store;

import dev.boostyard.api.Capacity;
import jakarta.persistence.Entity;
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
  @Id private String name;
  private String instanceId;
  private @Nullable UUID connectionId;
  private int slots;
  private int cpu;
  private long memoryBytes;
  private boolean overcommitsCpu;
  private long acknowledgedSequence;
  private Instant lastHeardAt = Instant.EPOCH;
  private Instant leaseEndsAt = Instant.EPOCH;

  @SuppressWarnings("NullAway.Init") // JPA sets the fields.
  protected AgentEntity() {}

  /** An agent process that has not been heard from before. */
  public AgentEntity(String name, String instanceId, Capacity capacity, boolean overcommitsCpu) {
    this.name = name;
    this.instanceId = instanceId;
    this.slots = capacity.slots();
    this.cpu = capacity.cpu();
    this.memoryBytes = capacity.memoryBytes();
    this.overcommitsCpu = overcommitsCpu;
  }

  public String name() {
    return name;
  }

  public String instanceId() {
    return instanceId;
  }

  public boolean overcommitsCpu() {
    return overcommitsCpu;
  }

  public long acknowledgedSequence() {
    return acknowledgedSequence;
  }

  public Instant lastHeardAt() {
    return lastHeardAt;
  }

  public Capacity capacity() {
    return new Capacity(slots, cpu, memoryBytes);
  }

  public boolean isConnected(Instant now) {
    return connectionId != null && leaseEndsAt.isAfter(now);
  }

  /** Whether no newer stream has taken over from this one. */
  public boolean acceptsWritesFrom(UUID connection) {
    return connectionId == null || connectionId.equals(connection);
  }

  public void renewLease(UUID connection, Instant now, Duration lease) {
    connectionId = connection;
    lastHeardAt = now;
    leaseEndsAt = now.plus(lease);
  }

  public void disconnect(Instant leaseEndsAt) {
    connectionId = null;
    this.leaseEndsAt = leaseEndsAt;
  }

  public void acknowledge(long sequence) {
    acknowledgedSequence = sequence;
  }
}
