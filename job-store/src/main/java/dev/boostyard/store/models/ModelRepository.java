package dev.boostyard.store.models;

import dev.boostyard.store.TeamRepository;
import jakarta.persistence.LockModeType;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.jpa.repository.Lock;

public interface ModelRepository extends TeamRepository<ModelEntity> {
  /** The oldest lasting model with these bytes, which is held until the transaction ends. */
  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<ModelEntity> findFirstByTeamAndFileHashAndExpiresAtIsNullOrderByOrdinal(
      String team, String hash);

  /** The model that an import of these bytes made, which is held until the transaction ends. */
  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<ModelEntity> findByTeamAndImportHash(String team, String hash);

  /** Holds the row until the transaction ends. */
  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<ModelEntity> findLockedById(UUID id);
}
