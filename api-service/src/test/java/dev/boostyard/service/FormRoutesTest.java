package dev.boostyard.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ColumnDescription;
import dev.boostyard.api.DatasetDescription;
import dev.boostyard.api.ModelFeature;
import dev.boostyard.api.ModelSignature;
import dev.boostyard.api.ModelTree;
import dev.boostyard.api.ParameterCheck;
import dev.boostyard.api.PredictResponse;
import dev.boostyard.api.Problem;
import dev.boostyard.api.ScoredSample;
import dev.boostyard.api.StoredModel;
import dev.boostyard.api.TrainingParameter;
import dev.boostyard.api.TreeNode;
import dev.boostyard.api.TreeSplit;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The routes from which forms and drawings are made. */
class FormRoutesTest extends ServiceTestBase {
  FormRoutesTest() {
    super(TestService.Database.H2);
  }

  @Test
  void parametersComeWithHelpAndChoices() throws Exception {
    Map<String, TrainingParameter> byName =
        api.get("/parameters")
            .json()
            .get("items")
            .valueStream()
            .map(item -> ApiJson.mapper().treeToValue(item, TrainingParameter.class))
            .collect(Collectors.toMap(TrainingParameter::name, parameter -> parameter));

    assertThat(byName).doesNotContainKey("verbosity");
    assertThat(byName.get("eta").aliases()).containsExactly("learning_rate");
    assertThat(byName.get("eta").defaultValue()).isEqualTo(0.3);
    assertThat(byName.get("objective").choices()).contains("binary:logistic");
    assertThat(byName.get("grow_policy").choices()).containsExactly("depthwise", "lossguide");
    assertThat(byName.get("huber_slope").objectives()).containsExactly("reg:pseudohubererror");
    assertThat(api.listed("/parameters?page_size=1&page_token=0", "name"))
        .containsExactly("eval_metric");
  }

  @Test
  void aCheckNamesEveryBadParameter() throws Exception {
    Map<String, String> errors =
        api.post(
                "/parameters/check",
                "{'params': {'eta': '0.1', 'subsample': 1.5, 'max_dept': 3, 'gamma': null}}")
            .as(ParameterCheck.class)
            .errors();

    assertThat(errors).containsOnlyKeys("subsample", "max_dept");
    assertThat(errors.get("subsample")).startsWith("subsample is 1.5; choose");
    assertThat(errors.get("max_dept")).contains("'max_depth'");
  }

  @Test
  void notesAndErrorsNameTheReadOptionThatFixesThem() throws Exception {
    String table =
        """
        customer_id;area;day;plan;age;won
        7;1.200;01/02/2024;None;-999;NA
        9;2.500;03/04/2024;pro;-999;1
        4;3.100;05/06/2024;pro;30;0
        """;
    String first = "/datasets/" + upload(table);
    DatasetDescription found = api.get(first + "/description").as(DatasetDescription.class);

    assertThat(found.columns())
        .filteredOn(ColumnDescription::looksLikeId)
        .extracting(ColumnDescription::name)
        .containsExactly("customer_id");
    assertThat(found.columns())
        .filteredOn(ColumnDescription::zeroOrOne)
        .extracting(ColumnDescription::name)
        .containsExactly("won");
    assertThat(found.advice())
        .filteredOn(note -> note.field() != null)
        .map(note -> note.column() + " " + note.field() + note.choices())
        .containsExactly(
            "area decimal[point, comma]",
            "day date_order[dmy, mdy]",
            "plan default_missing[false]",
            "age missing[-999]");
    String second =
        api.post(first + "/reread?decimal=comma", "").expect(201).json().get("id").asString();
    assertThat(
            api.get("/datasets/" + second + "/description")
                .as(DatasetDescription.class)
                .columns()
                .get(1)
                .max())
        .isEqualTo(3100);
    api.get(first).expect(200);

    Map<String, String> refused =
        Map.of(
            table + "Total;1;;;;\n",
            "totals[drop, keep]",
            "a,b\n" + "1,x\n".repeat(20_000) + "2,ö\n",
            "encoding[windows-1252, utf-16]",
            "0,1,2\n5,7,3\n",
            "header[true, false]");
    for (var file : refused.entrySet()) {
      Problem problem =
          ApiJson.mapper()
              .readValue(
                  api.upload("/datasets", file.getKey().getBytes(ISO_8859_1)).expect(400).text(),
                  Problem.class);
      assertThat(problem.field() + problem.choices()).isEqualTo(file.getValue());
    }
  }

