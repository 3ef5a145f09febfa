package dev.boostyard.store.models;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.StoredModel;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.TeamEntity;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.util.UUID;
import org.hibernate.annotations.EmbeddedColumnNaming;

/** A model. It never changes, and refers to its job and dataset only by name and hash. */
@Entity
@Table(name = "models")
public class ModelEntity extends TeamEntity {
  private String descriptionJson;

  @Embedded
  @EmbeddedColumnNaming("file_%s")
  private BlobRef file;

  private String format;

  @SuppressWarnings("NullAway.Init") // JPA sets the fields.
  protected ModelEntity() {}

  public ModelEntity(String team, StoredModel description, BlobRef file, String format) {
    super(UUID.fromString(description.id()), team, description.createdAt());
    this.descriptionJson = ApiJson.mapper().writeValueAsString(description);
    this.file = file;
    this.format = format;
  }

  public StoredModel description() {
    return ApiJson.mapper().readValue(descriptionJson, StoredModel.class);
  }

  public BlobRef file() {
    return file;
  }

  public String format() {
    return format;
  }
}
