package dev.boostyard.store;

import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.repository.NoRepositoryBean;

/** Finds only what one team owns. */
@NoRepositoryBean
public interface TeamRepository<T extends TeamEntity> extends JpaRepository<T, UUID> {
  Optional<T> findByTeamAndId(String team, UUID id);

  /** Holds the row until the transaction ends. */
  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<T> findLockedByTeamAndId(String team, UUID id);

  List<T> findByTeamAndOrdinalLessThanOrderByOrdinalDesc(String team, long before, Limit limit);
}
