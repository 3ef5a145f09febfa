package dev.boostyard.service;

import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.NullValue;
import com.google.protobuf.Value;
import dev.boostyard.api.GridAxis;
import dev.boostyard.api.Interactions;
import dev.boostyard.api.InteractionsResponse;
import dev.boostyard.api.PartialDependenceResponse;
import dev.boostyard.api.PredictResponse;
import dev.boostyard.api.StoredModel;
import dev.boostyard.grpc.v1.ExplanationServiceGrpc;
import dev.boostyard.grpc.v1.InteractionsRequest;
import dev.boostyard.grpc.v1.PartialDependenceRequest;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Interaction values and partial dependence, over REST and gRPC. */
class ExplanationRoutesTest extends GrpcTestBase {
  /** Those of {@link #CSV}. */
  private static final String ROWS =
      "'rows': [{'age': 31, 'plan': 'basic'}, {'age': 52, 'plan': 'pro'},"
          + " {'age': null, 'plan': 'pro'}, {'age': 45, 'plan': 'basic'}]";

  private String model;
  private int version;

  @BeforeEach
  void importTheModel() throws Exception {
    var stored = api.upload("/models?register=explained", modelFile()).as(StoredModel.class);
    model = stored.id();
    version = stored.versions().getFirst().version();
  }

  private Api.Answer post(String route, String fields) throws Exception {
    return api.post("/models/explained@" + version + "/" + route, "{" + fields + "}");
  }

  private Api.Answer dependence(String fields) throws Exception {
    return post("partial-dependence", fields);
  }

  @Test
  void interactionsAddUpToContributions() throws Exception {
    var found = post("interactions", ROWS).as(InteractionsResponse.class);
    var predicted = post("predict", ROWS + ", 'contributions': true").as(PredictResponse.class);

    assertThat(found.model()).isEqualTo(model);
    assertThat(found.modelVersion()).isEqualTo(version);
    assertThat(found.features()).containsExactly("age", "plan");
    assertThat(found.interactions()).hasSize(4);
    for (int row = 0; row < 4; row++) {
      Interactions matrix = found.interactions().get(row).getFirst();
      var shap = predicted.contributions().get(row).getFirst();
      List<Float> age = matrix.values().getFirst();
      assertThat(matrix.bias()).isEqualTo(shap.bias());
      assertThat(age.get(1)).isNotZero().isEqualTo(matrix.values().get(1).get(0));
      assertThat(age.get(0) + age.get(1)).isCloseTo(shap.features().get("age"), within(1e-6f));
    }
  }

  @Test
  void aDatasetAndItsRowsHaveOneDependence() throws Exception {
    String grid = "'grid': [{'feature': 'age'}, {'feature': 'plan'}], ";

    var found = dependence(grid + ROWS).as(PartialDependenceResponse.class);

    assertThat(found.grid())
        .containsExactly(
            new GridAxis("age", Arrays.asList(31.0, 45.0, 52.0, null)),
            new GridAxis("plan", List.of("basic", "pro")));
    assertThat(found.rows()).isEqualTo(4);
    // With both features set, every row is the same: the sixth point is the second row.
    float second =
        post("predict", ROWS).as(PredictResponse.class).predictions().get(1).values().get(0);
    assertThat(found.averages().getFirst()).hasSize(8).element(5).isEqualTo((double) second);
    String dataset = grid + "'dataset': '%s'".formatted(upload(CSV));
    assertThat(dependence(dataset).as(PartialDependenceResponse.class)).isEqualTo(found);
    assertThat(dependence(dataset + ", 'sample': 2").json().get("rows").asInt()).isEqualTo(2);
  }

  @Test
  void givenValuesAreReadAsCells() throws Exception {
    String options = "'margins': true, 'rounds': '1', ";
    String rows = "'rows': [{'age': 20, 'plan': 'gold'}]";

    var found =
        dependence(options + rows + ", 'grid': [{'feature': 'age', 'values': ['20', null, 'NA']}]")
            .as(PartialDependenceResponse.class);

    float margin =
        post("predict", options + rows).as(PredictResponse.class).margins().get(0).values().get(0);
    assertThat(found.grid().getFirst().values()).containsExactly(20.0, null, null);
    assertThat(found.averages().getFirst()).startsWith((double) margin);
    assertThat(found.warnings()).singleElement().asString().contains("'gold'");
  }

