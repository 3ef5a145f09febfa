package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ServiceInfo;
import dev.boostyard.protocol.v1.AgentServiceGrpc;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.service.home.Tls;
import dev.boostyard.service.support.Readiness;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class TlsTest {
  @TempDir Path folder;

  @Test
  void bothPortsSpeakOnlyTls() throws Exception {
    Path certificate = folder.resolve("certificate.pem");
    Path key = folder.resolve("key.pem");
    SSLContext trust = makeCertificate(certificate, key);

    try (var service =
            new TestService(
                TestService.Database.H2,
                "--boostyard.tls-certificate=" + certificate,
                "--boostyard.tls-key=" + key,
                WarmUpTest.SETTING,
                "--boostyard.host-name=localhost");
        HttpClient https = HttpClient.newBuilder().sslContext(trust).build()) {
      int port = service.url().getPort();
      assertThat(service.home().resolve("url")).hasContent("https://localhost:" + port);
      String info =
          https
              .send(new Api(service).request("/info").build(), HttpResponse.BodyHandlers.ofString())
              .body();
      int grpcPort = ApiJson.mapper().readValue(info, ServiceInfo.class).grpcPort();
      assertThat(ApiJson.mapper().readValue(info, ServiceInfo.class).grpcIsPlain()).isFalse();

      assertThat(
              Api.send(
                      HttpRequest.newBuilder(
                          URI.create("http://localhost:" + port + "/actuator/health")))
                  .status())
          .isEqualTo(400);
      assertThat(
              call(
                  grpcPort,
                  TlsChannelCredentials.newBuilder().trustManager(certificate.toFile()).build()))
          .isEqualTo(Status.Code.UNAUTHENTICATED);
      assertThat(call(grpcPort, InsecureChannelCredentials.create()))
          .isEqualTo(Status.Code.UNAVAILABLE);
      assertThat(service.bean(Readiness.class).isReady()).isFalse();
      WarmUpTest.awaitPredictions(service);
    }
  }

  @Test
  void halfTheSettingsAreRefusedRatherThanIgnored() {
    assertThatThrownBy(
            () ->
                BoostyardService.start(
                    "--boostyard.home=" + folder, "--boostyard.tls-key=" + folder))
        .hasMessageContaining("BOOSTYARD_TLS_CERTIFICATE");
  }

  @Test
  void plainTextBeyondLoopbackIsRefusedBeforeAnythingListens() {
    assertThatThrownBy(
            () -> BoostyardService.start("--boostyard.home=" + folder, "--boostyard.bind=0.0.0.0"))
        .extracting(failure -> new StartFailures().analyze(failure).getDescription())
        .asString()
        .contains("0.0.0.0", "--tls-certificate", "--behind-tls-proxy");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aProxyAllowsPlainTextBeyondLoopback() {
    var settings = new StandardEnvironment();
    Map<String, Object> given =
        Map.of("boostyard.bind", "0.0.0.0", "boostyard.behind-tls-proxy", true);
    settings.getPropertySources().addFirst(new MapPropertySource("given", given));

    assertThatNoException()
        .isThrownBy(() -> new Tls().postProcessEnvironment(settings, new SpringApplication()));
  }

  @Test
  void agentsLearnWhereAProxyServesGrpc() throws Exception {
    String url = "https://grpc.example.com";
    try (var service =
        new TestService(TestService.Database.H2, "--boostyard.proxy-grpc-url=" + url)) {
      assertThat(new Api(service).get("/info").as(ServiceInfo.class))
          .extracting(ServiceInfo::grpcIsPlain, ServiceInfo::proxyGrpcUrl)
          .containsExactly(true, url);
    }
  }

  private static Status.Code call(int port, ChannelCredentials credentials) {
    ManagedChannel channel =
        Grpc.newChannelBuilderForAddress("localhost", port, credentials).build();
    try {
      AgentServiceGrpc.newBlockingStub(channel)
          .readCheckpoints(NodeId.getDefaultInstance())
          .forEachRemaining(_ -> {});
      return Status.Code.OK;
    } catch (StatusRuntimeException e) {
      return e.getStatus().getCode();
    } finally {
      channel.shutdownNow();
    }
  }

  /** Writes a self-signed certificate for localhost and its key, and returns what trusts it. */
  private SSLContext makeCertificate(Path certificate, Path key) throws Exception {
    Path file = folder.resolve("store.p12");
    List<String> keytool =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool", "-keystore", file.toString()));
    keytool.addAll(
        List.of(
            "-genkeypair -storepass secret -alias a -keyalg EC -dname CN=localhost -ext san=dns:localhost"
                .split(" ")));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    char[] password = "secret".toCharArray();
    KeyStore store = KeyStore.getInstance(file.toFile(), password);
    Files.writeString(certificate, pem("CERTIFICATE", store.getCertificate("a").getEncoded()));
    Files.writeString(key, pem("PRIVATE KEY", store.getKey("a", password).getEncoded()));
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  private static String pem(String kind, byte[] bytes) {
    return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
        .formatted(kind, Base64.getMimeEncoder().encodeToString(bytes));
  }
}
