package dev.boostyard.api;

/**
 * With the site's private key, its kit.
 *
 * @param certificate what the site shows a relay, as PEM
 * @param authority the certificate that it checks a relay's against, as PEM
 * @param token what its agent joins the service with. It cannot be had again.
 */
public record SiteCredentials(Site site, String certificate, String authority, String token) {
  /** Leaves out the token. */
  @Override
  public String toString() {
    return "SiteCredentials[" + site + "]";
  }
}
