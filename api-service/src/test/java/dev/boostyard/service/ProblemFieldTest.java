package dev.boostyard.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProblemFieldTest extends ServiceTestBase {
  ProblemFieldTest() {
    super(TestService.Database.H2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          churned | 'num_nodes': 0                          | num_nodes
          churned | 'num_nodes': 'two'                      | num_nodes
          churned | 'name': 'a b'                           | name
          churned | 'resources_per_node': {'memory': '1Ki'} | memory
          churned | 'params': {'learning_rate': -1}         | learning_rate
          churned | 'num_boost_round': -1                   | num_boost_round
          churned | 'early_stopping_rounds': 3              | early_stopping_rounds
          eta     | 'priority': 0                           | label
          """)
  void aRefusalNamesTheFieldAtFault(String label, String setting, String field) throws Exception {
    String spec =
        "{'data': {'train': '%s', 'label': '%s'}, %s}".formatted(upload(CSV), label, setting);

    assertThat(fieldOf(api.post("/jobs", spec))).isEqualTo(field);
  }

  @Test
  void soDoesThatOfAReadOption() throws Exception {
    assertThat(fieldOf(api.upload("/datasets?decimal=dot", CSV.getBytes(UTF_8))))
        .isEqualTo("decimal");
  }

  private static String fieldOf(Api.Answer refusal) {
    return ApiJson.mapper().readValue(refusal.expect(400).text(), Problem.class).field();
  }
}
