package dev.boostyard.store.datasets;

import dev.boostyard.api.AllowedSource;
import dev.boostyard.store.TeamEntity;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.UUID;

/** A prefix under which a team may register data. */
@Entity
@Table(name = "allowed_sources")
public class AllowedSourceEntity extends TeamEntity {
  private String prefix;
  private boolean writable;

  @SuppressWarnings("NullAway.Init") // JPA sets the fields.
  protected AllowedSourceEntity() {}

  public AllowedSourceEntity(String team, String prefix, boolean writable, Instant createdAt) {
    super(UUID.randomUUID(), team, createdAt);
    this.prefix = prefix;
    this.writable = writable;
  }

  public String prefix() {
    return prefix;
  }

  public boolean isWritable() {
    return writable;
  }

  public void setWritable(boolean writable) {
    this.writable = writable;
  }

  public AllowedSource description() {
    return new AllowedSource(id().toString(), team(), prefix, createdAt(), writable);
  }
}
