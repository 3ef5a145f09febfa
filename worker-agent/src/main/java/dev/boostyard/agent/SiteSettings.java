package dev.boostyard.agent;

import dev.boostyard.federated.Identity;
import dev.boostyard.protocol.v1.Assignment;
import java.util.List;

/**
 * What makes an agent a federated site's.
 *
 * @param teams those that its owner lets train on it
 */
public record SiteSettings(String name, Identity identity, List<String> teams) {
  /** The service sends nothing else, but a site need not take that on trust. */
  boolean admits(Assignment assignment) {
    return assignment.hasFederation()
        && !NodeLaunch.isRelay(assignment)
        && !assignment.getRunsCode()
        && teams.contains(assignment.getTeam());
  }
}
