package dev.boostyard.service.access;

import dev.boostyard.api.Role;
import dev.boostyard.store.access.TokenStore;
import java.time.Clock;
import java.util.regex.Pattern;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/**
 * Takes in the tokens that a deployment has made for itself, so that its clients and agents can be
 * set up before the service first runs. One that has been revoked stays so.
 */
@Component
class PresetTokens implements InitializingBean {
  private static final Pattern SECRET = Pattern.compile("[!-~]{32,}");

  private final Environment settings;
  private final TokenStore store;
  private final Clock clock;

  PresetTokens(Environment settings, TokenStore store, Clock clock) {
    this.settings = settings;
    this.store = store;
    this.clock = clock;
  }

  @Override
  public void afterPropertiesSet() {
    // The agents' first: given the same secret twice, agents must not become admins.
    add(Role.AGENT);
    add(Role.ADMIN);
  }

  /** Empty if there is none. */
  String secretOf(Role role) {
    return settings.getProperty(settingFor(role), "").strip();
  }

  static boolean isLongEnough(String secret) {
    return SECRET.matcher(secret).matches();
  }

  private static String settingFor(Role role) {
    return "boostyard." + Caller.nameOf(role) + "-token";
  }

  private void add(Role role) {
    String secret = secretOf(role);
    if (secret.isEmpty()) {
      return;
    }
    if (!isLongEnough(secret)) {
      throw new InvalidConfigurationPropertyValueException(
          settingFor(role),
          "(hidden)",
          "A token needs at least 32 random characters, and no space.");
    }
    store.addIfAbsent(
        Tokens.forAllTeams("preset-" + Caller.nameOf(role), role, clock.instant()),
        Authenticator.hashOf(secret));
  }
}
