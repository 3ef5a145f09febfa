package dev.boostyard.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import io.grpc.Status;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.jdbc.core.simple.JdbcClient;

@ParameterizedClass
@EnumSource(TestService.Database.class)
class TokenTest extends ServiceTestBase {
  TokenTest(TestService.Database database) {
    super(database);
  }

  @Test
  void aSecretIsShownOnceAndStoredNowhere() throws Exception {
    Token token = api.newToken("'role': 'viewer'");

    assertThat(api.with(token).get("/tokens/self").as(Token.class))
        .extracting(Token::id, Token::role, Token::secret)
        .containsExactly(token.id(), Role.VIEWER, null);
    assertThat(api.get("/tokens").text()).contains(token.id()).doesNotContain(token.secret());
    assertThat(
            service
                .bean(JdbcClient.class)
                .sql("select * from tokens")
                .query()
                .listOfRows()
                .toString())
        .contains(token.id())
        .doesNotContain(token.secret(), service.token());
  }

  @Test
  void noSecretIsLogged() throws Exception {
    var output = new ByteArrayOutputStream();
    PrintStream err = System.err;
    System.setErr(new PrintStream(output, true, UTF_8));
    LoggingSystem logging = service.bean(LoggingSystem.class);
    logging.setLogLevel("dev.boostyard", LogLevel.TRACE);
    try {
      Token token = api.newToken("'role': 'agent'");
      FakeAgent agent = newAgent("a", 1);
      agent.token = token.secret();
      agent.dial();
      submit("j", 1);
      String ofTheGang = agent.awaitAttempt("j", 1).getFirst().getSecret();
      api.delete("/tokens/" + token.id()).expect(204);
      api.with(token).get("/info").expect(401);
      agent.awaitEnd();

      assertThat(output.toString(UTF_8))
          .contains(token.id())
          .doesNotContain(token.secret(), service.token(), ofTheGang);
    } finally {
      logging.setLogLevel("dev.boostyard", LogLevel.WARN);
      System.setErr(err);
    }
  }

  @Test
  void aTokenExpires() throws Exception {
    Api brief = api.with(api.newToken("'role': 'viewer', 'expires_in_seconds': 2"));

    service.pass(1);
    brief.get("/jobs").expect(200);
    service.pass(1);

    assertThat(brief.get("/jobs").problem(401, "unauthenticated")).contains("expired");
  }

  @Test
  void revokingCutsOffAgentsAndFollowers() throws Exception {
    Token token = api.newToken("'role': 'admin'");
    FakeAgent agent = newAgent("a", 1);
    agent.token = token.secret();
    agent.dial();
    submit("j", 1);
    var follower =
        Api.HTTP.send(
            api.with(token).request("/jobs/j/logs?follow=true").build(),
            HttpResponse.BodyHandlers.ofInputStream());

    api.delete("/tokens/" + token.id()).expect(204);

    assertThat(api.with(token).get("/jobs").problem(401, "unauthenticated")).contains("revoked");
    assertThat(agent.awaitEnd().getCode()).isEqualTo(Status.Code.UNAUTHENTICATED);
    assertThatThrownBy(follower.body()::readAllBytes).isInstanceOf(IOException.class);
  }

  @Test
  void aTeamsAdminCannotReachBeyondIt() throws Exception {
    Api admin = api.with(api.newToken("'role': 'admin', 'team': 'own', 'max_priority': 5"));

    for (String beyond :
        List.of(
            "'role': 'admin', 'team': 'default'",
            "'role': 'agent', 'serves_teams': ['*']",
            "'role': 'agent', 'serves_teams': ['own', 'other']",
            "'role': 'member', 'max_priority': 6")) {
      admin.post("/tokens", "{'name': 'n', " + beyond + "}").problem(403, "forbidden");
    }
    assertThat(admin.newToken("'role': 'agent'").servesTeams()).containsExactly("own");
    assertThat(admin.listed("/tokens", "team")).containsOnly("own");
    assertThat(
            admin.post("/tokens", "{'name': 'n', 'role': 'root'}").problem(400, "invalid_request"))
        .contains("\"member\"");
    api.post("/tokens", "{'name': 'n', 'role': 'agent', 'serves_teams': ['a,b']}")
        .problem(400, "invalid_request");
  }

  @Test
  void anAgentsNameCannotBeTakenWhileItHasNodes() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("j", 1);
    agent.awaitNodes(1);
    service.pass(5);
    FakeAgent other = newAgent("a", 1);
    other.token = api.newToken("'role': 'agent', 'team': 'other'").secret();

    assertThatThrownBy(other::dial).hasMessageContaining("ALREADY_EXISTS");

    assertThat(api.job("j").attempt()).isEqualTo(1);
  }
}