  @Test
  void aSampleGivesValuesAndLabelsAsTheModelReadsThem() throws Exception {
    String model = "/models/" + api.upload("/models", modelFile()).as(StoredModel.class).id();
    String sample =
        model
            + "/sample?dataset="
            + upload("y;plan;age\n1;pro;1.234,5\nNA;basic;NA\nfalse;pro;20\n");

    ScoredSample all = api.get(sample + "&label=y&explain=true").as(ScoredSample.class);

    assertThat(all.labels()).containsExactly(1f, null, 0f);
    assertThat(all.features().getFirst().values()).containsExactly(1234.5, null, 20.0);
    assertThat(all.features().getLast().values()).containsExactly("pro", "basic", "pro");
    PredictResponse row =
        api.post(
                model + "/predict",
                "{'rows': [{'age': 1234.5, 'plan': 'pro'}], 'contributions': true}")
            .as(PredictResponse.class);
    assertThat(all.predictions()).startsWith(row.predictions().getFirst().values().getFirst());
    assertThat(all.features().getFirst().contributions())
        .startsWith(row.contributions().getFirst().getFirst().features().get("age"));
    assertThat(api.get(sample + "&rows=2&first=true").as(ScoredSample.class).predictions())
        .isEqualTo(all.predictions().subList(0, 2));
    assertThat(api.get(sample + "&label=age").problem(400, "invalid_column")).contains("inputs");
    assertThat(api.get(sample + "&output=1").problem(400, "invalid_request"))
        .contains("output is 1");
    assertThat(
            api.post(model + "/predict", "{'rows': [{'age': 'old', 'plan': 'pro'}]}")
                .json()
                .get("field")
                .asString())
        .isEqualTo("age");
  }

  @Test
  void aSampleOfVeryLongTextIsRefused() throws Exception {
    String model = "/models/" + api.upload("/models", modelFile()).as(StoredModel.class).id();
    String row = "1,%s,20\n".formatted("x".repeat(500));
    String sample = model + "/sample?dataset=" + upload("y,plan,age\n" + row.repeat(20_000));

    assertThat(api.get(sample + "&rows=20000").problem(400, "invalid_data"))
        .contains("ask for fewer");
    assertThat(api.get(sample + "&rows=100").as(ScoredSample.class).predictions()).hasSize(100);
  }

  @Test
  void aModelShowsItsFeaturesAndTrees() throws Exception {
    String model = "/models/" + api.upload("/models", modelFile()).as(StoredModel.class).id();

    ModelSignature signature = api.get(model + "/signature").as(ModelSignature.class);
    ModelTree tree = api.get(model + "/tree?index=1").as(ModelTree.class);

    assertThat(signature.features())
        .containsExactly(
            new ModelFeature("age", "numeric", "unknown", null, null, List.of()),
            new ModelFeature(
                "plan", "categorical", "category", null, null, List.of("basic", "pro")));
    assertThat(signature.trees()).isEqualTo(2);
    assertThat(tree.iteration()).isEqualTo(1);
    assertThat(tree.nodes())
        .startsWith(
            new TreeNode(
                0, 9.535341f, new TreeSplit("age", 31f, null, false, 1, 2, 11.322286f), List.of()),
            new TreeNode(1, 2.6984844f, null, List.of(-0.43226424f)),
            new TreeNode(
                2,
                6.836857f,
                new TreeSplit("plan", null, List.of("basic"), true, 3, 4, 4.0294194f),
                List.of()))
        .hasSize(5);
    assertThat(api.get(model + "/tree?index=2").problem(400, "invalid_parameter"))
        .contains("the model has 2");
  }
}
