package dev.boostyard.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.params.ParameterTable;
import dev.boostyard.testing.Fuzzer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class FuzzTest {
  private static final List<String> JSON =
      List.of(
          "[",
          "]",
          "{",
          "}",
          ",",
          "\"",
          "\\",
          "\"\"",
          "[]",
          "{}",
          "null",
          "true",
          "0",
          "9",
          "c",
          "\\u0000",
          "é",
          "[$",
          "#L",
          "[$U#",
          "N",
          "Z",
          "dart",
          "multi:softprob",
          "reg:quantileerror");

  @Test
  void models() throws Exception {
    List<byte[]> files = new ArrayList<>();
    Map<String, byte[]> xgboost = ModelCase.fixtures("3.2.0");
    for (String name :
        List.of("dart-softprob", "vector-softprob", "categorical", "quantiles", "unnamed")) {
      files.add(xgboost.get(name + "/model.json"));
      files.add(xgboost.get(name + "/model.ubj"));
    }
    Model ours = trainer(Map.of("monotone_constraints", "(1,0)", "eta", 0.5)).train(rows()).model();
    for (int copy = 0; copy < 2; copy++) {
      files.add(ours.toBytes(ModelFormat.JSON));
      files.add(ours.toBytes(ModelFormat.UBJSON));
    }

    new Fuzzer(files, JSON, InvalidInputException.class)
        .run(2_000, (file, _) -> use(Model.read(file)));
  }

  private static void use(Model model) {
    Table.Builder rows = Table.builder();
    if (model.featureNames().isEmpty()) {
      rows.sparse(2, new SparseRows(new int[] {0, 1, 2}, new int[] {0, 1}, new float[] {1, -1}));
    }
    for (int feature = 0; feature < model.featureNames().size(); feature++) {
      Field field = model.feature(feature);
      rows.column(
          field.name(),
          field.type() == ColumnType.NUMERIC
              ? new Column.Numbers(new float[] {-1, 2, Float.NaN})
              : Column.Categories.of("a", "5", null));
    }
    Table table = rows.build();
    Predictor predictor = model.predictor().threads(1).withoutBaseMargin();
    Model saved = Model.read(model.toBytes(ModelFormat.JSON));
    assertThat(ModelCase.flat(saved.predictor().threads(1).withoutBaseMargin().predict(table)))
        .containsExactly(ModelCase.flat(predictor.predict(table)));
    assertThat(saved.signature()).isEqualTo(model.signature());
    assertThat(model.importance(Importance.GAIN)).hasSizeLessThanOrEqualTo(model.featureCount());
    assertThat(predictor.leaves(table).indices(0)).hasSize(predictor.trees());
    assertThat(predictor.contributions(table).rows()).isEqualTo(table.rows());
    assertThat(saved.treeParameters().map(Parameters::given))
        .isEqualTo(model.treeParameters().map(Parameters::given));
  }

  @Test
  void checkpoints() throws Exception {
    Trainer trainer = trainer(Map.of());
    List<byte[]> documents = new ArrayList<>();
    trainer.checkpoints(Duration.ZERO, made -> documents.add(made.toBytes())).train(rows());
    byte[] first = documents.getFirst();

    new Fuzzer(
            List.of(Arrays.copyOf(first, first.length - Integer.BYTES)),
            JSON,
            InvalidInputException.class)
        .run(
            2_000,
            (document, _) -> {
              Checkpoint checkpoint = Checkpoint.fromBytes(withChecksum(document));
              if (checkpoint.firstRound() == 1) {
                assertThat(trainer.resume(List.of(checkpoint)).train(rows()).model().rounds())
                    .isEqualTo(2);
              }
            });
  }

  /** Or else the checksum would stop every input before the parser. */
  private static byte[] withChecksum(byte[] document) {
    var crc = new CRC32C();
    crc.update(document);
    return ByteBuffer.allocate(document.length + Integer.BYTES)
        .put(document)
        .putInt((int) crc.getValue())
        .array();
  }

  @Test
  void parameters() throws Exception {
    List<String> samples =
        List.of(
            "eta=0.1;max_depth=3;seed=7;subsample=0.5;max_bin=16;lambda=2;max_leaves=4",
            "monotone_constraints=(1,0);interaction_constraints=[[0,1],[1]];feature_weights=[1,2]",
            "monotone_constraints={\"x\": -1};interaction_constraints=[[\"x\"],[\"c\"]];device=cpu",
            "objective=reg:quantileerror;quantile_alpha=[0.1,0.9];base_score=0.5;max_cat_threshold=2",
            "objective=multi:softprob;num_class=3;eval_metric=mlogloss,auc;colsample_bynode=0.5",
            "objective=binary:logistic;eval_metric=error@0.7,ndcg@3-,pre@2,ams@0.15;scale_pos_weight=2",
            "objective=reg:tweedie;tweedie_variance_power=1.5;eval_metric=tweedie-nloglik@1.2");
    List<String> tokens =
        new ArrayList<>(
            List.of(
                "(", ")", "[", "]", "{", "'", "\"", ",", ":", "@", "-", " ", "9", "0.", "cuda:"));
    ParameterTable.all().forEach(parameter -> tokens.add(parameter.name()));

    new Fuzzer(
            samples.stream().map(text -> text.getBytes(UTF_8)).toList(),
            tokens,
            InvalidInputException.class)
        .run(
            1_500,
            (text, _) -> {
              Map<String, Object> values = new HashMap<>();
              for (String pair : new String(text, UTF_8).split(";", -1)) {
                String[] sides = pair.split("=", 2);
                values.put(sides[0], sides[sides.length - 1]);
              }
              Parameters parsed = Parameters.of(values);
              assertThat(Parameters.of(parsed.given()).given()).isEqualTo(parsed.given());
              // A forest takes as long as it is large, and there may be no GPU.
              if (!parsed.given().containsKey("num_parallel_tree") && parsed.gpu().isEmpty()) {
                assertThat(trainer(values).train(rows()).model().rounds()).isEqualTo(2);
              }
            });
  }

  private static Trainer trainer(Map<String, Object> parameters) {
    var spec = TrainingSpec.builder(ColumnRoles.withLabel("y"), Parameters.of(parameters));
    return new Trainer(spec.rounds(2).build()).threads(1);
  }

  private static Table rows() {
    return Table.builder()
        .numbers("x", Samples.floats(40, row -> row % 7 == 0 ? Double.NaN : row % 13))
        .categories(
            "c", IntStream.range(0, 40).mapToObj(row -> "c" + row % 6).toArray(String[]::new))
        .numbers("y", Samples.floats(40, row -> (row % 13 > 6) == (row % 6 < 4) ? 1 : 0))
        .build();
  }
}
