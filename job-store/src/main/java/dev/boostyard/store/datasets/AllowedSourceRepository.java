package dev.boostyard.store.datasets;

import dev.boostyard.store.TeamRepository;
import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Limit;

public interface AllowedSourceRepository extends TeamRepository<AllowedSourceEntity> {
  List<AllowedSourceEntity> findByTeamOrderByOrdinal(String team);

  Optional<AllowedSourceEntity> findByTeamAndPrefix(String team, String prefix);

  /** Of all teams. */
  List<AllowedSourceEntity> findByOrdinalLessThanOrderByOrdinalDesc(long before, Limit limit);
}
