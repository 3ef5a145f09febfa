package dev.boostyard.service;

import static dev.boostyard.service.FakeAgent.checkpoint;
import static dev.boostyard.service.FakeAgent.log;
import static dev.boostyard.service.FakeAgent.round;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Blob;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.testing.Checkout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Runs the commands of docs/guides/operations.md as they stand there. */
class BackupTest extends ServiceTestBase {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```shell\n(.*?)^```");

  @TempDir Path folder;

  BackupTest() {
    super(TestService.Database.POSTGRESQL);
  }

  @Test
  void aBackupOfARunningServiceRestoresItsModelsAndResumesItsJobs() throws Exception {
    Checkout.requireProgram(
        shell("pg_dump --version && rsync --version", Map.of()) == 0, "needs pg_dump and rsync");
    FakeAgent agent = connect("a", 1);
    submit("done", 1);
    agent.finish(agent.awaitNodes(1).getFirst());
    submit("running", 1);
    NodeId node = agent.awaitAttempt("running", 1).getFirst().getNode();
    agent.report(node, log("before"), round(1, 0.5), checkpoint(1, 1, "trees", true));
    String database = service.postgres().url().replace("jdbc:", "");
    String empty = database.replace("/postgres?", "/restored?");
    Path home = folder.resolve("new home");

    runTheDocs("pg_dump", service.home(), database);
    agent.report(node, log("after"), round(2, 0.4), checkpoint(2, 2, "more", true));
    service.bean(JdbcClient.class).sql("create database restored").update();
    runTheDocs("pg_restore", home, empty);

    try (var restored = new TestService(service, home, empty);
        var successor = new FakeAgent(restored, "a", 1)) {
      Api again = new Api(restored);
      assertThat(restored.token()).isEqualTo(service.token());
      assertThat(again.job("done")).isEqualTo(api.job("done"));
      assertThat(again.get("/jobs/done/model").response().body()).isEqualTo(modelFile());
      submit(again, "new", "'num_nodes': 2").expect(201);

      restored.pass(2);
      successor.dial();
      Assignment resumed = successor.awaitAttempt("running", 2).getFirst();
      Blob data = resumed.getDatasetsMap().values().iterator().next().getSource();
      assertThat(successor.read(resumed.getNode(), data.getKey(), 0, data.getSizeBytes()))
          .asString(UTF_8)
          .isEqualTo(CSV);
      assertThat(successor.readCheckpoints(resumed.getNode()))
          .extracting(part -> part.getData().toStringUtf8())
          .containsExactly("trees");
      assertThat(again.get("/jobs/running/logs?step=node-0").text()).isEqualTo("before\n");
    }
  }

  private void runTheDocs(String program, Path home, String database) throws Exception {
    String page = Files.readString(Checkout.root().resolve("docs/guides/operations.md"));
    String script =
        BLOCK
            .matcher(page)
            .results()
            .map(block -> block.group(1))
            .filter(block -> block.contains(program))
            .findFirst()
            .orElseThrow();
    int exitCode =
        shell(script, Map.of("BOOSTYARD_HOME", home.toString(), "BOOSTYARD_DB_URL", database));
    assertThat(exitCode).as(Files.readString(folder.resolve("output"))).isZero();
  }

  private int shell(String script, Map<String, String> environment) throws Exception {
    var shell = new ProcessBuilder("bash", "-euc", script).directory(folder.toFile());
    shell.environment().putAll(environment);
    return shell
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("output").toFile())
        .start()
        .waitFor();
  }
}
