package dev.boostyard.service.access;

import dev.boostyard.api.Page;
import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import dev.boostyard.api.TokenRequest;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Give people and agents access. */
@RestController
@RequestMapping("/api/v1/tokens")
@Tag(name = "Tokens")
class TokenController {
  private final Tokens tokens;

  TokenController(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Creates a token. Its secret is in this answer, and cannot be had again. */
  @PostMapping
  @Needs(Role.ADMIN)
  @ResponseStatus(HttpStatus.CREATED)
  Token createToken(@RequestAttribute Caller caller, @RequestBody TokenRequest request) {
    return tokens.create(caller, request);
  }

  /** Lists the team's tokens, newest first. An admin of the team "default" sees every team's. */
  @GetMapping
  @Needs(Role.ADMIN)
  Page<Token> listTokens(@RequestAttribute Caller caller, @QueryRecord PageRequest page) {
    return tokens.list(caller, page);
  }

  /** Describes the token that this request was sent with. */
  @GetMapping("/self")
  @Needs(Role.AGENT)
  Token getOwnToken(@RequestAttribute Caller caller) {
    return tokens.of(caller);
  }

  /** Revokes a token. Its agents and log streams are cut off, and it stays in the list. */
  @DeleteMapping("/{id:(?!self$).*}")
  @Needs(Role.ADMIN)
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void revokeToken(@RequestAttribute Caller caller, @PathVariable String id) {
    tokens.revoke(caller, id);
  }
}
