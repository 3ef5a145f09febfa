package dev.boostyard.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.format.ModelReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MalformedModelTest {
  private static final String SOUND =
      """
      {"learner":{"feature_names":["a","b"],"objective":{"name":"count:poisson"},
      "learner_model_param":{"base_score":"5E-1","num_class":"0","num_feature":"2"},
      "gradient_booster":{"name":"gbtree","model":{"gbtree_model_param":{"num_trees":"1"},
      "iteration_indptr":[0,1],"tree_info":[0],"trees":[{"id":0,"tree_param":{"num_nodes":"5"},
      "left_children":[1,3,-1,-1,-1],"right_children":[2,4,-1,-1,-1],"split_indices":[0,1,0,0,0],
      "split_conditions":[0.5,1.5,0.1,0.2,0.3],"default_left":[true,false,false,false,false],
      "base_weights":[0,0,0,0,0],"sum_hessian":[4,2,2,1,1],"loss_changes":[2,1,0,0,0]}]}}}}
      """;

  private static final List<String> REPLACEMENTS =
      List.of(
          "-1", "0", "1", "2", "7", "16777215", "2147483647", "4294967296", "1e40", "NaN", "[]");

  @Test
  void theModelThatOtherTestsDamageIsSound() {
    Table row = Table.builder().numbers("a", Float.NaN).numbers("b", 2).build();

    assertThat(Model.read(bytes(SOUND)).predictor().leaves(row).indices(0)).containsExactly(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [1,3,-1         | [1,0,-1           | trees[0].left_children leads to node 0 a second time
          [1,3,-1         | [1,1,-1           | no cycle
          [2,4,-1         | [2,3,-1           | right_children leads to node 3 a second time
          [2,4,-1         | [2,-1,-1          | gives node 1 only one child
          [2,4,-1         | [2,5,-1           | right_children[1] is 5, outside -1 to 4
          [0,1,0,0,0]     | [0,2,0,0,0]       | split_indices[1] is 2, but there are 2 features
          [0.5,1.5        | [NaN,1.5          | split_conditions[0] is NaN
          0.2,0.3]        | 0.2,Infinity]     | leaf 4 has the value Infinity
          0.2,0.3]        | 0.2]              | split_conditions has 4 entries instead of 5
          "num_nodes":"5" | "num_nodes":"2000000000" | has 5 entries instead of 2000000000
          "num_trees":"1" | "num_trees":"2000000000" | trees has 1 entries instead of 2000000000
          "num_class":"0" | "num_class":"2000000000" | num_class is '2000000000', not a whole number
          "tree_info":[0] | "tree_info":[1]   | tree_info[0] is 1
          [0,1],          | [1,0],            | iteration_indptr does not ascend
          "id":0          | "id":1            | trees[0].id is '1'
          "5E-1"          | "half"            | base_score is 'half', not a number
          "5E-1"          | "-1"              | base_score is '-1', which count:poisson cannot have
          "5E-1"          | "[1,2]"           | base_score has 2 entries instead of 1
          count:poisson   | count:fish        | unknown objective 'count:fish'
          count:poisson   | multi:softmax     | num_class is 0
          ["a","b"]       | ["a","a"]         | feature_names holds 'a' twice
          ["a","b"]       | ["a"]             | feature_names has 1 entries instead of 2
          "sum_hessian"   | "cover"           | trees[0].sum_hessian is missing
          "learner":      | "teacher":        | not an XGBoost model
          ]}}}}           | ]}}}}{}           | followed by more text
          ]}}}}           | ]}                | truncated
          """)
  void namesTheFault(String sound, String damaged, String cause) {
    assertThat(SOUND).contains(sound);
    assertRefused(() -> Model.read(bytes(SOUND.replace(sound, damaged))), cause);
  }

  @Test
  void refusesCategoryNamesThatXgboostCutInsideALetter() {
    String cats =
        """
        "cats":{"enc":[{"offsets":[],"values":[]},{"offsets":[0,1,2],"values":[122,-61]}]},
        "tree_info\"\
        """;

    assertRefused(() -> Model.read(bytes(SOUND.replace("\"tree_info\"", cats))), "is not UTF-8");
  }

  @Test
  void refusesWhatIsNoModelAtAll(@TempDir Path folder) throws IOException {
    String key = "{L\0\0\0\0\0\0\0\1k";
    assertRefused(() -> Model.read(new byte[0]), "empty");
    assertRefused(() -> Model.read(bytes("a,b\n1,2\n")), "not valid JSON");
    assertRefused(() -> Model.read(bytes("\u0080\u0004")), "pickle");
    assertRefused(() -> Model.read(bytes("[".repeat(1_000_000))), "nesting depth");
    assertRefused(() -> Model.read(bytes(key.repeat(100_000))), "nesting depth");
    assertRefused(() -> Model.read(bytes(key + "[$d#L\0\0\0\0\177\0\0\0")), "0 bytes remain");
    assertRefused(() -> Model.read(bytes(key + "[$Z#L\0\0\0\0\177\0\0\0")), "a type of number");
    Path huge = folder.resolve("huge.json");
    try (var file = new RandomAccessFile(huge.toFile(), "rw")) {
      file.setLength(3L << 30);
    }
    assertRefused(() -> Model.read(huge), "the limit is 1 GiB");
  }

  @Test
  void stopsBeforeAFileFillsTheHeap() {
    long memory = 1 << 20;
    assertThat(ModelReader.read(bytes(SOUND), memory).members()).hasSize(1);
    for (String file :
        List.of(
            "[" + "0,".repeat(100_000),
            "[" + "{},".repeat(100_000),
            "{" + "\"k\":0,".repeat(100_000),
            "{" + "i\1kT".repeat(100_000),
            "{i\1k[" + "T".repeat(100_000))) {
      assertRefused(() -> ModelReader.read(bytes(file), memory), "more than 1 MiB of memory");
    }
  }

  /** A damaged file is refused, or is a model that works and can be written and read again. */
  @ParameterizedTest
  @ValueSource(strings = {"dart-softprob", "vector-softprob", "pruned", "quantiles"})
  void survivesRandomDamage(String name) throws IOException {
    var random = new Random(name.hashCode());
    int accepted = 0;
    Map<String, byte[]> fixtures = ModelCase.fixtures("3.2.0");
    for (String file : List.of("model.json", "model.ubj")) {
      byte[] sound = fixtures.get(name + "/" + file);
      String text = new String(sound, ISO_8859_1);
      List<MatchResult> numbers = Pattern.compile("[-0-9.E]+").matcher(text).results().toList();
      for (int trial = 0; trial < 500; trial++) {
        byte[] damaged = sound.clone();
        if (trial % 10 == 0) {
          int length = random.nextInt(sound.length);
          assertRefused(() -> Model.read(Arrays.copyOf(sound, length)), "model");
        } else if (trial % 2 == 0 || file.endsWith("ubj")) {
          damaged[random.nextInt(sound.length)] = (byte) random.nextInt(-1, 130);
        } else {
          MatchResult number = numbers.get(random.nextInt(numbers.size()));
          String other = REPLACEMENTS.get(random.nextInt(REPLACEMENTS.size()));
          damaged = bytes(text.substring(0, number.start()) + other + text.substring(number.end()));
        }
        accepted += !Arrays.equals(damaged, sound) && isUsable(damaged) ? 1 : 0;
      }
    }
    assertThat(accepted).isBetween(100, 800);
  }

  private static boolean isUsable(byte[] file) {
    Model model;
    try {
      model = Model.read(file);
    } catch (InvalidInputException e) {
      assertThat(e.kind()).isEqualTo(InvalidInputException.Kind.MODEL);
      return false;
    }
    Table.Builder rows = Table.builder();
    for (int feature = 0; feature < model.featureCount(); feature++) {
      Field field = model.feature(feature);
      rows.column(
          field.name(),
          field.type() == ColumnType.NUMERIC
              ? new Column.Numbers(new float[] {-2, -1, 0, 1, 2, 3, 1e9f, Float.NaN})
              : Column.Categories.of("a", "z", "5", "70", "red", "e", "100", null));
    }
    Table table = rows.build();
    try {
      assertThat(model.predictor().contributions(table).rows()).isEqualTo(8);
    } catch (InvalidInputException e) {
      assertThat(e).hasMessageContaining("need hessian sums");
    }
    assertThat(ModelCase.flat(Model.read(model.toBytes(ModelFormat.UBJSON)).predict(table)))
        .containsExactly(ModelCase.flat(model.predict(table)));
    return true;
  }

  private static void assertRefused(ThrowingCallable reading, String cause) {
    assertThatExceptionOfType(InvalidInputException.class)
        .isThrownBy(reading)
        .withMessageContaining(cause)
        .matches(e -> e.kind() == InvalidInputException.Kind.MODEL);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }
}
