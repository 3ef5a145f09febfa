package dev.boostyard.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
  @TempDir Path home;

  @BeforeEach
  void writeHome() throws IOException {
    Files.writeString(home.resolve("url"), "http://127.0.0.1:1234\n");
    Files.writeString(home.resolve("token"), "local-token\n");
  }

  private Settings withUrl(String url) {
    return Settings.of(Map.of("BOOSTYARD_HOME", home.toString(), "BOOSTYARD_URL", url));
  }

  @Test
  void theLocalServiceIsFoundInTheHome() {
    assertThat(withUrl("").url()).contains(URI.create("http://127.0.0.1:1234"));
    assertThat(withUrl("").token()).contains("local-token");
  }

  @Test
  void theHomesTokenGoesToNoOtherMachine() {
    assertThat(withUrl("http://localhost:8470/").token()).contains("local-token");
    assertThat(withUrl("https://boostyard.invalid").token()).isEmpty();
  }

  @Test
  void noErrorQuotesASecret() {
    Settings twoLines = Settings.of(Map.of("BOOSTYARD_TOKEN", "sesame\nopen"));

    assertThatThrownBy(twoLines::token).hasMessageNotContaining("sesame");
    assertThatThrownBy(withUrl("https://me:sesame@host")::url).hasMessageNotContaining("sesame");
  }

  @Test
  void aFileThatHoldsNoCertificateIsNamed() {
    Path file = home.resolve("url");
    Settings settings = Settings.of(Map.of("BOOSTYARD_CA_CERTIFICATE", file.toString()));

    assertThatThrownBy(() -> BoostyardClient.create(settings))
        .hasMessageContainingAll(file.toString(), "no PEM certificate");
  }

  @Test
  void aUrlWithoutASchemeIsExplained() {
    assertThatThrownBy(withUrl("localhost:8470")::url)
        .hasMessageContaining("like http://host:8470");
  }
}
