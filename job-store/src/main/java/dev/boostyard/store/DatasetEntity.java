package dev.boostyard.store;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Dataset;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.util.UUID;
import org.hibernate.annotations.EmbeddedColumnNaming;

/** A dataset. It never changes. */
@Entity
@Table(name = "datasets")
public class DatasetEntity extends TeamEntity {
  private String descriptionJson;

  @Embedded
  @EmbeddedColumnNaming("source_%s")
  private BlobRef source;

  @Embedded
  @EmbeddedColumnNaming("scan_%s")
  private BlobRef scan;

  @SuppressWarnings("NullAway.Init") // JPA sets the fields.
  protected DatasetEntity() {}

  public DatasetEntity(String team, Dataset description, BlobRef source, BlobRef scan) {
    super(UUID.fromString(description.id()), team, description.createdAt());
    this.descriptionJson = ApiJson.mapper().writeValueAsString(description);
    this.source = source;
    this.scan = scan;
  }

  public Dataset description() {
    return ApiJson.mapper().readValue(descriptionJson, Dataset.class);
  }

  public BlobRef source() {
    return source;
  }

  public BlobRef scan() {
    return scan;
  }
}
