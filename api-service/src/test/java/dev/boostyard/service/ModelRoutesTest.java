package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Contributions;
import dev.boostyard.api.PredictResponse;
import dev.boostyard.api.StoredModel;
import dev.boostyard.testing.Referee;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ModelRoutesTest extends ServiceTestBase {
  ModelRoutesTest() {
    super(TestService.Database.H2);
  }

  private String path;

  @BeforeEach
  void importAModel() throws Exception {
    path = "/models/" + api.upload("/models", modelFile()).expect(201).as(StoredModel.class).id();
  }

  @Test
  void predictionsAreThoseOfXgboostFromTheConvertedFile(@TempDir Path folder) throws Exception {
    Path file =
        Files.write(
            folder.resolve("model.ubj"), api.get(path + "/file?format=ubjson").response().body());
    JsonNode expected =
        ApiJson.mapper().readTree(Referee.run("api-service/src/test/python/predict.py", file));

    PredictResponse answer =
        api.post(
                path + "/predict",
                "{'rows': [{'plan': 'pro', 'age': '50', 'extra': [1]}, {'age': null, 'plan':"
                    + " 'basic'}], 'margins': true, 'leaf_indices': true, 'contributions': true}")
            .as(PredictResponse.class);

    for (int row = 0; row < 2; row++) {
      Contributions shap = answer.contributions().get(row).getFirst();
      float[] ours = {
        answer.predictions().get(row).values().getFirst(),
        answer.margins().get(row).values().getFirst(),
        shap.features().get("age"),
        shap.features().get("plan"),
        shap.bias()
      };
      JsonNode theirShap = expected.get("contributions").get(row);
      float[] theirs =
          ApiJson.mapper()
              .convertValue(
                  List.of(
                      expected.get("predictions").get(row),
                      expected.get("margins").get(row),
                      theirShap.get(0),
                      theirShap.get(1),
                      theirShap.get(2)),
                  float[].class);
      assertThat(ours).containsExactly(theirs, within(1e-6f));
      assertThat(answer.predictedLabels().get(row)).isEqualTo(ours[0] > 0.5 ? 1 : 0);
    }
    assertThat(ApiJson.mapper().writeValueAsString(answer.leafIndices()))
        .isEqualTo(expected.get("leaves").toString());
    assertThat(answer.warnings()).isEmpty();
  }

  @Test
  void aModelComesBackAsItWasImportedInEitherFormat() throws Exception {
    byte[] binary = api.get(path + "/file?format=ubjson").response().body();
    String second = "/models/" + api.upload("/models", binary).as(StoredModel.class).id();

    assertThat(api.get(path + "/file").response().body()).isEqualTo(modelFile());
    assertThat(api.get(second + "/file?format=ubjson").response().body()).isEqualTo(binary);
    assertThat(api.get(second + "/file").json().at("/learner/feature_names"))
        .hasToString("[\"age\",\"plan\"]");
    assertThat(api.get(second).as(StoredModel.class).importances())
        .containsOnlyKeys("weight", "gain", "cover", "total_gain", "total_cover")
        .isEqualTo(api.get(path).as(StoredModel.class).importances());
  }

  @Test
  void aMalformedModelIsRefused() throws Exception {
    api.upload("/models", Arrays.copyOf(modelFile(), 500)).problem(400, "invalid_model");
    api.upload("/models", new byte[0]).problem(400, "invalid_model");

    assertThat(service.blobFiles()).hasSize(1);
  }

  @Test
  void aDeletedModelNoLongerPredicts() throws Exception {
    String rows = "{'rows': [{'age': 1, 'plan': 'gold'}]}";
    assertThat(api.post(path + "/predict", rows).as(PredictResponse.class).warnings())
        .singleElement()
        .asString()
        .contains("gold");

    api.delete(path).expect(204);

    api.post(path + "/predict", rows).problem(404, "model_not_found");
  }

  @Test
  void aModelWithoutNamesTakesSparseRows() throws Exception {
    ObjectNode file = (ObjectNode) ApiJson.mapper().readTree(modelFile());
    file.withObject("/learner").remove(List.of("feature_names", "feature_types"));
    file.withObject("/learner/gradient_booster/model").remove("cats");
    String predict =
        "/models/"
            + api.upload("/models", ApiJson.mapper().writeValueAsBytes(file))
                .as(StoredModel.class)
                .id()
            + "/predict";

    PredictResponse sparse =
        api.post(predict, "{'rows': [{'f0': 21}, {'f1': 1}]}").as(PredictResponse.class);

    assertThat(sparse.predictions())
        .doesNotHaveDuplicates()
        .isEqualTo(
            api.post(predict, "{'rows': [{'f0': 21, 'f1': null}, {'f0': null, 'f1': 1}]}")
                .as(PredictResponse.class)
                .predictions());
    assertThat(sparse.warnings()).singleElement().asString().contains("count as missing");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          []                                       | invalid_request | rows is empty
          [null]                                   | invalid_request | rows[0] needs a value
          [{'age': 1}]                             | invalid_column  | 'plan'
          [{'age': 1, 'plan': 'pro'}, {'age': 2}]  | invalid_column  | rows[1] has no 'plan'
          [{'age': 'old', 'plan': 'pro'}]          | invalid_data    | old
          [{'age': [1], 'plan': 'pro'}]            | invalid_data    | rows[0].age
          [{'age': 1e99, 'plan': 'pro'}]           | invalid_data    | age
          """)
  void badRowsAreRefusedByName(String rows, String code, String detail) throws Exception {
    assertThat(api.post(path + "/predict", "{'rows': " + rows + "}").problem(400, code))
        .contains(detail);
  }
}
