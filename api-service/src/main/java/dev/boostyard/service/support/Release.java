package dev.boostyard.service.support;

import static java.util.Objects.requireNonNullElse;

/** The release that is running. */
public final class Release {
  public static final String VERSION =
      requireNonNullElse(Release.class.getPackage().getImplementationVersion(), "unreleased");

  private Release() {}
}
