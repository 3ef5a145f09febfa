package dev.boostyard.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Table;
import dev.boostyard.testing.Referee;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Rows and their expected results, in the form that {@code model_cases.py} describes. */
record ModelCase(Table rows, Map<String, float[]> expected) {
  static ModelCase read(Path folder) throws IOException {
    Table.Builder rows = Table.builder();
    Map<String, float[]> expected = new HashMap<>();
    for (String line : Files.readAllLines(folder.resolve("case.txt"))) {
      String[] words =
          Arrays.stream(line.split(" "))
              .map(word -> word.equals("?") ? null : URLDecoder.decode(word, UTF_8))
              .toArray(String[]::new);
      switch (words[0]) {
        case "numbers", "codes" -> rows.numbers(words[1], floats(words, 2));
        case "text", "int64", "int32", "uint8" ->
            rows.categories(words[1], Arrays.copyOfRange(words, 2, words.length));
        default -> expected.put(words[0], floats(words, 1));
      }
    }
    return new ModelCase(rows.build(), expected);
  }

  /** The committed cases of an older XGBoost, as each file's content by its path. */
  static Map<String, byte[]> fixtures(String version) throws IOException {
    Map<String, byte[]> files = new HashMap<>();
    String name = "/models/xgboost-" + version + ".zip.gz";
    try (var zip =
        new ZipInputStream(new GZIPInputStream(ModelCase.class.getResourceAsStream(name)))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        files.put(entry.getName(), zip.readAllBytes());
      }
    }
    return files;
  }

  static void export(Model model, Path folder) throws IOException {
    Files.createDirectories(folder);
    model.write(folder.resolve("ours.json"));
    model.write(folder.resolve("ours.ubj"));
  }

  /** Exports a model, and expects of XGBoost what the model predicts here. */
  static void export(Model model, Table rows, Path folder) throws IOException {
    export(model, folder);
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < rows.schema().fields().size(); i++) {
      String name = encode(rows.schema().names().get(i));
      lines.add(
          switch (rows.chunks().getFirst().columns().get(i)) {
            case Column.Numbers(float[] values) -> line("numbers " + name, values);
            case Column.Categories(int[] codes, List<String> names) -> {
              boolean integers = names.stream().allMatch(text -> text.matches("-?[0-9]+"));
              var line = new StringJoiner(" ").add(integers ? "int64" : "text").add(name);
              Arrays.stream(codes).forEach(c -> line.add(c < 0 ? "?" : encode(names.get(c))));
              yield line.toString();
            }
          });
    }
    lines.add(line("predictions", flat(model.predict(rows))));
    Files.write(folder.resolve("case.txt"), lines);
  }

  /** Has stock XGBoost check every export below {@code root}, and says how many there were. */
  static int checkExports(Path root) throws IOException, InterruptedException {
    return Integer.parseInt(
        Referee.run("engine/core/src/test/python/model_check.py", root).strip());
  }

  static float[] flat(Prediction prediction) {
    return flat(prediction.rows(), prediction::values);
  }

  static float[] flat(int count, IntFunction<float[]> pieces) {
    List<float[]> all = IntStream.range(0, count).mapToObj(pieces).toList();
    float[] joined = new float[all.stream().mapToInt(piece -> piece.length).sum()];
    for (int i = 0, end = 0; i < count; end += all.get(i++).length) {
      System.arraycopy(all.get(i), 0, joined, end, all.get(i).length);
    }
    return joined;
  }

  private static String line(String start, float[] values) {
    var line = new StringJoiner(" ").add(start);
    for (float value : values) {
      line.add(Float.isNaN(value) ? "?" : Float.toString(value));
    }
    return line.toString();
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private static float[] floats(String[] words, int from) {
    float[] values = new float[words.length - from];
    for (int i = 0; i < values.length; i++) {
      values[i] = words[from + i] == null ? Float.NaN : Float.parseFloat(words[from + i]);
    }
    return values;
  }
}
