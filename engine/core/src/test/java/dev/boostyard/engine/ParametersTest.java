package dev.boostyard.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.data.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersTest {
  private static final ColumnRoles ROLES = ColumnRoles.withLabel("y");
  private static final Table TABLE =
      Table.builder().numbers("age", 1, 2).numbers("income", 3, 4).numbers("y", 0, 1).build();

  @Test
  void aScikitLearnParameterSetCanBePasted() {
    Map<String, Object> pasted =
        new HashMap<>(
            Map.of(
                "n_estimators",
                7,
                "learning_rate",
                0.1,
                "reg_lambda",
                "2",
                "random_state",
                5,
                "n_jobs",
                -1,
                "tree_method",
                "hist",
                "verbosity",
                0,
                "enable_categorical",
                true,
                "missing",
                Double.NaN));
    pasted.put("max_depth", null);
    pasted.put("callbacks", null);

    Parameters parameters = Parameters.of(pasted);

    assertThat(TrainingSpec.builder(ROLES, parameters).build().rounds()).isEqualTo(7);
    assertThat(parameters.withDefaults())
        .containsAllEntriesOf(Map.of("eta", 0.1, "lambda", 2.0, "seed", 5L, "max_depth", 6));
  }

  @Test
  void numClassAloneChoosesSoftmaxAsInXgboost() {
    var spec = TrainingSpec.builder(ROLES, Parameters.of(Map.of("num_class", 3))).build();

    assertThat(spec.parametersFor(TABLE.schema()).withDefaults())
        .containsEntry("objective", "multi:softmax");
  }

  @Test
  void nothingUnrelatedIsSuggested() {
    assertThatThrownBy(() -> Parameters.of(Map.of("qqqq", 1)))
        .hasMessage("'qqqq' is not a parameter");
  }

  @Test
  void aliasesMayRepeatButNotDisagree() {
    assertThat(Parameters.of(Map.of("eta", 0.1, "learning_rate", "0.10")).withDefaults())
        .containsEntry("eta", 0.1);
    assertThatThrownBy(() -> Parameters.of(Map.of("eta", 0.1, "learning_rate", 0.2)))
        .hasMessage("eta is 0.1 but learning_rate is 0.2; they are one parameter, so keep one");
    assertThatThrownBy(
            () ->
                TrainingSpec.builder(ROLES, Parameters.of(Map.of("n_estimators", 5)))
                    .rounds(6)
                    .build())
        .hasMessageContaining("is 6, but the parameters say 5");
  }

  @Test
  void theFilledInParametersCanBeGivenAgain() {
    for (int seed = 0; seed < 42; seed++) {
      Map<String, Object> filled = Parameters.of(new Scenario(seed).parameters).withDefaults();

      assertThat(Parameters.of(filled).withDefaults()).isEqualTo(filled);
    }
  }

  @ParameterizedTest(name = "{0}={1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          max_dept                | 3                 | 'max_depth'
          objective               | binary:logistics  | 'binary:logistic'
          eval_metric             | rmes              | 'rmse'
          subsample               | 1.5               | subsample is '1.5'; choose a number above 0 and up to 1
          max_depth               | 2.5               | choose an integer of at least 0
          eta                     | NaN               | choose a number of at least 0
          max_bin                 | 70000             | from 2 to 65535
          booster                 | gblinear          | booster is 'gblinear', but that booster is not supported
          tree_method             | gpu_hist          | device=cuda
          gpu_id                  | 0                 | device=cuda:N
          rate_drop               | 1.5               | choose a number from 0 to 1
          multi_strategy          | multi_output      | 'multi_output_tree'
          process_type            | update            | needs a model to continue from
          updater                 | refresh           | set process_type to update
          updater                 | coord_descent     | choose refresh, prune or both
          objective               | rank:ndcg         | needs a qid column
          objective               | survival:aft      | needs label_lower_bound and label_upper_bound
          objective               | reg:quantileerror | quantile_alpha is required
          eval_metric             | mlogloss          | cannot score the predictions of reg:squarederror
          early_stopping_rounds   | 3                 | needs an evaluation set
          monotone_constraints    | (1,0,-1)          | 2 features
          monotone_constraints    | {"agee":1}        | 'age'
          interaction_constraints | [[0,5]]           | 5
          """)
  void aBadValueIsRefusedBeforeAnyRowIsRead(String name, String value, String message) {
    assertThatThrownBy(
            () ->
                TrainingSpec.builder(ROLES, Parameters.of(Map.of(name, value)))
                    .build()
                    .schemaToRead(TABLE.schema()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void constraintsMayNameFeatures() {
    var scenario =
        RefereeCase.refereed(
            RefereeCase.Label.REAL, "monotone_constraints=(0,-1) interaction_constraints=[[0,2]]");
    Parameters named =
        Parameters.of(
            Map.of(
                "monotone_constraints",
                Map.of("x1", -1),
                "interaction_constraints",
                List.of(List.of("x0", "x2")),
                "max_depth",
                4));

    TrainingResult result =
        new Trainer(TrainingSpec.builder(ColumnRoles.withLabel("y0"), named).rounds(5).build())
            .train(scenario.training());

    assertThat(SameModelTest.json(result)).isEqualTo(SameModelTest.json(scenario.train()));
  }
}
