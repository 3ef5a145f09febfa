package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.Job;
import dev.boostyard.api.Token;
import dev.boostyard.protocol.v1.CodeSupport;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.StepFailed;
import dev.boostyard.service.artifacts.ArtifactSweep;
import dev.boostyard.testing.Checkout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs schemathesis against openapi/boostyard.yaml. No agent is connected meanwhile, so nothing
 * that it submits runs. For a deeper run: {@code -Dfuzz.phases=coverage,fuzzing,stateful
 * -Dfuzz.examples=50 -Dfuzz.seed=2 -Dfuzz.database=H2}.
 */
class FuzzTest extends ServiceTestBase {
  private static final Path SETTINGS = Checkout.root().resolve("api-service/src/test/python/fuzz");

  private Api team;

  FuzzTest() {
    super(TestService.Database.valueOf(System.getProperty("fuzz.database", "POSTGRESQL")));
  }

  @Test
  void noRequestFailsTheServiceOrGetsAnAnswerOutsideTheDocument(@TempDir Path folder)
      throws Exception {
    Path program = Checkout.root().resolve(".venv/bin/schemathesis");
    Checkout.requireProgram(
        Files.exists(program), "schemathesis is missing: run scripts/python-env");
    // A name that no generated request will hit on, so that the team is allowed no source.
    Token token = api.newToken("'role': 'admin', 'team': 'fuzz-%d'".formatted(System.nanoTime()));
    team = api.with(token);
    Job complete = makeOneOfEverything();
    String dataset = complete.spec().data().train();
    Path report = Path.of("target/schemathesis.log").toAbsolutePath();
    var command =
        new ProcessBuilder(
                program.toString(),
                "--config-file=" + SETTINGS.resolve("schemathesis.toml"),
                "run",
                Checkout.root().resolve("openapi/boostyard.yaml").toString(),
                "--url=" + service.url(),
                "--checks=all",
                "--exclude-checks=positive_data_acceptance",
                "--phases=" + System.getProperty("fuzz.phases", "coverage,fuzzing"),
                "--max-examples=" + System.getProperty("fuzz.examples", "5"),
                "--seed=" + System.getProperty("fuzz.seed", "1"))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(report.toFile());
    command
        .environment()
        .putAll(
            Map.of(
                "PYTHONPATH", SETTINGS.toString(),
                "FUZZ_TOKEN", token.secret(),
                "FUZZ_OPERATOR_TOKEN", service.token(),
                "FUZZ_DATASET", dataset,
                "FUZZ_MODEL", complete.model(),
                "FUZZ_KEPT",
                    String.join(
                        " ",
                        "complete code queued champion",
                        dataset,
                        complete.model(),
                        token.id())));

    Process schemathesis = command.start();
    try {
      int exitCode = schemathesis.waitFor();
      assertThat(exitCode).as(Files.readString(report)).isZero();
    } finally {
      schemathesis.destroyForcibly();
    }
    assertThat(team.job("complete")).as("the run had its seeds to the end").isEqualTo(complete);
  }

  private Job makeOneOfEverything() throws Exception {
    try (FakeAgent agent = newAgent("fuzz", 1)) {
      agent.hello.setCode(CodeSupport.CODE_ISOLATED);
      agent.dial();
      submit(team, "complete", "'tags': {'a': 'b'}").expect(201);
      NodeId node = agent.awaitAttempt("complete", 1).getFirst().getNode();
      agent.report(
          node, FakeAgent.log("a line"), FakeAgent.round(1, 0.5), FakeAgent.round(2, Double.NaN));
      agent.finish(node);

      team.post("/jobs", "{'name': 'code', 'code': {'command': ['true']}}").expect(201);
      node = agent.awaitAttempt("code", 1).getFirst().getNode();
      agent.uploadArtifact(node, "a.txt", "text");
      agent.report(node, FakeAgent.failed(StepFailed.Category.USER, "command_failed"));
    }
    submit(team, "queued", "'num_nodes': 2").expect(201);
    team.post("/registry/churn/versions", "{'model': '%s'}".formatted(team.job("complete").model()))
        .expect(201);
    team.send("PUT", "/registry/churn/aliases/champion", "{'version': 1}").expect(200);
    return team.job("complete");
  }

  @AfterEach
  void deleteWhatWasMade() throws Exception {
    if (team == null) {
      return;
    }
    deleteAll(team, "/jobs", "name");
    deleteAll(team, "/datasets", "id");
    removeVersions(team);
    deleteAll(team, "/models", "id");
    deleteAll(api, "/sources", "id");
    service.bean(ArtifactSweep.class).runOnce();
  }

  private static void deleteAll(Api owner, String list, String field) throws Exception {
    List<String> page = owner.listed(list, field);
    while (!page.isEmpty()) {
      for (String each : page) {
        owner.delete(list + "/" + each).expect(204);
      }
      page = owner.listed(list, field);
    }
  }
}