  @Test
  void badRequestsNameTheirFault() throws Exception {
    String age = "'grid': [{'feature': 'age'}], ";
    Map<String, String> faults =
        Map.of(
            "'grid': [], " + ROWS, "grid has 0 features",
            "'grid': [{'feature': 'aeg'}], " + ROWS, "did you mean 'age'?",
            "'grid': [{'feature': 'age', 'values': [1, 'old']}], " + ROWS, "values[1]",
            "'grid': [{'feature': 'age', 'values': [{'a': 1}]}], " + ROWS, "must be a number",
            "'grid': [{'feature': 'age', 'values': []}], " + ROWS, "no values for 'age'",
            "'grid': [{'feature': 'plan', 'values': ['gold']}], " + ROWS, "not trained on",
            age + "'points': 1, " + ROWS, "points is 1",
            age + "'dataset': 'x', " + ROWS, "either dataset",
            age + "'dataset': 'x', 'sample': 20001", "sample is 20001",
            age + "'refuse_unseen': true, 'rows': [{'age': 1, 'plan': 'gold'}]", "rows[0]");

    for (var fault : faults.entrySet()) {
      assertThat(dependence(fault.getKey()).expect(400).text()).contains(fault.getValue());
    }
    assertThat(post("interactions", "'rows': []").expect(400).text()).contains("rows is empty");
    assertThat(post("interactions", "'rows': [{'age': 1e99, 'plan': 'pro'}]").expect(400).text())
        .contains("rows[0]");
  }

  @Test
  void tooMuchWorkIsRefusedBeforeItStarts() throws Exception {
    String ages = String.join(",", Collections.nCopies(1_000, "1"));
    String plans = String.join(",", Collections.nCopies(1_000, "'pro'"));
    String grid =
        "'grid': [{'feature': 'age', 'values': [%s]}, {'feature': 'plan', 'values': [%s]}], "
            .formatted(ages, plans);
    String dataset = upload("age,plan\n" + "1,pro\n".repeat(3_000));

    assertThat(dependence(grid + "'sample': 3000, 'dataset': '" + dataset + "'").expect(413).text())
        .contains("the grid has 1000000 points");
    assertThat(post("interactions", "'rows': [{}" + ",{}".repeat(400_000) + "]").expect(413).text())
        .contains("400000 rows, and not 400001");
  }

  @Test
  void grpcAnswersAsRestDoes() throws Exception {
    var stub = ExplanationServiceGrpc.newBlockingStub(channel);
    var row = struct(Map.of("age", 52, "plan", "pro"));
    String rows = "'rows': [{'age': 52, 'plan': 'pro'}]";
    var axis =
        dev.boostyard.grpc.v1.GridAxis.newBuilder()
            .setFeature("age")
            .addValues(Value.newBuilder().setNumberValue(20))
            .addValues(Value.newBuilder().setNullValue(NullValue.NULL_VALUE))
            .build();
    var request = PartialDependenceRequest.newBuilder().setModel(model).addGrid(axis);

    var pairs =
        stub.getInteractions(InteractionsRequest.newBuilder().setModel(model).addRows(row).build());
    var curve = stub.getPartialDependence(request.clone().addRows(row).build());

    assertThat(pairs.getInteractions(0).getOutputs(0).getValuesList())
        .map(line -> line.getValuesList())
        .isEqualTo(
            post("interactions", rows)
                .as(InteractionsResponse.class)
                .interactions()
                .getFirst()
                .getFirst()
                .values());
    assertThat(curve.getGridList()).containsExactly(axis);
    assertThat(curve.getAverages(0).getValuesList())
        .isEqualTo(
            dependence("'grid': [{'feature': 'age', 'values': [20, null]}], " + rows)
                .as(PartialDependenceResponse.class)
                .averages()
                .getFirst());
    assertThat(
            refusal(
                INVALID_ARGUMENT,
                "invalid_request",
                () -> stub.getPartialDependence(request.build())))
        .contains("either dataset");
  }
}
