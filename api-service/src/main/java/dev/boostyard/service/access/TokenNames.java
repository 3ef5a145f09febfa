package dev.boostyard.service.access;

import dev.boostyard.api.Token;
import dev.boostyard.store.access.TokenStore;
import org.springframework.stereotype.Component;

/** Says who a caller is, for records that outlive the token. */
@Component
public class TokenNames {
  private final TokenStore tokens;

  TokenNames(TokenStore tokens) {
    this.tokens = tokens;
  }

  public String of(Caller caller) {
    return tokens.find(caller.tokenId()).map(Token::name).orElse(caller.tokenId().toString());
  }
}
