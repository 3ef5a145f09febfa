package dev.boostyard.store;

import dev.boostyard.api.Capacity;

/**
 * What an agent offers, and to whom.
 *
 * @param teams those that its token lets it serve
 */
public record AgentOffer(
    String name,
    Capacity capacity,
    boolean overcommitsCpu,
    Words labels,
    Words teams,
    CodeSupport code) {

  /** Of an agent that runs no code. */
  public AgentOffer(
      String name, Capacity capacity, boolean overcommitsCpu, Words labels, Words teams) {
    this(name, capacity, overcommitsCpu, labels, teams, CodeSupport.NONE);
  }

  /**
   * Code that is not isolated can take the agent's token and data, so its author must already be in
   * charge of every team that the agent serves.
   */
  public boolean runsCodeBy(CodeAuthor author, String team) {
    return switch (author) {
      case NOBODY -> true;
      case OPERATOR -> code != CodeSupport.NONE;
      case ADMIN ->
          code == CodeSupport.ISOLATED
              || (code == CodeSupport.UNISOLATED && teams.equals(Words.of(team)));
      case MEMBER -> code == CodeSupport.ISOLATED;
    };
  }
}
