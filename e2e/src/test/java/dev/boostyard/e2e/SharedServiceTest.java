package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Outcome;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;

/** An operator gives a team a token and an agent, under TLS, and the team steers a job. */
@EnabledOnOs(value = LINUX, disabledReason = "reads sockets and environments as Linux shows them")
@Execution(CONCURRENT)
class SharedServiceTest {
  private static final String NODE_ADDRESS = "127.0.0.2";
  private static final List<Object> JOB =
      List.of(Churn.ARGUMENTS, "--rounds=1000", "-psubsample=0.7");

  @TempDir Path folder;
  private String teamToken;

  private Command operator(Object... arguments) {
    return Command.boostyard(folder, arguments).env("BOOSTYARD_CA_CERTIFICATE", "tls.pem");
  }

  private Outcome team(Object... arguments) {
    return operator(arguments).env("BOOSTYARD_TOKEN", teamToken).run().succeeded();
  }

  @Test
  void aTeamTrainsOnItsOwnAgent() throws IOException {
    Command.of(folder, "openssl", "req", "-x509", "-noenc", "-subj", "/CN=boostyard")
        .with("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "tls.key", "-out", "tls.pem")
        .run()
        .succeeded();
    try (Running service =
        Command.boostyard(folder, "serve", "--port=0", "--grpc-port=0")
            .with("--tls-certificate=tls.pem", "--tls-key=tls.key")
            .start()) {
      service.awaitErr(Running.SERVICE_READY + " https://").awaitErr("agent local joined");
      assertThat(Command.boostyard(folder, "agents").run().exitedWith(1).err())
          .contains("BOOSTYARD_CA_CERTIFICATE");
      teamToken = operator("tokens", "create", "ada", "--team=red").run().succeeded().out().strip();
      Outcome machine = operator("tokens", "create", "m1", "--team=red", "--role=agent").run();
      String agentToken = machine.succeeded().out().strip();
      int port = Ports.free();

      try (Running agent =
          operator("agent", "--name=m1", "--cpu=2", "--label=zone=west", "--bind", NODE_ADDRESS)
              .with("--ports", port + "-" + (port + 3))
              .env("BOOSTYARD_TOKEN", agentToken)
              .withUsersFlags()
              .start()) {
        Outcome submitted =
            team("train", JOB, "--name=j", "--nodes=2", "--agent-label=zone=west", "--detach");
        assertThat(submitted.out()).isEqualTo("j\n");
        String gangSecret;
        try (Running log =
            operator("jobs", "logs", "j", "-f").env("BOOSTYARD_TOKEN", teamToken).start()) {
          Running.waitUntil("the first round", () -> log.out().contains("[node-0] round 1/"));
          List<ProcessHandle> nodes = agent.handle().children().toList();
          assertConnectionsEndAt(nodes, port);
          gangSecret = inspectEnvironment(nodes.getFirst(), agentToken);
          assertThat(argumentsOf(service, agent)).doesNotContain(agentToken, gangSecret);
          assertThat(team("jobs", "suspend", "j").err()).contains("job j is Suspended");
          Running.waitUntil("the nodes to end", () -> nodes.stream().noneMatch(Running::isRunning));
        }
        resumeOnOneNode();

        String tokenId = machine.err().lines().toList().get(1).split(" ", -1)[0];
        operator("tokens", "revoke", tokenId).run().succeeded();
        assertThat(agent.await().exitedWith(1).err()).contains("token");
        String adminToken = Files.readString(Command.home(folder).resolve("token")).strip();
        assertThat(service.err() + agent.err() + team("jobs", "logs", "j").out())
            .contains("[node-0] round 1000/1000")
            .doesNotContain(adminToken, teamToken, agentToken, gangSecret);
      }
    }
  }

  private void resumeOnOneNode() {
    assertThat(team("jobs", "list", "--status=suspended").out()).containsPattern("\nj +Suspended ");
    team("jobs", "resume", "j", "--nodes=1");
    assertThat(operator("jobs", "cancel", "j").run().exitedWith(2).err()).contains("no job");
    Command.boostyard(folder, "node", JOB, "--threads=1", "--out=alone.json").run().succeeded();

    assertThat(team("jobs", "watch", "j").err()).contains("Resumed", "loaded 3000 of 3000 rows");
    team("jobs", "download", "j");

    assertThat(folder.resolve("model.json")).hasSameBinaryContentAs(folder.resolve("alone.json"));
    assertThat(team("jobs", "show", "j").out()).containsPattern("\nnode-0 +Succeeded .* m1 ");
    assertThat(team("agents").out()).containsPattern("\nm1 +ready +0/2 .* zone=west\n");
  }

  /** Each connection of a node has an end that was listening, and nothing listens any more. */
  private void assertConnectionsEndAt(List<ProcessHandle> nodes, int firstPort) {
    List<String> allowed =
        IntStream.range(0, 4).mapToObj(i -> NODE_ADDRESS + ":" + (firstPort + i) + " ").toList();
    String sockets = Command.of(folder, "ss", "-Hatnp").run().succeeded().out().replace("]", "");
    assertThat(nodes).hasSize(2);
    for (ProcessHandle node : nodes) {
      assertThat(sockets.lines().filter(line -> line.contains("pid=" + node.pid() + ",")))
          .isNotEmpty()
          .allMatch(line -> line.startsWith("ESTAB") && allowed.stream().anyMatch(line::contains));
    }
  }

  /** A node gets its gang's secret, which this returns, and not its agent's token. */
  private static String inspectEnvironment(ProcessHandle node, String agentToken)
      throws IOException {
    String environment = Files.readString(Path.of("/proc/" + node.pid() + "/environ"));
    assertThat(environment.contains(agentToken)).as("the node has the token").isFalse();
    return Stream.of(environment.split("\0"))
        .filter(variable -> variable.startsWith("BOOSTYARD_GANG_SECRET="))
        .map(variable -> variable.substring(variable.indexOf('=') + 1))
        .findFirst()
        .orElseThrow();
  }

  private static String argumentsOf(Running... processes) {
    return Stream.of(processes)
        .flatMap(
            process -> Stream.concat(Stream.of(process.handle()), process.handle().descendants()))
        .map(Running::commandLineOf)
        .toList()
        .toString();
  }
}
