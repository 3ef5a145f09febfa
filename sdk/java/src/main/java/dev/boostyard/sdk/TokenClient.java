package dev.boostyard.sdk;

import dev.boostyard.api.Token;
import dev.boostyard.api.TokenRequest;
import java.util.List;

/** Who may use the service. A team is only a name, and exists once a token has it. */
public final class TokenClient {
  private final Rest rest;

  TokenClient(Rest rest) {
    this.rest = rest;
  }

  /** The answer is the only one that has the token's secret. */
  public Token create(TokenRequest request) {
    return rest.create(() -> Rest.post(rest.request("/tokens"), request), Token.class);
  }

  /** A token for the agents of a job whose {@code agents} are "own". It ends with the job. */
  public Token createForJob(String name) {
    String path = "/jobs/" + Rest.escape(name) + "/agent-token";
    return rest.create(() -> Rest.post(rest.request(path), null), Token.class);
  }

  /** The tokens of the caller's team, or for an admin of the team "default" those of all. */
  public List<Token> list() {
    return rest.list("/tokens", Token.class);
  }

  /** The token that this client uses. */
  public Token self() {
    return rest.get("/tokens/self", Token.class);
  }

  public void revoke(String id) {
    rest.delete("/tokens/" + Rest.escape(id));
  }
}
