package dev.boostyard.engine;

import static dev.boostyard.engine.ModelCase.flat;
import static java.lang.Float.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

/** How a table's columns become a model's input. */
class PredictorTest {
  private static final FeatureSet FEATURES =
      new FeatureSet(
          3,
          List.of("age", "plan", "zip"),
          Map.of(
              1, Dictionary.sorted(List.of("free", "pro", "team")),
              2, Dictionary.sorted(List.of("7", "10", "16777217"))));

  private final Model model = model(FEATURES, List.of());
  private final Model unnamed = model(FeatureSet.unnamed(2), List.of());

  @Test
  void matchesColumnsByNameInAnyOrder() {
    Table shuffled =
        Table.builder()
            .categories("zip", "7", "10")
            .numbers("extra", Float.POSITIVE_INFINITY, 0)
            .categories("plan", "pro", "free")
            .numbers("age", 1, -1)
            .build();

    Prediction prediction = model.predict(shuffled);

    assertThat(flat(prediction)).isEqualTo(flat(model.predict(rows("pro", "free").build())));
    assertThat(prediction.warnings()).isEmpty();
  }

  @Test
  void saysWhichColumnsToReadAsWhichType() {
    Schema file =
        Schema.dense(List.of("zip", "id", "plan", "age").stream().map(Field::numeric).toList());

    assertThat(model.schemaToRead(file).fields())
        .containsExactly(Field.numeric("age"), Field.categorical("plan"), Field.categorical("zip"));
    assertThatThrownBy(() -> model.schemaToRead(Schema.dense(List.of(Field.numeric("Age")))))
        .hasMessage("feature column 'age' is not in the data; did you mean 'Age'?");
  }

  @Test
  void anUnseenCategoryIsMissingOrAnErrorOnRequest() {
    Table unseen = rows("pro", "gold").build();

    Prediction prediction = model.predict(unseen);

    assertThat(flat(prediction)).isEqualTo(flat(model.predict(rows("pro", null).build())));
    assertThat(prediction.unseenCategories()).containsExactly(entry("plan", 1L));
    assertThat(prediction.warnings()).singleElement().asString().contains("'plan'", "'gold'");
    assertThatThrownBy(() -> model.predictor().refuseUnseenCategories(true).predict(unseen))
        .hasMessageContaining("row 2: feature 'plan' is 'gold'");
  }

  @Test
  void integerCategoriesMayComeAsNumbersWhileThoseAreExact() {
    float[] expected = flat(model.predict(rows("pro", "free").build()));

    assertThat(flat(model.predict(withoutZip().numbers("zip", 7, 10).build()))).isEqualTo(expected);
    assertThat(flat(model.predict(withoutZip().categories("zip", "7.0", "10.00").build())))
        .isEqualTo(expected);
    assertThat(model.predict(withoutZip().numbers("zip", 7.5f, NaN).build()).unseenCategories())
        .containsExactly(entry("zip", 1L));
    assertThatThrownBy(() -> model.predict(withoutZip().numbers("zip", 7, 1 << 24).build()))
        .hasMessageContaining("feature 'zip' is categorical, but row 2 holds the number");
  }

  @Test
  void refusesTextAndInfinityInANumericFeature() {
    Table text = Table.builder().numbers("f0", 1, 2).categories("f1", null, "old").build();
    Table infinite = Table.builder().numbers("f0", 1, 2).numbers("f1", 0, -1 / 0f).build();
    var entries = new SparseRows(new int[] {0, 0, 1}, new int[] {1}, new float[] {1 / 0f});

    assertThatThrownBy(() -> unnamed.predict(text))
        .hasMessageContaining("feature 'f1' holds the text 'old' in row 2");
    for (Table table : List.of(infinite, Table.builder().sparse(2, entries).build())) {
      assertThatThrownBy(() -> unnamed.predict(table))
          .hasMessageContainingAll("row 2: feature 'f1' is ", "Infinity");
    }
  }

  @Test
  void featuresWithoutNamesAreNumberedColumnsOrExactlyAllColumns() {
    Prediction numbered =
        unnamed.predict(
            Table.builder().numbers("f1", 2).numbers("id", 9).numbers("f0", -1).build());
    Prediction inOrder = unnamed.predict(Table.builder().numbers("y", -1).numbers("x", 2).build());

    assertThat(inOrder.value(0)).isEqualTo(numbered.value(0));
    assertThat(numbered.warnings()).isEmpty();
    assertThat(inOrder.warnings()).singleElement().asString().contains("taken in their order");
    for (List<String> names : List.of(List.of("f0", "f1", "f2"), List.of("x", "y", "label"))) {
      Schema withLabel = Schema.dense(names.stream().map(Field::numeric).toList());
      assertThatThrownBy(() -> unnamed.schemaToRead(withLabel))
          .hasMessageContaining("2 features have no names, and the data has 3 columns");
    }
  }

