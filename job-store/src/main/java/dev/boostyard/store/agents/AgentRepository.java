package dev.boostyard.store.agents;

import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;

public interface AgentRepository extends JpaRepository<AgentEntity, String> {
  /** Holds the row until the transaction ends. Lock an agent before any of its jobs. */
  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<AgentEntity> findLockedByName(String name);

  /** Locks those of the agents that nobody else holds, and waits for none. */
  @Query(
      nativeQuery = true,
      value = "select * from agents where name = any(:names) for update skip locked")
  List<AgentEntity> lockFree(String[] names);

  /** The agents that serve a team, or all for "*". One of a job is left out once it has gone. */
  @Query(
      nativeQuery = true,
      value =
          """
          select * from agents
          where name > :after
            and (job_id is null or connection_id is not null)
            and ('*' in (teams, :team) or position(',' || :team || ',' in ',' || teams || ',') > 0)
          order by name limit :limit\
          """)
  List<AgentEntity> findServing(String team, String after, int limit);
}
