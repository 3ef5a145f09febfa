package dev.boostyard.cli.data;

import dev.boostyard.api.AllowedSource;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.sdk.BoostyardClient;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard sources}. */
@Command(description = "Say where teams may register data that stays where it is.")
public final class SourcesCommand {
  private static Listing<AllowedSource> table() {
    return new Listing<AllowedSource>()
        .column("ID", AllowedSource::id)
        .column("TEAM", AllowedSource::team)
        .column("PREFIX", AllowedSource::prefix)
        .column("ACCESS", source -> source.writable() ? "read, write" : "read");
  }

  @Command(name = "list", description = "List your team's prefixes, or for an operator all.")
  void list(@Mixin JsonFlag json) {
    table().print(BoostyardClient.create().datasets().listSources(), json.isSet());
  }

  @Command(name = "allow", description = "Let a team register what is under a prefix.")
  void allow(
      @Parameters(paramLabel = "PREFIX", description = "An absolute path or an s3:// URI.")
          String prefix,
      @Option(names = "--team", paramLabel = "TEAM", description = "Yours by default.")
          @Nullable String team,
      @Option(
              names = "--writable",
              negatable = true,
              description =
                  "Whether its jobs may also write scores below it. A new prefix is not writable.")
          @Nullable Boolean writable,
      @Mixin JsonFlag json) {
    BoostyardClient client = BoostyardClient.create();
    String owner = team == null ? client.tokens().self().team() : team;
    AllowedSource source =
        writable == null
            ? client.datasets().allowSource(owner, prefix)
            : client.datasets().allowSource(owner, prefix, writable);
    json.print(source, () -> table().print(List.of(source), System.out));
  }

  @Command(name = "withdraw", description = "Withdraw a prefix. Its datasets become unreadable.")
  void withdraw(@Parameters(paramLabel = "ID") String id) {
    BoostyardClient.create().datasets().withdrawSource(id);
    Display.standardError().say("source " + id + " is withdrawn");
  }
}
