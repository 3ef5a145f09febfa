package dev.boostyard.store.agents;

import dev.boostyard.api.Capacity;
import dev.boostyard.store.NameSet;
import dev.boostyard.store.jobs.CodeAuthor;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What an agent offers, and to whom.
 *
 * @param teams those that its token lets it serve
 * @param job the one job that it works for; null if it is shared
 */
public record AgentOffer(
    String name,
    Capacity capacity,
    boolean overcommitsCpu,
    NameSet labels,
    NameSet teams,
    CodeSupport code,
    @Nullable UUID job,
    boolean runsRelays) {

  /** Of a shared agent that runs no code. */
  public AgentOffer(
      String name, Capacity capacity, boolean overcommitsCpu, NameSet labels, NameSet teams) {
    this(name, capacity, overcommitsCpu, labels, teams, CodeSupport.NONE, null, true);
  }

  public boolean isSite() {
    return name.startsWith(SiteStore.PREFIX);
  }

  /**
   * Code that is not isolated can take the agent's token and data, so its author must already be in
   * charge of every team that the agent serves. An agent of one job has nothing of another.
   */
  public boolean runsCodeBy(CodeAuthor author, String team) {
    if (job != null && code != CodeSupport.NONE) {
      return true;
    }
    return switch (author) {
      case NOBODY -> true;
      case OPERATOR -> code != CodeSupport.NONE;
      case ADMIN ->
          code == CodeSupport.ISOLATED
              || (code == CodeSupport.UNISOLATED && teams.equals(NameSet.of(team)));
      case MEMBER -> code == CodeSupport.ISOLATED;
    };
  }
}
