package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.protocol.AgentProtocol;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;

class AccessTest extends ServiceTestBase {
  AccessTest() {
    super(TestService.Database.H2);
  }

  @Test
  void healthAndSwaggerUiAreOpen() throws Exception {
    assertThat(Api.send(anonymous("/actuator/health")).expect(200).json().get("status").asString())
        .isEqualTo("UP");
    assertThat(Api.send(anonymous("/swagger-ui/index.html")).expect(200).text())
        .contains("swagger-ui");
    Api.send(anonymous("/swagger-ui/../api/v1/jobs")).problem(401, "unauthenticated");
  }

  @Test
  void anAgentOfAnotherVersionIsRefused() {
    FakeAgent agent = newAgent("a", 1);
    agent.hello.setProtocolVersion(99);

    assertThatThrownBy(agent::dial)
        .hasMessageContainingAll(
            "FAILED_PRECONDITION", "protocol version 99", "service has " + AgentProtocol.VERSION);
  }

  @Test
  void theHomeTellsOnlyItsOwnerWhereTheServiceIs() throws Exception {
    assertThat(service.home().resolve("url"))
        .hasContent("http://127.0.0.1:" + service.url().getPort());
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(service.home().resolve("token"))))
        .isEqualTo("rw-------");
  }

  private HttpRequest.Builder anonymous(String path) {
    return HttpRequest.newBuilder(URI.create(service.url() + path));
  }
}
