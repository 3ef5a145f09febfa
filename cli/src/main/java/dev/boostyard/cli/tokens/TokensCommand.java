package dev.boostyard.cli.tokens;

import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import dev.boostyard.api.TokenRequest;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.cli.support.TimeSpan;
import dev.boostyard.sdk.BoostyardClient;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard tokens}. */
@Command(description = "Give teams and agents access, and take it away.")
public final class TokensCommand {
  private static Listing<Token> table() {
    return new Listing<Token>()
        .column("ID", Token::id)
        .column("NAME", Token::name)
        .column("TEAM", Token::team)
        .column("ROLE", Token::role)
        .column("SERVES", token -> String.join(",", token.servesTeams()))
        .column("MAX-PRIORITY", Token::maxPriority)
        .column("CODE", token -> token.allowCode() ? "yes" : "no")
        .column("EXPIRES", Token::expiresAt)
        .column("REVOKED", Token::revokedAt);
  }

  @Command(
      name = "create",
      description = "Make a token, and print its secret. Nobody can read the secret later.")
  void create(
      @Parameters(paramLabel = "NAME", description = "Whose it is.") String name,
      @Option(
              names = "--role",
              paramLabel = "ROLE",
              defaultValue = "member",
              description = "admin, member, viewer or agent; member by default.")
          Role role,
      @Option(
              names = "--team",
              paramLabel = "TEAM",
              description = "Yours by default. A new name makes a new team.")
          @Nullable String team,
      @Option(
              names = "--serves",
              paramLabel = "TEAM",
              split = ",",
              description = "For an agent: the teams whose jobs it runs, or * for all.")
          @Nullable List<String> serves,
      @Option(
              names = "--max-priority",
              paramLabel = "N",
              description = "The highest priority of its jobs; 0 by default.")
          @Nullable Integer maxPriority,
      @Option(
              names = "--expires-in",
              paramLabel = "TIME",
              converter = TimeSpan.class,
              description = "Such as 90d; never by default.")
          @Nullable Duration lifetime,
      @Option(
              names = "--allow-code",
              negatable = true,
              description =
                  "Let its jobs run functions and commands; by default only an admin's may.")
          @Nullable Boolean allowCode,
      @Mixin JsonFlag json) {
    TokenRequest request =
        TokenRequest.of(name, role)
            .withTeam(team)
            .withServesTeams(serves)
            .withMaxPriority(maxPriority)
            .withAllowCode(allowCode)
            .withExpiresInSeconds(TimeSpan.seconds(lifetime));
    Token token = BoostyardClient.create().tokens().create(request);
    json.print(
        token,
        () -> {
          table().print(List.of(token), System.err);
          System.out.println(token.secret());
        });
  }

  @Command(
      name = "for-job",
      description = "Print a token for the agents of a job that was submitted with --agents own.")
  void forJob(@Parameters(paramLabel = "JOB") String job) {
    System.out.println(BoostyardClient.create().tokens().createForJob(job).secret());
  }

  @Command(name = "list", description = "List the tokens that you manage.")
  void list(@Mixin JsonFlag json) {
    table().print(BoostyardClient.create().tokens().list(), json.isSet());
  }

  @Command(name = "self", description = "Show the team and role of the token in use.")
  void self(@Mixin JsonFlag json) {
    Token token = BoostyardClient.create().tokens().self();
    json.print(token, () -> table().print(List.of(token), System.out));
  }

  @Command(name = "revoke", description = "End a token for good.")
  void revoke(@Parameters(paramLabel = "ID") String id) {
    BoostyardClient.create().tokens().revoke(id);
    Display.standardError().say("token " + id + " is revoked");
  }
}
