package dev.boostyard.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.e2e.harness.Command;
import dev.boostyard.engine.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's fragments of Java, in a program that gives them their variables. */
class JavaExamplesTest {
  private static final String PROGRAM =
      """
      import dev.boostyard.engine.*;
      import dev.boostyard.engine.data.*;
      import dev.boostyard.tabular.*;
      import dev.boostyard.tabular.BatchPrediction.Extra;

      void main() throws Exception {
        var roles = ColumnRoles.builder().label("churned").features(List.of("age", "plan")).build();
        var spec = TrainingSpec.builder(roles, Parameters.of(Map.of())).build();
        Table customers = DataReader.of(Path.of("examples/churn.csv")).read();
        Model model = new Trainer(spec).train(customers).model();
        model.write(Path.of("model.json"));
        predict();
        try (var out = Files.newBufferedWriter(Path.of("predictions.csv"))) {
          read(Collective.alone(), spec, model, out);
        }
      }

      void predict() throws Exception {
      %s}

      void read(Collective collective, TrainingSpec spec, Model model, Writer out)
          throws Exception {
      %s}
      """
          .formatted(
              Example.PREDICTING_IN_JAVA.block().code(), Example.READING_IN_JAVA.block().code());

  @Test
  void readingAndPredicting(@TempDir Path folder) throws IOException {
    Reader.checkOut(folder);
    Files.writeString(folder.resolve("Examples.java"), PROGRAM);

    Command.of(folder, Path.of(System.getProperty("java.home"), "bin", "java"), "--class-path")
        .with(Command.BOOSTYARD.resolveSibling("../lib/*"), "Examples.java")
        .run()
        .succeeded();

    assertThat(Model.read(folder.resolve("model.ubj")).classLabels()).containsExactly("no", "yes");
    assertThat(folder.resolve("predictions.csv"))
        .content()
        .hasLineCount(3001)
        .startsWith("customer_id,prediction,");
  }
}
