package dev.boostyard.store.jobs;

import dev.boostyard.api.JobStatus;
import dev.boostyard.store.TeamRepository;
import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;

public interface JobRepository extends TeamRepository<JobEntity> {
  Optional<JobEntity> findByTeamAndName(String team, String name);

  Optional<JobEntity> findByTeamAndIdempotencyKey(String team, String key);

  List<JobEntity> findByAgentSourceAndStatusInOrderByPriorityDescOrdinalAsc(
      AgentSource source, List<JobStatus> statuses);

  long countByTeamAndStatus(String team, JobStatus status);

  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<JobEntity> findLockedByTeamAndName(String team, String name);

  /** Holds the row until the transaction ends. Lock several jobs in the order of their ids. */
  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<JobEntity> findLockedById(UUID id);

  /** Locks those of the jobs that nobody else holds, and waits for none. */
  @Query(
      nativeQuery = true,
      value = "select * from jobs where id = any(:ids) for update skip locked")
  List<JobEntity> lockFree(UUID[] ids);

  List<JobEntity> findByTeamAndStatusAndOrdinalLessThanOrderByOrdinalDesc(
      String team, JobStatus status, long before, Limit limit);

  List<JobEntity>
      findByTeamAndStatusInAndNameContainingIgnoreCaseAndOrdinalLessThanOrderByOrdinalDesc(
          String team, List<JobStatus> statuses, String namePart, long before, Limit limit);
}
