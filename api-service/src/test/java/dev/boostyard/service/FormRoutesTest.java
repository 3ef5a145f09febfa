package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ModelFeature;
import dev.boostyard.api.ModelSignature;
import dev.boostyard.api.ModelTree;
import dev.boostyard.api.ParameterCheck;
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
