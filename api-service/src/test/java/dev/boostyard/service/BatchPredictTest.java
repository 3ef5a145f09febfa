package dev.boostyard.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.BatchOptions;
import dev.boostyard.api.Contributions;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.PredictResponse;
import dev.boostyard.api.StoredModel;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BatchPredictTest extends ServiceTestBase {
  private String model;

  BatchPredictTest() {
    super(TestService.Database.H2);
  }

  @BeforeEach
  void importAModel() throws Exception {
    model = "/models/" + api.upload("/models", modelFile()).as(StoredModel.class).id();
  }

  private Api.Answer batch(String query, String file) throws Exception {
    return api.upload(model + "/batch-predict?" + query, file.getBytes(UTF_8));
  }

  private PredictResponse online(String row, String more) throws Exception {
    return api.post(model + "/predict", "{'rows': [%s]%s}".formatted(row, more))
        .as(PredictResponse.class);
  }

  private static List<String> warnings(Api.Answer answer) {
    String header =
        answer.response().headers().firstValue(BatchOptions.WARNINGS_HEADER).orElseThrow();
    return List.of(ApiJson.mapper().readValue(header, String[].class));
  }

  @Test
  void aFileAndItsDatasetScoreAsTheirRowsDoOnline() throws Exception {
    String file = "plan;id;age\npro;=A1;50,5\nbasic;007;\n";
    String query = "keep=id&contributions=true";

    Api.Answer answer = batch(query, file).expect(200);

    assertThat(answer.text().lines())
        .containsExactly(
            "id,prediction,predicted_label,contribution_age,contribution_plan,bias",
            "'=A1," + line("{'age': 50.5, 'plan': 'pro'}"),
            "007," + line("{'age': null, 'plan': 'basic'}"));
    assertThat(answer.response().headers().firstValue("Content-Type"))
        .hasValue("text/csv;charset=UTF-8");
    eventually().until(() -> service.blobFiles().size() == 1);
    assertThat(batch(query + "&dataset=" + upload(file), "").text()).isEqualTo(answer.text());
  }

  private String line(String row) throws Exception {
    PredictResponse answer = online(row, ", 'contributions': true");
    Contributions shap = answer.contributions().getFirst().getFirst();
    return "%s,%s,%s,%s,%s"
        .formatted(
            answer.predictions().getFirst().values().getFirst(),
            answer.predictedLabels().getFirst(),
            shap.features().get("age"),
            shap.features().get("plan"),
            shap.bias());
  }

  @Test
  void anUnseenCategoryIsToldOrRefusedEvenInTheLastRow() throws Exception {
    String file = "age,plan\n" + "30,pro\n".repeat(70_000) + "30,gölden\n";

    assertThat(warnings(batch("", file).expect(200)))
        .containsExactly(
            "column 'plan' has categories that the model does not know, taken as missing (rows:"
                + " 1)");
    assertThat(batch("refuse_unseen=true", file).problem(400, "invalid_data"))
        .contains("line 70002: feature 'plan' is 'gölden'");
    String row = "{'age': 30, 'plan': 'gölden'}";
    assertThat(online(row, "").warnings()).singleElement().asString().contains("'gölden'");
    api.post(model + "/predict", "{'rows': [%s], 'refuse_unseen': true}".formatted(row))
        .problem(400, "invalid_data");
  }

  @Test
  void saysWhatIsWrongWithARequest() throws Exception {
    String dataset = "dataset=" + upload(CSV);

    assertThat(batch("", "age,n\n1,2\n").problem(400, "invalid_column")).contains("'plan'");
    assertThat(batch("keep=ID", CSV).problem(400, "invalid_column")).contains("'ID'");
    assertThat(batch("filename=a.csv", CSV + "?,pro,no\n").problem(400, "invalid_data"))
        .startsWith("a.csv, line 6, column 'age'");
    batch("", "").problem(400, "invalid_data");
    batch(dataset, CSV).problem(400, "invalid_request");
    batch(dataset + "&header=false", "").problem(400, "invalid_request");
    batch("dataset=none", "").problem(404, "dataset_not_found");
  }

  @Test
  void whatWasMissingInTrainingIsMissingInPrediction() throws Exception {
    String train = api.upload("/datasets?missing=-999", CSV.getBytes(UTF_8)).as(Dataset.class).id();
    FakeAgent agent = connect("agent", 1);
    api.post("/jobs", "{'name': 'j', 'data': {'train': '%s', 'label': 'churned'}}".formatted(train))
        .expect(201);
    agent.finish(agent.awaitNodes(1).getFirst());
    var asNumber = online("{'age': -999, 'plan': 'pro'}", "").predictions();
    model = "/models/" + awaitStatus("j", JobStatus.COMPLETE).model();

    assertThat(online("{'age': -999, 'plan': 'pro'}", "").predictions())
        .isEqualTo(online("{'age': null, 'plan': 'pro'}", "").predictions())
        .isNotEqualTo(asNumber);
    String file = "age,plan\n-999,pro\n";
    assertThat(batch("", file).text()).isEqualTo(batch("", "age,plan\nNA,pro\n").text());
    assertThat(batch("dataset=" + upload(file), "").text()).isEqualTo(batch("", file).text());
  }
}
