package dev.boostyard.tabular;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.data.Table;
import dev.boostyard.testing.Fuzzer;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FuzzTest {
  private static final List<String> TOKENS =
      List.of(
          ",",
          ";",
          "\t",
          "|",
          " ",
          "\"",
          "\n",
          "\r",
          "\r\n",
          "\0",
          "\uFEFF",
          "é",
          "\u0301",
          "0",
          "9",
          ".",
          "-",
          "(",
          "$",
          "%",
          "e",
          ":",
          "#",
          "NA",
          "true",
          "inf",
          "Total",
          "qid:",
          "1,234",
          "1.234",
          "01/02/2024",
          "31 Feb 2024",
          "9999-12-31T24:00:60+99:00",
          "18:00",
          "P1D",
          "2 days",
          "==> a <==",
          "Unnamed: 0");

  @Test
  void csv() throws Exception {
    fuzz(
        "y,x,c,day\n1,2.5,a,2024-01-31\n0,,\"b,\"\"c\n\",2024-02-01T18:00:00Z\n1,-1e3,a,NA\n",
        "Sales\n\ny;x;d;t\r\n1;1.234,5;31.01.2024;18:00\r\n2;(3,5);1.2.2024;2 days 06:00:00\r\n",
        "\ty\tf\tn\n0\t1\ttrue\t1 234\n1\t0\tFALSE\t12'345\n\ty\tf\tn\n2\t1\ttrue\t7-\n",
        "1,2.5,30\n4,5.5,6\n7,8,\n");
  }

  @Test
  void libsvm() throws Exception {
    fuzz("1 3:0.5 10:1\n0 1:2 # note\n\n1\n", "2:0.5 qid:7 0:1e3 4:-2\n0:0.5 qid:7 9:0 2:1\n");
  }

  private static void fuzz(String... samples) throws Exception {
    List<byte[]> files = Stream.of(samples).map(text -> text.getBytes(UTF_8)).toList();
    List<Model> models = new ArrayList<>();
    for (byte[] file : files) {
      models.add(Fixtures.train(reader(file), reader(file).scan().schema().names().getFirst()));
    }
    new Fuzzer(files, TOKENS, InvalidInputException.class)
        .run(
            500,
            (file, sample) -> {
              DataIndex index = DataIndex.fromBytes(reader(file).scan().toBytes()).orElseThrow();
              assertThat(reader(file).preview(index, 5)).hasSize((int) Math.min(5, index.rows()));
              List<Table> shares = Fixtures.shares(reader(file), index, index.schema(), 2);
              assertThat(Fixtures.cells(shares))
                  .isEqualTo(Fixtures.cells(List.of(reader(file).read())));

              var batch =
                  new BatchPrediction(
                      models.get(sample), each -> each.threads(1), Set.of(), List.of());
              var out = new StringWriter();
              DataIndex fitted = batch.scan(reader(file));
              batch.write(reader(file), fitted, out);
              assertThat(out.toString().lines().count()).isEqualTo(fitted.rows() + 1);
            });
  }

  private static DataReader reader(byte[] file) {
    return DataReader.of(ByteSource.of("data", file)).threads(1);
  }
}
