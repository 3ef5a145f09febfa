package dev.boostyard.store;

import jakarta.persistence.Column;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import java.time.Instant;
import java.util.UUID;

/** Something that belongs to a team, and is listed newest first. */
@MappedSuperclass
public abstract class TeamEntity {
  @Id private UUID id;

  @Column(insertable = false, updatable = false)
  private long ordinal;

  private String team;
  private Instant createdAt;

  @SuppressWarnings("NullAway.Init") // JPA sets the fields.
  protected TeamEntity() {}

  protected TeamEntity(UUID id, String team, Instant createdAt) {
    this.id = id;
    this.team = team;
    this.createdAt = createdAt;
  }

  public UUID id() {
    return id;
  }

  public long ordinal() {
    return ordinal;
  }

  public String team() {
    return team;
  }

  public Instant createdAt() {
    return createdAt;
  }
}
