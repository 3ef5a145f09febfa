package dev.boostyard.store.datasets;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Dataset;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.TeamEntity;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.hibernate.annotations.EmbeddedColumnNaming;
import org.jspecify.annotations.Nullable;

/** A dataset. Its files never change; its scan is made again for a release that reads them anew. */
@Entity
@Table(name = "datasets")
public class DatasetEntity extends TeamEntity {
  private String descriptionJson;

  @Embedded
  @EmbeddedColumnNaming("source_%s")
  private @Nullable BlobRef source;

  @Embedded
  @EmbeddedColumnNaming("manifest_%s")
  private @Nullable BlobRef manifest;

  @Embedded
  @EmbeddedColumnNaming("scan_%s")
  private @Nullable BlobRef scan;

  private int scanVersion;
  private @Nullable UUID scanClaim;
  private @Nullable Instant scanDueAt;

  @SuppressWarnings("NullAway.Init") // JPA sets the fields.
  protected DatasetEntity() {}

  /** Without a scan, one is due at once. */
  public DatasetEntity(
      String team,
      Dataset description,
      @Nullable BlobRef source,
      @Nullable BlobRef manifest,
      @Nullable BlobRef scan,
      int scanVersion) {
    super(UUID.fromString(description.id()), team, description.createdAt());
    this.descriptionJson = ApiJson.mapper().writeValueAsString(description);
    this.source = source;
    this.manifest = manifest;
    this.scan = scan;
    this.scanVersion = scanVersion;
    this.scanDueAt = scan == null ? Instant.EPOCH : null;
  }

  public Dataset description() {
    return ApiJson.mapper().readValue(descriptionJson, Dataset.class);
  }

  /** The uploaded files; null for registered data. */
  public @Nullable BlobRef source() {
    return source;
  }

  /** Null for one uploaded file. */
  public @Nullable BlobRef manifest() {
    return manifest;
  }

  /** Null unless the dataset is ready. */
  public @Nullable BlobRef scan() {
    return scan;
  }

  public int scanVersion() {
    return scanVersion;
  }

  public List<BlobRef> blobs() {
    return Stream.of(source, manifest, scan).filter(Objects::nonNull).toList();
  }

  public boolean isDueForScan(Instant now) {
    return scanDueAt != null && !scanDueAt.isAfter(now);
  }

  public boolean isClaimedBy(UUID claim) {
    return claim.equals(scanClaim);
  }

  public void claimScan(UUID claim, Instant until) {
    scanClaim = claim;
    scanDueAt = until;
  }

  /** A scan that failed has no blob. */
  public void finishScan(Dataset description, @Nullable BlobRef result, int version) {
    descriptionJson = ApiJson.mapper().writeValueAsString(description);
    scan = result;
    scanVersion = version;
    scanClaim = null;
    scanDueAt = null;
  }
}
