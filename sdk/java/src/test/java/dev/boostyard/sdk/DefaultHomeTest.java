package dev.boostyard.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DefaultHomeTest {
  @TempDir Path folder;

  private static ServerSocket serveIn(Path home) throws IOException {
    var socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    Files.createDirectories(home);
    Files.writeString(home.resolve("url"), "http://127.0.0.1:" + socket.getLocalPort() + "\n");
    return socket;
  }

  @Test
  void theAccountsIsKeptIfItExistsButARunningServiceInTheVariablesIsCalled() throws IOException {
    var homes = new DefaultHome(folder.resolve("variable"), folder.resolve("account"));
    assertThat(homes.toKeep()).isEqualTo(homes.toCall()).isEqualTo(homes.inVariable());

    Files.createDirectory(homes.inVariable());
    Files.createDirectory(homes.inAccount());
    assertThat(homes.toKeep()).isEqualTo(homes.toCall()).isEqualTo(homes.inAccount());

    ServerSocket service = serveIn(homes.inVariable());
    try (service) {
      assertThat(homes.toCall()).isEqualTo(homes.inVariable());
      assertThat(homes.toKeep()).isEqualTo(homes.inAccount());
    }
    assertThat(homes.toCall()).isEqualTo(homes.inAccount());
  }

  @Test
  void settingsReadTheHomeVariable() throws IOException {
    Path home = folder.resolve(".boostyard");
    try (ServerSocket service = serveIn(home)) {
      Files.writeString(home.resolve("token"), "local-token");
      Settings settings = Settings.of(Map.of("HOME", folder.toString()));

      assertThat(settings.url().orElseThrow().getPort()).isEqualTo(service.getLocalPort());
      assertThat(settings.token()).contains("local-token");
    }
  }
}
