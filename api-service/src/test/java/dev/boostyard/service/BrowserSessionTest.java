package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.BrowserSession;
import dev.boostyard.api.Token;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.simple.JdbcClient;

@ParameterizedClass
@EnumSource(TestService.Database.class)
class BrowserSessionTest extends ServiceTestBase {
  private static final String CSRF = "Boostyard-CSRF-Token";

  private record Browser(String setCookie, String csrfToken) {
    String cookie() {
      return setCookie.substring(0, setCookie.indexOf(';'));
    }
  }

  BrowserSessionTest(TestService.Database database) {
    super(database);
  }

  @Test
  void aLinkSignsInOnceAndIsGoodForNothingElse() throws Exception {
    URI link = service.newSignInLink();
    assertThat(link).hasPath("/ui/sign-in").hasNoQuery();
    Api.send(request("GET", "/jobs").header("Authorization", "Bearer " + link.getFragment()))
        .problem(401, "unauthenticated");

    Browser browser = signIn(link.getFragment());

    assertThat(browser.setCookie())
        .contains("HttpOnly", "SameSite=Strict", "Path=/api/", "_" + link.getPort() + "=")
        .doesNotContain("Secure", service.token());
    assertThat(Api.send(from(browser, "GET", "/tokens/self")).as(Token.class).name())
        .isEqualTo("home");
    assertThat(Api.send(signingIn(link.getFragment())).problem(401, "unauthenticated"))
        .contains("has been used");
  }

  @Test
  void linksAndSessionsExpire() throws Exception {
    String code = service.newSignInLink().getFragment();
    Browser browser = signIn(service.token());

    age("sign_in_links", "'15' minute");
    age("browser_sessions", "'13' day");
    Api.send(signingIn(code)).problem(401, "unauthenticated");
    Api.send(from(browser, "GET", "/jobs")).expect(200);
    age("browser_sessions", "'1' day");
    Api.send(from(browser, "GET", "/jobs")).problem(401, "unauthenticated");
  }

  @Test
  void aCookieChangesNothingWithoutItsOwnCsrfToken() throws Exception {
    submit("j", 1);
    Browser browser = signIn(service.token());
    Browser other = signIn(service.token());

    Api.send(from(browser, "POST", "/jobs/j/cancel")).problem(403, "csrf_token_invalid");
    Api.send(from(browser, "DELETE", "/jobs/j").header(CSRF, other.csrfToken()))
        .problem(403, "csrf_token_invalid");
    Api.send(from(browser, "POST", "/session").header(CSRF, browser.csrfToken()))
        .problem(401, "unauthenticated");
    assertThat(api.job("j").status().isFinal()).isFalse();

    Api.send(from(browser, "DELETE", "/jobs/j").header(CSRF, browser.csrfToken())).expect(204);
  }

  @Test
  void aSessionHasItsTokensRoleAndEndsWithIt() throws Exception {
    Token viewer = api.newToken("'role': 'viewer'");
    Browser browser = signIn(viewer.secret());
    Api.send(from(browser, "DELETE", "/jobs/j").header(CSRF, browser.csrfToken()))
        .problem(403, "forbidden");

    api.delete("/tokens/" + viewer.id()).expect(204);

    assertThat(Api.send(from(browser, "GET", "/jobs")).problem(401, "unauthenticated"))
        .contains("revoked");
  }

  @Test
  void signingOutEndsOnlyThatSession() throws Exception {
    Browser browser = signIn(service.token());
    Browser other = signIn(service.token());

    Api.send(from(browser, "DELETE", "/session").header(CSRF, browser.csrfToken())).expect(204);

    Api.send(from(browser, "GET", "/jobs")).problem(401, "unauthenticated");
    Api.send(from(other, "GET", "/jobs")).expect(200);
  }

  @Test
  void aPageOnHttpsGetsASecureCookie() throws Exception {
    Api.Answer answer = Api.send(signingIn(service.token()).header("Origin", "https://localhost"));

    assertThat(answer.expect(201).response().headers().firstValue("Set-Cookie").orElseThrow())
        .contains("Secure");
  }

  @Test
  void theUisOpenPathsLeadNowhereElse() throws Exception {
    for (String path : new String[] {"/ui/../api/v1/jobs", "/ui/%2e%2e/actuator/prometheus"}) {
      Api.send(HttpRequest.newBuilder(URI.create(service.url() + path)))
          .problem(401, "unauthenticated");
    }
  }

  /** The service's clock is shared with other tests, so the rows grow old instead. */
  private void age(String table, String interval) {
    service
        .bean(JdbcClient.class)
        .sql("update %s set expires_at = expires_at - interval %s".formatted(table, interval))
        .update();
  }

  private Browser signIn(String bearer) throws Exception {
    Api.Answer answer = Api.send(signingIn(bearer)).expect(201);
    return new Browser(
        answer.response().headers().firstValue("Set-Cookie").orElseThrow(),
        answer.as(BrowserSession.class).csrfToken());
  }

  private HttpRequest.Builder signingIn(String bearer) {
    return request("POST", "/session").header("Authorization", "Bearer " + bearer);
  }

  private HttpRequest.Builder from(Browser browser, String method, String path) {
    return request(method, path).header("Cookie", browser.cookie());
  }

  private HttpRequest.Builder request(String method, String path) {
    return HttpRequest.newBuilder(service.url().resolve("/api/v1" + path))
        .method(method, BodyPublishers.noBody());
  }
}
