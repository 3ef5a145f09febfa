package dev.boostyard.service.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.boostyard.api.ApiJson;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.data.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Requests for predictions that take the usual paths through the code. */
final class SampleRequests {
  static final String NAME = "sample";

  private static final int COUNT = 50;

  private SampleRequests() {}

  /** Eight rounds on examples/churn.csv, which has numbers, categories and missing cells. */
  static Model model() throws IOException {
    return Model.read(
        Resources.toByteArray(Resources.getResource(SampleRequests.class, "/warm-up-model.json")));
  }

  /** Whole HTTP requests. Most have one row, and some use the Open Inference Protocol. */
  static List<byte[]> of(Model model, String token) {
    var random = new SplittableRandom(1);
    List<byte[]> requests = new ArrayList<>();
    for (int i = 0; i < COUNT; i++) {
      List<Map<String, @Nullable Object>> rows =
          Stream.generate(() -> row(model, random)).limit(i % 7 == 0 ? 3 : 1).toList();
      String reference = i % 2 == 0 ? NAME + "@champion" : new UUID(0, 0).toString();
      requests.add(
          i % 5 == 0
              ? http("/v2/models/" + NAME + "/infer", token, Map.of("inputs", tensors(model, rows)))
              : http("/api/v1/models/" + reference + "/predict", token, Map.of("rows", rows)));
    }
    return requests;
  }

  private static Map<String, @Nullable Object> row(Model model, SplittableRandom random) {
    Map<String, @Nullable Object> cells = new LinkedHashMap<>();
    for (int feature = 0; feature < model.featureCount(); feature++) {
      List<String> categories = model.categories(feature);
      Object number =
          random.nextBoolean()
              ? (Object) random.nextInt(80)
              : (Object) (random.nextInt(-9_999, 99_999) / 1e3);
      Object value =
          categories.isEmpty() ? number : categories.get(random.nextInt(categories.size()));
      cells.put(model.feature(feature).name(), random.nextInt(20) == 0 ? null : value);
    }
    return cells;
  }

  private static List<Map<String, Object>> tensors(
      Model model, List<Map<String, @Nullable Object>> rows) {
    return IntStream.range(0, model.featureCount())
        .mapToObj(model::feature)
        .map(
            field ->
                Map.<String, Object>of(
                    "name", field.name(),
                    "datatype", field.type() == ColumnType.NUMERIC ? "FP64" : "BYTES",
                    "shape", List.of(rows.size()),
                    "data",
                        rows.stream().<@Nullable Object>map(row -> row.get(field.name())).toList()))
        .toList();
  }

  private static byte[] http(String path, String token, Object json) {
    String body = ApiJson.mapper().writeValueAsString(json);
    return """
    POST %s HTTP/1.1\r
    Host: localhost\r
    Authorization: Bearer %s\r
    Content-Type: application/json\r
    Content-Length: %d\r
    \r
    %s\
    """
        .formatted(path, token, body.getBytes(UTF_8).length, body)
        .getBytes(UTF_8);
  }
}
