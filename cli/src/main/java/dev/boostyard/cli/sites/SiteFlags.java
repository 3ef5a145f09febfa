package dev.boostyard.cli.sites;

import dev.boostyard.agent.SiteSettings;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.sdk.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What makes an agent a federated site's. */
public final class SiteFlags {
  @Option(
      names = "--site",
      paramLabel = "NAME",
      description = "Be this site: only dial out, and train on --data for federated jobs.")
  private @Nullable String name;

  @Option(names = "--kit", paramLabel = "FOLDER", description = "The site's; NAME-kit by default.")
  private @Nullable Path kit;

  @Option(
      names = "--team",
      paramLabel = "TEAM",
      split = ",",
      description = "A team that may train at the site.")
  private List<String> teams = new ArrayList<>();

  static Path usualKit(String site) {
    return Path.of(site + "-kit");
  }

  /** Null for an agent that is no site. */
  public @Nullable SiteSettings toSettings(boolean holdsData, boolean allowsCode) {
    if (name == null) {
      if (kit != null || !teams.isEmpty()) {
        throw CommandException.badUsage("--kit and --team are for an agent with --site");
      }
      return null;
    }
    if (allowsCode) {
      throw CommandException.badUsage("a site never runs users' code; leave out --allow-code");
    }
    if (teams.isEmpty() || !holdsData) {
      throw CommandException.badUsage(
          "a site needs --data NAME=PATH, and --team for each team that may train on it");
    }
    return new SiteSettings(name, kitOf(name).identity(), teams);
  }

  /**
   * A site signs in with its kit's token, at the kit's address unless BOOSTYARD_URL has another.
   */
  public Settings service() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    if (name != null) {
      environment.put("BOOSTYARD_TOKEN", kitOf(name).token());
      if (!Settings.fromEnvironment().namesService()) {
        environment.put("BOOSTYARD_URL", kitOf(name).url());
      }
    }
    return Settings.of(environment);
  }

  private Kit kitOf(String site) {
    return new Kit(kit == null ? usualKit(site) : kit);
  }
}
