package dev.boostyard.service;

import static dev.boostyard.service.FakeAgent.failed;
import static dev.boostyard.service.FakeAgent.round;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.BestMetric;
import dev.boostyard.api.JobSummary;
import dev.boostyard.api.Score;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.StepFailed;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestService.Database.class)
class JobSummaryTest extends ServiceTestBase {
  JobSummaryTest(TestService.Database database) {
    super(database);
  }

  @Test
  void searchMatchesPartOfANameAsPlainText() throws Exception {
    for (String name : List.of("Churn_1", "churn-2", "price")) {
      submit(name, 1);
    }
    api.post("/jobs/churn-2/cancel", "").expect(200);

    assertThat(names("")).containsExactly("price", "churn-2", "Churn_1");
    assertThat(names("search=HURN")).containsExactly("churn-2", "Churn_1");
    assertThat(names("search=n_")).containsExactly("Churn_1");
    assertThat(names("search=%25")).isEmpty();
    assertThat(names("search=%00")).isEmpty();
    assertThat(names("search=churn&status=Created")).containsExactly("Churn_1");
    String next =
        api.get("/job-summaries?search=churn&page_size=1").json().get("next_page_token").asString();
    assertThat(names("search=churn&page_token=" + next)).containsExactly("Churn_1");
  }

  @Test
  void theBestRoundFollowsEachMetricsDirection() throws Exception {
    FakeAgent agent = connect("a", 1);

    for (String metric : List.of("logloss", "ndcg@5-", "own")) {
      String job = metric.substring(0, 3);
      submit(job, 1);
      assertThat(summary(job).best()).isNull();
      NodeId node = agent.awaitAttempt(job, 1).getFirst().getNode();
      agent.report(node, measured(1, metric, 0.5), measured(2, metric, 0.25));
      assertThat(summary(job).best()).isNotNull();
      agent.report(
          node,
          measured(3, metric, 0.75),
          measured(4, metric, 0.25),
          measured(5, metric, Double.NaN));
      api.post("/jobs/" + job + "/cancel", "").expect(200);
    }

    assertThat(summary("log").best()).isEqualTo(new BestMetric("valid", "logloss", 0.25, 2));
    assertThat(summary("ndc").best()).isEqualTo(new BestMetric("valid", "ndcg@5-", 0.75, 3));
    assertThat(summary("own").best()).isEqualTo(new BestMetric("valid", "own", 0.25, 4));
    assertThat(api.get("/jobs/own/metrics?after=2").json().at("/valid/own").toString())
        .isEqualTo("[0.75,0.25,null]");
  }

  @Test
  void theScoreIsThatOfTheRoundWhereTheModelEnds() throws Exception {
    FakeAgent agent = connect("a", 3);
    String data =
        "'data': {'train': '%s', 'label': 'y', 'validation_fraction': 0.5}"
            .formatted(upload("x,y\n1,1\n2,0\n3,1\n4,0\n"));
    Map<String, String> jobs =
        Map.of(
            "whole",
            "",
            "cut",
            ", 'early_stopping_rounds': 5",
            "kept",
            ", 'early_stopping_rounds': 5, 'keep_all_rounds': true");
    for (var job : jobs.entrySet()) {
      api.post("/jobs", "{'name': '%s', %s%s}".formatted(job.getKey(), data, job.getValue()))
          .expect(201);
      NodeId node = agent.awaitAttempt(job.getKey(), 1).getFirst().getNode();
      agent.report(node, measured(1, "auc", 0.75), measured(2, "auc", 0.5));
      api.post("/jobs/" + job.getKey() + "/cancel", "").expect(200);
    }

    assertThat(summary("cut").score()).isEqualTo(new Score("valid", "auc", 0.75, 1, true));
    assertThat(summary("whole").score()).isEqualTo(new Score("valid", "auc", 0.5, 2, true));
    assertThat(summary("kept").score()).isEqualTo(summary("whole").score());
  }

  @Test
  void theFirstStartOutlastsARetry() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("j", 1);
    NodeId node = agent.awaitNodes(1).getFirst();
    Instant first = api.job("j").startedAt();
    service.pass(1);

    agent.report(node, failed(StepFailed.Category.INTERNAL, "node_died"));
    agent.awaitAttempt("j", 2);

    assertThat(summary("j").firstStartedAt()).isEqualTo(first).isBefore(api.job("j").startedAt());
  }

  /** A round with a metric on the training set, and then the one that counts. */
  private static Report.Builder measured(int round, String metric, double value) {
    Report.Builder report = round(round, 1.0 / round);
    report.getRoundBuilder().addMetricsBuilder().setSet("valid").setName(metric).setValue(value);
    return report;
  }

  private JobSummary summary(String job) throws Exception {
    return api.get("/jobs/" + job + "/summary").as(JobSummary.class);
  }

  private List<String> names(String query) throws Exception {
    return api.listed("/job-summaries?" + query, "name");
  }
}
