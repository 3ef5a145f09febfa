package dev.boostyard.blobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.boostyard.blobs.Manifest.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What Amazon does and SeaweedFS does not, on a stand-in: its bucket has a region, and a policy
 * that grants only {@code risk/*}.
 */
class AmazonRulesTest {
  private static final String REGION = "eu-west-1";
  private static final String OBJECT =
      "<Contents><Key>risk/a.csv</Key><Size>3</Size><ETag>v1</ETag></Contents>";

  private HttpServer server;
  private volatile boolean servesRegion = true;
  private volatile int misdirectedStatus = 301;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/lake", this::answer);
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(HttpExchange call) throws IOException {
    URI uri = call.getRequestURI();
    String query = String.valueOf(uri.getQuery());
    call.getResponseHeaders().set("x-amz-bucket-region", REGION);
    if (!servesRegion || !call.getRequestHeaders().getFirst("Authorization").contains(REGION)) {
      String code = misdirectedStatus == 301 ? "PermanentRedirect" : "AuthorizationHeaderMalformed";
      send(call, misdirectedStatus, "<Error><Code>" + code + "</Code></Error>");
    } else if (query.contains("prefix=risk/")) {
      String found = query.contains("prefix=risk/none") ? "" : OBJECT;
      send(call, 200, "<ListBucketResult>" + found + "</ListBucketResult>");
    } else if (uri.getPath().equals("/lake/risk/a.csv")) {
      call.getResponseHeaders().set("ETag", "v1");
      send(call, 200, "a,b");
    } else {
      send(call, 403, "<Error><Code>AccessDenied</Code></Error>");
    }
  }

  private static void send(HttpExchange call, int status, String body) throws IOException {
    try (call) {
      if (call.getRequestMethod().equals("HEAD")) {
        call.getResponseHeaders().set("Content-Length", Integer.toString(body.length()));
        call.sendResponseHeaders(status, -1);
      } else {
        call.sendResponseHeaders(status, body.length());
        call.getResponseBody().write(body.getBytes(UTF_8));
      }
    }
  }

  private Source open(String key, String region) {
    var endpoint = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    return new Sources(new S3Settings(endpoint, region, "access", "secret", false), List.of())
        .open("s3://lake/" + key, List.of("s3://lake"));
  }

  @ParameterizedTest
  @ValueSource(strings = {REGION, "us-east-1"})
  void aFolderWhoseOwnKeyIsDeniedIsReadFromAnyRegion(String region) throws IOException {
    Source source = open("risk", region);
    var file = new Entry("a.csv", 3, "v1");

    assertThat(source.pin(_ -> false)).isEqualTo(new Manifest(true, List.of(file)));
    try (InputStream content = source.open(true, file, 0, 3)) {
      assertThat(content).hasContent("a,b");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ads", "risk/none"})
  void aDenialStandsUnlessTheListingFindsSomething(String key) {
    assertThatThrownBy(() -> open(key, REGION).pin(_ -> false))
        .hasMessageContaining("denies access to s3://lake/" + key);
  }

  @ParameterizedTest
  @ValueSource(ints = {301, 400})
  void aRegionThatTheEndpointCannotServeIsNamed(int status) {
    servesRegion = false;
    misdirectedStatus = status;

    assertThatThrownBy(() -> open("risk", "us-east-1").pin(_ -> false))
        .isInstanceOf(SourceException.class)
        .hasMessageStartingWith(
            "s3://lake/risk is in the region eu-west-1; set BOOSTYARD_S3_REGION");
  }

  @ParameterizedTest
  @CsvSource({
    "own, aws, cli, own",
    "'', aws, cli, aws",
    "'', '', cli, cli",
    "'', '', '', us-east-1"
  })
  void theRegionIsOursOrElseAmazons(String own, String aws, String cli, String expected) {
    var variables = Map.of(S3Settings.REGION, own, "AWS_REGION", aws, "AWS_DEFAULT_REGION", cli);

    assertThat(S3Settings.of(variables::get).region()).isEqualTo(expected);
  }
}
