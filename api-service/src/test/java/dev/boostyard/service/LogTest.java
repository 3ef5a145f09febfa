package dev.boostyard.service;

import static dev.boostyard.service.FakeAgent.log;
import static dev.boostyard.service.FakeAgent.running;
import static dev.boostyard.service.FakeAgent.succeeded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.LogLine;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.LogEntry;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestService.Database.class)
class LogTest extends ServiceTestBase {
  LogTest(TestService.Database database) {
    super(database);
  }

  @Test
  void followingAQueuedJobGivesEveryLineAndEndsWithTheJob() throws Exception {
    submit("j", 2);
    var text = open(api.request("/jobs/j/logs?step=node-1&follow=true"));
    FakeAgent agent = connect("a", 2);
    List<NodeId> nodes = agent.awaitNodes(2);

    agent.report(nodes.get(0), log("other"));
    agent.report(nodes.get(1), log("größe <b>"));
    assertThat(text.next()).isEqualTo("größe <b>");
    agent.report(nodes.get(1), log("two\nlines \0"), succeeded());
    agent.finish(nodes.get(0));

    assertThat(text).toIterable().containsExactly("two", "lines \uFFFD");
    assertThat(api.get("/jobs/j/logs").text())
        .isEqualTo("[node-0] other\n[node-1] größe <b>\n[node-1] two\n[node-1] lines \uFFFD\n");
    assertThat(api.get("/jobs/j/logs?step=node1").problem(404, "step_not_found"))
        .contains("'node-1'");
  }

  @Test
  void eventsResumeAfterTheLastOneSeen() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("j", 1);
    NodeId node = agent.awaitNodes(1).getFirst();
    agent.report(
        node,
        IntStream.rangeClosed(1, 4500)
            .mapToObj(i -> log("line " + i))
            .toArray(Report.Builder[]::new));

    var events =
        open(
            api.request("/jobs/j/logs?follow=true")
                .header("Accept", "text/event-stream")
                .header("Last-Event-ID", "1200"));
    api.post("/jobs/j/cancel", "").expect(200);
    agent.report(node, FakeAgent.stopped());
    List<String> lines = new ArrayList<>();
    events.forEachRemaining(lines::add);

    assertThat(lines)
        .filteredOn(line -> line.startsWith("id: "))
        .isEqualTo(IntStream.rangeClosed(1201, 4500).mapToObj(i -> "id: " + i).toList());
    assertThat(ApiJson.mapper().readValue(lines.get(2).substring("data: ".length()), LogLine.class))
        .isEqualTo(new LogLine(1201, Instant.ofEpochSecond(1), 1, "node-0", "info", "line 1201"));
    assertThat(lines).endsWith("event: end", "data: {}", "");
  }

  @Test
  void aStepsLogStopsAtItsLimitButForErrors() throws Exception {
    FakeAgent agent = connect("a", 2);
    submit("j", 2);
    List<NodeId> nodes = agent.awaitNodes(2);
    Report.Builder error = log("the cause");
    error.getLogBuilder().setLevel(LogEntry.Level.ERROR);

    for (int i = 0; i < 70; i++) {
      agent.report(nodes.get(0), log("x".repeat((16 << 10) - 64)));
    }
    agent.report(nodes.get(0), error);
    agent.report(nodes.get(1), log("within its own limit"));

    assertThat(api.get("/jobs/j/logs").text().lines().skip(64))
        .containsExactly(
            "[node-0] this step's log has reached its limit of 1Mi; from here on, only errors are"
                + " kept",
            "[node-0] the cause",
            "[node-1] within its own limit");
  }

  @Test
  void agentsThatReportAtOnceKeepTheirOwnOrder() throws Exception {
    List<FakeAgent> agents = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      agents.add(connect("a" + i, 1));
    }
    submit("j", 3);
    submit("k", 3);
    List<Assignment> nodes = new ArrayList<>();
    for (FakeAgent agent : agents) {
      nodes.add(agent.awaitAssignments(list -> !list.isEmpty()).getFirst());
    }
    List<String> lines = IntStream.range(0, 150).mapToObj(line -> "line " + line).toList();
    for (String line : lines) {
      for (int i = 0; i < agents.size(); i++) {
        agents.get(i).send(nodes.get(i).getNode(), log(i + line));
      }
    }

    for (int i = 0; i < agents.size(); i++) {
      Assignment node = nodes.get(i);
      agents.get(i).report(node.getNode(), running("boosting"));
      String path =
          "/jobs/%s/logs?step=node-%d".formatted(node.getJobName(), node.getNode().getRank());
      assertThat(api.get(path).text().lines())
          .isEqualTo(lines.stream().map(String.valueOf(i)::concat).toList());
    }
  }

  @Test
  void aFollowerOfACancelledJobGetsTheLastLinesOfEveryNode() throws Exception {
    FakeAgent agent = connect("a", 2);
    submit("j", 2);
    List<NodeId> nodes = agent.awaitNodes(2);
    api.post("/jobs/j/cancel", "").expect(200);
    var text = open(api.request("/jobs/j/logs?follow=true"));

    agent.report(nodes.get(0), log("last"), FakeAgent.stopped(), log("after its end"));
    assertThat(text.next()).isEqualTo("[node-0] last");
    service.pass(4);
    agent.report(nodes.get(1), log("slow"));
    service.pass(4);
    agent.report(nodes.get(1), log("slower"));
    // Its agent never says that this was all.
    service.pass(5);
    agent.report(nodes.get(1), log("too late"));

    assertThat(text).toIterable().containsExactly("[node-1] slow", "[node-1] slower");
    assertThat(api.get("/jobs/j/logs").text().lines()).hasSize(3);
  }

  @Test
  void onlyColoursReachATerminal() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("j", 1);
    agent.report(
        agent.awaitNodes(1).getFirst(), log("\033]0;title\007\033[2J\033[31mred\033[0m\b\u009b"));

    assertThat(api.get("/jobs/j/logs?step=node-0").text())
        .isEqualTo("\033[31mred\033[0m\uFFFD\uFFFD\n");
    assertThat(Api.send(api.request("/jobs/j/logs").header("Accept", "text/event-stream")).text())
        .contains("[31mred")
        .doesNotContain("title", "[2J", "\u009b");
  }

  @Test
  void deletingAJobEndsItsFollowers() throws Exception {
    submit("j", 1);
    var text = open(api.request("/jobs/j/logs?follow=true"));

    api.delete("/jobs/j").expect(204);

    assertThat(text).isExhausted();
  }

  private static Iterator<String> open(HttpRequest.Builder request) throws Exception {
    return Api.HTTP.send(request.build(), HttpResponse.BodyHandlers.ofLines()).body().iterator();
  }
}
