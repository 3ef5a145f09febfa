package dev.boostyard.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JobCodeTest {
  @Test
  void credentialsAreMaskedInEveryFormOfUrl() {
    Map.of(
            "https://me:p@ss@host/simple",
            "https://***@host/simple",
            "https://token@host:8443/",
            "https://***@host:8443/",
            "https://me:a/b@host/simple",
            "https://***@host/simple",
            "x @ git+https://me:pass@host/x.git@v1",
            "x @ git+https://***@host/x.git@v1")
        .forEach((url, masked) -> assertThat(JobCode.maskUrls(url)).isEqualTo(masked));
    for (String url :
        List.of("git+ssh://git@host/x@v1", "git+https://host:8443/x@v1", "file:///a@b")) {
      assertThat(JobCode.maskUrls(url)).isEqualTo(url);
    }
  }

  @Test
  void printingShowsNoSecret() {
    JobCode code =
        JobCode.builder()
            .env(Map.of("KEY", "sesame"))
            .pipIndexUrls(List.of("https://me:sesame@host/"))
            .build();
    assertThat(JobSpec.builder().code(code).build().toString())
        .contains("KEY")
        .doesNotContain("sesame");
  }
}
