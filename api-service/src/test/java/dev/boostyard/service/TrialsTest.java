package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Job;
import dev.boostyard.api.StoredModel;
import dev.boostyard.api.TrialPoint;
import dev.boostyard.api.TrialProgress;
import dev.boostyard.engine.Trial;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.Trials;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.TrialEnded;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestService.Database.class)
class TrialsTest extends ServiceTestBase {
  TrialsTest(TestService.Database database) {
    super(database);
  }

  private static String trial(int number, double score) {
    var trial =
        new Trial(
            number,
            Trial.Status.COMPLETE,
            Map.of("eta", 1.0, "max_depth", number),
            "auc",
            7,
            List.of(score, score),
            List.of(new Trial.Point(1, Double.NEGATIVE_INFINITY, Double.NaN)),
            1L << 60,
            0.1 + 0.2,
            null);
    return ApiJson.mapper().writeValueAsString(Trials.toApi(trial));
  }

  private static Report.Builder ended(String trial) {
    return Report.newBuilder().setTrial(TrialEnded.newBuilder().setTrialJson(trial).setTotal(9));
  }

  private Api.Answer submitWith(String data, String fields) throws Exception {
    return api.post(
        "/jobs",
        "{'name': 'j', %s 'data': {'train': '%s', 'label': 'churned', %s}}"
            .formatted(fields, upload(CSV), data));
  }

  @Test
  void trialsOutliveASuspensionAndACancel() throws Exception {
    FakeAgent agent = connect("a", 1);
    Job job =
        submit(api, "j", "'search': {'trials': 9}, 'params': {'subsample': 0.5}").as(Job.class);
    assertThat(job.trials()).isEqualTo(new TrialProgress(0, 9, null));
    assertThat(job.spec().numBoostRound()).isEqualTo(5000);
    assertThat(job.spec().params()).containsOnlyKeys("subsample");
    NodeId first = agent.awaitAttempt("j", 1).getFirst().getNode();
    agent.report(first, ended(trial(3, 0.8)), ended(trial(1, 0.7)), ended("{}"));

    api.post("/jobs/j/suspend", "").expect(200);
    api.post("/jobs/j/resume", "").expect(200);
    NodeId second = agent.awaitAttempt("j", 2).getFirst().getNode();
    agent.report(first, ended(trial(4, 0.99)));
    agent.report(second, ended(trial(2, 0.8)), ended(trial(3, 0.9)));

    assertThat(agent.readTrials(second, 0)).containsExactly(trial(1, 0.7), trial(3, 0.8));
    assertThat(agent.readTrials(second, 3)).isEmpty();
    TrialProgress kept = api.post("/jobs/j/cancel", "").as(Job.class).trials();
    assertThat(kept.ended()).isEqualTo(3);
    assertThat(kept.best().number()).isEqualTo(2);
    assertThat(kept.best().higherIsBetter()).isTrue();
    assertThat(kept.best().curve()).containsExactly(new TrialPoint(1, null, null));
    assertThat(api.listed("/jobs/j/trials", "number")).containsExactly("1", "2", "3");
    assertThat(api.listed("/jobs/j/trials?page_size=1&page_token=1", "number"))
        .containsExactly("2");
  }

  @Test
  void outOfFoldPredictionsShowOnlyOnceTheJobIsComplete() throws Exception {
    FakeAgent agent = connect("a", 1);
    submitWith("'folds': 2, 'out_of_fold': true", "").expect(201);
    NodeId node = agent.awaitAttempt("j", 1).getFirst().getNode();
    agent.uploadArtifact(node, AgentProtocol.OUT_OF_FOLD, "fold,prediction\n");
    api.get("/jobs/j/out-of-fold").problem(409, "model_not_ready");
    assertThat(api.listed("/jobs/j/artifacts", "path")).isEmpty();

    agent.finish(node);

    assertThat(api.get("/jobs/j/out-of-fold").expect(200).text()).isEqualTo("fold,prediction\n");
    api.get("/jobs/j/parts").problem(404, "artifact_not_found");
  }

  @Test
  void whatCannotWorkIsRefusedWithItsCause() throws Exception {
    assertThat(submitWith("'folds': 3", "").problem(400, "invalid_data"))
        .contains("has only 2 of the rows");
    assertThat(submitWith("'folds': 5", "").problem(400, "invalid_data"))
        .contains("at least 5 rows");
    assertThat(
            submitWith("'folds': 3, 'validation_group': 'plan'", "").problem(400, "invalid_data"))
        .contains("3 groups in 'plan'");
    Map<String, String> causes =
        Map.of(
            "{'min': 0.3, 'max': 0.1}",
            "is empty",
            "{'min': 0.1}",
            "needs either min and max, or choices",
            "{'choices': [null]}",
            "choices",
            "{'choices': [" + ("'" + "1".repeat(99) + "', ").repeat(900) + "0.2]}",
            "may have 64Ki");
    for (Map.Entry<String, String> cause : causes.entrySet()) {
      String search = "'search': {'trials': 2, 'space': {'eta': %s}},".formatted(cause.getKey());
      assertThat(submitWith("'folds': 2", search).expect(400).text()).contains(cause.getValue());
    }
    assertThat(submitWith("'folds': 2", "'register': 'a@b',").problem(400, "invalid_request"))
        .startsWith("register is");
  }

  @Test
  void aJobKeepsTheModelThatItsReferenceMeantAndRegistersItsOwn() throws Exception {
    FakeAgent agent = connect("a", 1);
    String base = api.upload("/models?register=chain", modelFile()).as(StoredModel.class).id();
    String version =
        api.get("/models/" + base).as(StoredModel.class).versions().getFirst().reference();

    String numbers = upload("age,plan,y\n31,basic,0\n52,pro,1\n");
    Job job =
        api.post(
                "/jobs",
                "{'name': 'j', 'continue_from': 'chain@latest', 'register': 'chain', 'data': {'train': '%s', 'label': 'y'}}"
                    .formatted(numbers))
            .as(Job.class);
    agent.finish(agent.awaitAttempt("j", 1).getFirst().getNode());

    assertThat(job.spec().continueFrom()).isEqualTo(base);
    StoredModel latest = api.get("/models/chain@latest").as(StoredModel.class);
    assertThat(latest.id()).isEqualTo(api.job("j").model());
    assertThat(latest.continuedFromVersion()).isEqualTo(version);
  }
}
