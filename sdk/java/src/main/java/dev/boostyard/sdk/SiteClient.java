package dev.boostyard.sdk;

import dev.boostyard.api.Site;
import dev.boostyard.api.SiteCredentials;
import dev.boostyard.api.SiteRequest;
import java.util.List;

/** The sites of federated jobs. Only operators add and revoke them. */
public final class SiteClient {
  private final Rest rest;

  SiteClient(Rest rest) {
    this.rest = rest;
  }

  /** The answer is the only one that has the site's token. */
  public SiteCredentials add(SiteRequest request) {
    return rest.create(() -> Rest.post(rest.request("/sites"), request), SiteCredentials.class);
  }

  /** The sites whose agents serve the caller's team, or for an operator all. */
  public List<Site> list() {
    return rest.list("/sites", Site.class);
  }

  /** Also fails the site's unfinished jobs. */
  public void revoke(String name) {
    rest.delete("/sites/" + Rest.escape(name));
  }
}
