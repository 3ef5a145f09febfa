package dev.boostyard.service;

import static dev.boostyard.service.FakeAgent.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.api.AllowedSource;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Progress;
import dev.boostyard.api.ScoringProgress;
import dev.boostyard.api.StoredModel;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.service.artifacts.DestinationSweep;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestService.Database.class)
class ScoringJobTest extends ServiceTestBase {
  private String model;
  private String dataset;

  ScoringJobTest(TestService.Database database) {
    super(database);
  }

  @BeforeEach
  void addInputs() throws Exception {
    model = api.upload("/models", modelFile()).as(StoredModel.class).id();
    dataset = upload(CSV);
  }

  private Api.Answer score(String name, String scoring, String others) throws Exception {
    return api.post(
        "/jobs",
        "{'name': '%s', %s 'scoring': {%s 'model': '%s', 'dataset': '%s'}}"
            .formatted(name, others, scoring, model, dataset));
  }

  private static void keepPart(FakeAgent agent, NodeId node, int number) throws Exception {
    agent.uploadArtifact(node, "part-0000" + number + ".csv", "rows of " + number);
    agent.recordPart(node, number, 4);
  }

  @Test
  void eachPartCountsOnceAndNoneShowsBeforeTheLast() throws Exception {
    FakeAgent agent = connect("a", 1);
    assertThat(score("j", "'format': 'csv', 'rows_per_part': 3,", "").as(Job.class).progress())
        .isEqualTo(new Progress(0, 2));
    NodeId first = agent.awaitAttempt("j", 1).getFirst().getNode();
    keepPart(agent, first, 1);
    keepPart(agent, first, 1);
    assertThat(api.job("j").scored()).isEqualTo(new ScoringProgress(1, 4, null));
    api.get("/jobs/j/parts").problem(409, "model_not_ready");
    api.get("/jobs/j/parts/1").problem(409, "model_not_ready");
    api.delete("/models/" + model).problem(409, "model_in_use");

    agent.report(first, succeeded()); // Too early, which costs an attempt.
    Assignment second = agent.awaitAttempt("j", 2).getFirst();
    assertThat(second.getScoredPartsList()).containsExactly(1);
    assertThatThrownBy(() -> agent.recordPart(first, 0, 4)).hasMessageContaining("attempt is over");
    assertThatThrownBy(() -> agent.recordPart(second.getNode(), 0, 4))
        .hasMessageContaining("not uploaded");
    keepPart(agent, second.getNode(), 0);
    agent.report(second.getNode(), succeeded());

    assertThat(awaitStatus("j", JobStatus.COMPLETE).scored().rows()).isEqualTo(4);
    assertThat(api.listed("/jobs/j/parts", "rows")).containsExactly("3", "1");
    assertThat(api.get("/jobs/j/parts/0").expect(200).text()).isEqualTo("rows of 0");
    api.get("/jobs/j/parts/2").problem(404, "artifact_not_found");
    api.get("/jobs/j/model").problem(404, "model_not_found");
  }

  @Test
  void aDestinationMustBeWritableEmptyAndFreeAndIsCleanedAfterACancel(@TempDir Path folder)
      throws Exception {
    String destination = "'destination': '%s/scores',".formatted(folder);
    String grant = "{'prefix': '%s', 'writable': %s}";
    String source =
        api.post("/sources", grant.formatted(folder, false)).as(AllowedSource.class).id();
    try {
      score("j", destination, "").problem(403, "source_not_allowed");
      api.post("/sources", grant.formatted(folder, true)).expect(201);
      Files.createFile(Files.createDirectory(folder.resolve("old")).resolve("a.csv"));
      assertThat(
              score("j", "'destination': '%s/old',".formatted(folder), "")
                  .problem(400, "invalid_source"))
          .contains("not empty");
      Job job = score("j", destination, "").as(Job.class);
      assertThat(score("k", destination, "").problem(400, "invalid_source"))
          .contains("another job");
      assertThat(api.listed("/jobs", "name")).containsExactly("j");
      Path staged =
          Files.createDirectories(folder.resolve(".boostyard-" + job.id()).resolve("parts"));

      api.delete("/jobs/j").expect(204);
      service.pass(31);
      service.beans(DestinationSweep.class).forEach(DestinationSweep::runOnce);

      assertThat(staged.getParent()).doesNotExist();
      score("k", destination, "").expect(201);
    } finally {
      api.delete("/sources/" + source).expect(204);
    }
  }

  @Test
  void whatCannotWorkIsRefusedWithItsCause() throws Exception {
    assertThat(score("j", "'keep': ['agee'],", "").expect(400).text()).contains("'agee'");
    assertThat(score("j", "'format': 'xlsx',", "").expect(400).text())
        .contains("choose parquet or csv");
    assertThat(score("j", "'rows_per_part': 0,", "").expect(400).text()).contains("at least 1");
    assertThat(score("j", "'rounds': '9',", "").expect(400).text()).contains("rounds");
    assertThat(score("j", "", "'num_boost_round': 3,").expect(400).text())
        .contains("for jobs that train");
    assertThat(score("j", "", "'code': {'command': ['true']},").expect(400).text())
        .contains("scoring is for");
    dataset = upload("age\n1\n");
    assertThat(score("j", "", "").problem(400, "invalid_column")).contains("'plan'");
  }
}
