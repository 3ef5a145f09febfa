package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.ComparedMetric;
import dev.boostyard.api.Comparison;
import dev.boostyard.api.JobStatus;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.testing.Referee;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Registered models in use: comparisons, the Open Inference Protocol, and what Prometheus sees. */
class ServingTest extends ServiceTestBase {
  private final String name = ChurnModels.newName();

  ServingTest() {
    super(TestService.Database.H2);
  }

  private void add(byte[] file) throws Exception {
    api.upload("/models?register=" + name, file).expect(201);
  }

  private Api.Answer promote(int version) throws Exception {
    return api.send(
        "PUT", "/registry/" + name + "/aliases/champion", "{'version': %d}".formatted(version));
  }

  private HttpRequest.Builder outsideApi(String path) throws IOException {
    return api.request("").uri(service.url().resolve(path));
  }

  private Api.Answer infer(String json) throws Exception {
    return Api.send(
        outsideApi("/v2/models/" + name + "/infer")
            .POST(HttpRequest.BodyPublishers.ofString(json.replace('\'', '"'))));
  }

  @Test
  void tritonsClientGetsXgboostsPredictions() throws Exception {
    add(ChurnModels.of(3, "age", "data_gb", "plan"));
    add(
        ChurnModels.train(
            ColumnRoles.builder().label("plan").features(List.of("age", "data_gb")), Map.of(), 3));
    promote(1).expect(200);

    assertThat(
            Referee.run(
                "api-service/src/test/python/triton_client.py",
                service.url(),
                service.home(),
                name))
        .isEqualToIgnoringNewLines("all agree");
  }

  @Test
  void malformedTensorsAreRefusedByName() throws Exception {
    add(ChurnModels.of(1, "age", "data_gb"));
    String one = "{'inputs': [{'name': 'x', 'datatype': '%s', 'shape': %s, %s}]}";
    Map<String, String> errors =
        Map.of(
            "{",
            "not valid JSON",
            "null",
            "inputs is empty",
            one.formatted("FLOAT", "[1, 2]", "'data': [1, 2]"),
            "datatype FLOAT",
            one.formatted("FP32", "[1, 3]", "'data': [1, 2, 3]"),
            "has 3 columns, and the model takes 2",
            one.formatted("FP32", "[2, 2]", "'data': [1, 2, 3]"),
            "but 3 elements",
            one.formatted("FP32", "[2, 2]", "'data': [[1], [2, 3, 4]]"),
            "do not have its shape",
            one.formatted("FP32", "[2000000000, 2]", "'data': []"),
            "fewer elements",
            one.formatted("FP32", "[2000000000, 0]", "'data': []"),
            "at least one of each",
            one.formatted("FP32", "[1, 2]", "'parameters': {'binary_data_size': 8}"),
            "0 bytes are left");

    for (var error : errors.entrySet()) {
      assertThat(infer(error.getKey()).problem(400, "invalid_request")).contains(error.getValue());
    }
  }

  @Test
  void onceANameIsCalledByPositionItsFeaturesMustKeepTheirOrder() throws Exception {
    add(ChurnModels.of(1, "age", "data_gb"));
    add(ChurnModels.of(1, "data_gb", "age"));
    promote(2).expect(200);
    promote(1).expect(200);

    infer("{'inputs': [{'name': 'x', 'datatype': 'FP32', 'shape': [1, 2], 'data': [[30, 2]]}]}")
        .expect(200);

    assertThat(promote(2).problem(409, "incompatible_signature")).contains("another order");
  }

  @Test
  void prometheusSeesEachVersionsRequestsAndABrokenFeed() throws Exception {
    FakeAgent agent = connect("agent", 1);
    submit("churn", 1);
    agent.finish(agent.awaitNodes(1).getFirst());
    String model = awaitStatus("churn", JobStatus.COMPLETE).model();
    api.post("/registry/" + name + "/versions", "{'model': '%s'}".formatted(model)).expect(201);
    String predict = "/models/" + name + "@latest/predict";

    api.post(predict, "{'rows': [{'age': null, 'plan': 'gold'}, {'age': null, 'plan': 'pro'}]}")
        .expect(200);
    api.post(predict, "{'rows': [{'age': 3}]}").expect(400);

    String of = "model=\"" + name + "\",";
    assertThat(
            Api.send(outsideApi("/actuator/prometheus"))
                .text()
                .lines()
                .filter(line -> line.contains(of))
                .map(
                    line ->
                        line.replace(of, "")
                            .replaceAll(",?team=\"default\",version=\"1\"", "")
                            .replace('"', '\'')))
        .contains(
            "boostyard_model_requests_total{} 2.0",
            "boostyard_model_errors_total{status='4xx'} 1.0",
            "boostyard_model_errors_total{status='5xx'} 0.0",
            "boostyard_model_latency_seconds_count{} 2",
            "boostyard_model_rows_total{} 2.0",
            "boostyard_model_missing_values_total{feature='age'} 2.0",
            "boostyard_model_missing_ratio{data='served',feature='age'} 1.0",
            "boostyard_model_missing_ratio{data='training',feature='age'} 0.25",
            "boostyard_model_missing_ratio{data='served',feature='plan'} 0.0",
            "boostyard_model_unseen_values_total{feature='plan'} 1.0",
            "boostyard_model_unseen_ratio{data='served',feature='plan'} 0.5",
            "boostyard_model_unseen_ratio{data='training',feature='plan'} 0.0");
  }

  @Test
  void aComparisonNamesTheModelAndTheCellAtFault() throws Exception {
    add(ChurnModels.of(2, "age"));
    add(ChurnModels.of(2, "age", "region"));
    String request = "{'models': [%s], 'dataset': '%s', %s}";
    String first = "'" + name + "@1'";
    String data = upload(CSV);

    Comparison oneClass =
        api.post(
                "/comparisons",
                request.formatted(
                    first,
                    upload("age,churned\n3,no\n4,no\n"),
                    "'label': 'churned', 'metrics': ['auc', 'error']"))
            .as(Comparison.class);

    assertThat(oneClass.metrics())
        .containsExactly(new ComparedMetric("auc", true), new ComparedMetric("error", false));
    assertThat(oneClass.results().getFirst().scores())
        .containsEntry("auc", null)
        .containsKey("error");
    assertThat(
            api.post(
                    "/comparisons",
                    request.formatted(
                        first + ", '" + name + "@latest'", data, "'label': 'churned'"))
                .problem(400, "invalid_column"))
        .contains(name + "@2", "'region'");
    assertThat(
            api.post("/comparisons", request.formatted(first, data, "'label': 'plan'"))
                .problem(400, "invalid_data"))
        .contains("a.csv, line 2", "'basic'");
    assertThat(
            api.post(
                    "/comparisons",
                    request.formatted(first, data, "'label': 'churned', 'metrics': ['mlogloss']"))
                .problem(400, "invalid_parameter"))
        .contains("mlogloss");
    assertThat(
            api.post("/comparisons", request.formatted(first, data, "'metrics': []"))
                .problem(400, "invalid_request"))
        .contains("label needs a value");
  }
}
