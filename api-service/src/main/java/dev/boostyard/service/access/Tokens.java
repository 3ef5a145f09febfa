package dev.boostyard.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.service.home.Home;
import dev.boostyard.service.support.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Knows the admin token, which the first start writes to the home. */
@Component
class Tokens {
  private static final String SCHEME = "Bearer ";
  private static final Caller ADMIN = new Caller("default");

  private final byte[] adminToken;

  Tokens(Home home) throws IOException {
    Path file = home.tokenFile();
    if (!Files.exists(file) || Files.readString(file).isBlank()) {
      home.write(file, "by_" + Secrets.randomHex(24));
    }
    adminToken = Files.readString(file).strip().getBytes(UTF_8);
  }

  /** The caller that an Authorization header proves. */
  Optional<Caller> authenticate(@Nullable String authorization) {
    if (authorization == null
        || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      return Optional.empty();
    }
    byte[] token = authorization.substring(SCHEME.length()).strip().getBytes(UTF_8);
    return MessageDigest.isEqual(token, adminToken) ? Optional.of(ADMIN) : Optional.empty();
  }

  static String refusal(@Nullable String authorization) {
    return (authorization == null ? "the request has no token" : "the token is not valid")
        + "; send 'Authorization: Bearer TOKEN', with the token from the file 'token' in the"
        + " service's home";
  }
}