  @Test
  void sparseDataCannotHoldNamedCategories() {
    var entries = new SparseRows(new int[] {0, 1}, new int[] {1}, new float[] {1});

    assertThatThrownBy(() -> model.predict(Table.builder().sparse(3, entries).build()))
        .hasMessageContaining("named categories");
  }

  @Test
  void baseMarginsReplaceTheInterceptUnlessWaived() {
    Model offset = model(FEATURES, List.of("exposure"));
    Table without = rows("pro", "free").build();
    Table with = rows("pro", "free").numbers("exposure", 3, -3).build();

    assertThat(flat(offset.firstRounds(0).predictor().margins(with))).containsExactly(3, -3);
    assertThat(offset.firstRounds(0).predictor().contributions(with).bias(1, 0)).isEqualTo(-3);
    assertThat(flat(model.predictor().baseMargin("exposure").predict(with)))
        .isEqualTo(flat(offset.predict(with)));
    assertThat(flat(offset.predictor().withoutBaseMargin().predict(without)))
        .isEqualTo(flat(model.predict(without)));
    assertThat(offset.schemaToRead(with.schema()).names()).endsWith("exposure");
    assertThatThrownBy(() -> offset.predict(without))
        .hasMessageContaining("base margin column 'exposure' is not in the data");
    assertThatThrownBy(
            () -> offset.predict(rows("pro", "free").numbers("exposure", 0, NaN).build()))
        .hasMessageContaining("row 2: base margin 'exposure' is missing");
  }

  @Test
  void classifiersNameTheLikeliestClass() {
    Table table = rows("pro", "free").numbers("up", 2, -2).numbers("down", -2, 2).build();
    var softmax = RandomModels.header(FEATURES, ObjectiveKind.SOFTMAX, 0, 0, 0);
    var regression = RandomModels.header(FEATURES, ObjectiveKind.LOGISTIC_REGRESSION, 0.5f);

    assertThat(model.firstRounds(0).predictor().baseMargin("up").predict(table).labels())
        .containsExactly("yes", "no");
    Prediction classes =
        treeless(softmax).predictor().baseMargin("down", "age", "up").predict(table);
    assertThat(classes.labels()).containsExactly("2", "0");
    assertThat(flat(classes)).containsExactly(2, 0);
    assertThat(treeless(regression).predict(table).labels()).isEmpty();
  }

  @Test
  void earlierRoundsAreAModelOfTheirOwn() {
    var header = model.ensemble().header().withAttributes(Map.of("best_iteration", "4"));
    Model stopped = new Model(new Ensemble(header, model.ensemble().rounds()));

    assertThat(stopped.firstRounds(5).trees()).isEqualTo(5);
    assertThat(stopped.firstRounds(5).bestIteration()).hasValue(4);
    assertThat(stopped.firstRounds(4).bestIteration()).isEmpty();
    assertThatThrownBy(() -> stopped.firstRounds(21)).hasMessageContaining("the model's 20");
  }

  @Test
  void anEmptyTableHasNoPredictions() {
    Table empty = new Table(rows("pro", "free").build().schema(), List.of());

    assertThat(model.predict(empty).rows()).isZero();
  }

  @Test
  void refusesContributionsThatNoHeapHolds() {
    Model wide = model(FeatureSet.unnamed(Integer.MAX_VALUE), List.of());
    Table table =
        Table.builder().sparse(1, new SparseRows(new int[1001], new int[0], new float[0])).build();

    assertThat(wide.predict(table).rows()).isEqualTo(1000);
    assertThatThrownBy(() -> wide.predictor().contributions(table))
        .hasMessageContaining("give fewer rows at a time");
  }

  @Test
  void anInterruptCancels() {
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> model.predict(rows("pro", "free").build()))
          .isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private static Table.Builder rows(String... plans) {
    return Table.builder()
        .numbers("age", 1, -1)
        .categories("plan", plans)
        .categories("zip", "7", "10");
  }

  private static Table.Builder withoutZip() {
    return Table.builder().numbers("age", 1, -1).categories("plan", "pro", "free");
  }

  private static Model treeless(ModelHeader header) {
    return new Model(new Ensemble(header, List.of()));
  }

  private static Model model(FeatureSet features, List<String> baseMarginColumns) {
    var header =
        new ModelHeader(
            features,
            ObjectiveKind.LOGISTIC,
            Map.of(),
            new float[] {0.4f},
            true,
            1,
            List.of("no", "yes"),
            baseMarginColumns,
            null,
            null,
            Map.of());
    return new RandomModels(1, features).model(header, 20, 20, false);
  }
}
