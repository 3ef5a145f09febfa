package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.NodeId;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AccessTest extends ServiceTestBase {
  AccessTest() {
    super(TestService.Database.H2);
  }

  @Test
  void everyRouteNeedsTheToken() throws Exception {
    JsonNode paths = Api.send(anonymous("/v3/api-docs")).expect(200).json().get("paths");
    assertThat(paths.size()).isGreaterThan(10);

    for (var path : paths.properties()) {
      for (String method : path.getValue().propertyNames()) {
        HttpRequest.Builder request =
            anonymous(path.getKey().replaceAll("\\{\\w+}", "x"))
                .method(method.toUpperCase(Locale.ROOT), HttpRequest.BodyPublishers.noBody());
        Api.send(request).problem(401, "unauthenticated");
        Api.send(request.header("Authorization", "Bearer " + service.token() + "x"))
            .problem(401, "unauthenticated");
      }
    }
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
  void everyRpcNeedsTheToken() {
    FakeAgent agent = newAgent("a", 1);
    agent.token = "wrong";

    assertThatThrownBy(agent::dial).hasMessageContaining("UNAUTHENTICATED");
    assertThatThrownBy(() -> agent.read(NodeId.getDefaultInstance(), "key", 0, 1))
        .hasMessageContaining("UNAUTHENTICATED");
    assertThatThrownBy(() -> agent.uploadModel(NodeId.getDefaultInstance(), modelFile()))
        .hasMessageContaining("UNAUTHENTICATED");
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
