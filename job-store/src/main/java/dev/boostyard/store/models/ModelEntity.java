package dev.boostyard.store.models;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.StoredModel;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.TeamEntity;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.hibernate.annotations.EmbeddedColumnNaming;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;

/** A model. Its file never changes, and it refers to its job and dataset only by name and hash. */
@Entity
@Table(name = "models")
public class ModelEntity extends TeamEntity {
  private String descriptionJson;

  @Embedded
  @EmbeddedColumnNaming("file_%s")
  private BlobRef file;

  private String format;

  @Embedded private ModelColumns columns;

  @SuppressWarnings("UnusedVariable") // A query and a constraint read it.
  private @Nullable String importHash;

  private @Nullable Instant expiresAt;

  @SuppressWarnings("NullAway.Init") // JPA sets the fields.
  protected ModelEntity() {}

  /** {@code training} is null unless the model was trained on one of the service's datasets. */
  public ModelEntity(
      String team,
      StoredModel description,
      BlobRef file,
      String format,
      @Nullable Dataset training) {
    super(UUID.fromString(description.id()), team, description.createdAt());
    this.descriptionJson = ApiJson.mapper().writeValueAsString(description);
    this.file = file;
    this.format = format;
    this.columns = ModelColumns.of(description, training);
    this.importHash = description.jobId() == null ? file.hash() : null;
  }

  /** Null unless the model is temporary. */
  public @Nullable Instant expiresAt() {
    return expiresAt;
  }

  /** Null keeps the model for good. */
  public void setExpiresAt(@Nullable Instant time) {
    expiresAt = time;
  }

  /** The share of missing cells in each training column that had any; null if it is not known. */
  public @Nullable Map<String, Double> missingShares() {
    String json = columns.missingSharesJson();
    return json == null ? null : ApiJson.mapper().readValue(json, new TypeReference<>() {});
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
