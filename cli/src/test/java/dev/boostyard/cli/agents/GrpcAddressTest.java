package dev.boostyard.cli.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.api.ServiceInfo;
import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrpcAddressTest {
  @ParameterizedTest
  @CsvSource({
    "http://inside:8470, true, https://grpc, http://inside:8471",
    "http://[::1]:8470, true, , http://[::1]:8471",
    "https://direct:8470, false, , https://direct:8471",
    "https://ingress, true, https://grpc, https://grpc:443",
    "https://ingress, true, https://ingress:9443/, https://ingress:9443"
  })
  void onlyAnAgentThatUsesTlsDialsTheProxy(URI rest, boolean isPlain, String proxy, URI expected)
      throws IOException {
    assertThat(GrpcAddress.of(rest, new ServiceInfo("1", 8471, isPlain, proxy)))
        .isEqualTo(expected);
  }

  @Test
  void anAgentThatUsesTlsNeverDialsThePlainPort() {
    var info = new ServiceInfo("1", 8471, true, null);

    assertThatThrownBy(() -> GrpcAddress.of(URI.create("https://ingress"), info))
        .hasMessageContaining("BOOSTYARD_PROXY_GRPC_URL");
  }
}
