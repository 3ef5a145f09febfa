package dev.boostyard.store.datasets;

import dev.boostyard.store.TeamRepository;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;

public interface DatasetRepository extends TeamRepository<DatasetEntity> {
  /** Holds the row until the transaction ends. */
  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<DatasetEntity> findLockedById(UUID id);

  @Query(
      "select d.id from DatasetEntity d where d.scanDueAt <= :now and d.team not in :exceptTeams"
          + " order by d.ordinal")
  List<UUID> findDueForScan(Instant now, List<String> exceptTeams, Limit limit);
}
