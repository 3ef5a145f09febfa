package dev.boostyard.engine.internal.format;

import static dev.boostyard.engine.internal.format.Section.ANY;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.Dictionary.Kind;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Features in a model file: their names, their types, and the {@code cats} re-coder. */
final class FeatureFormat {
  private static final String CATEGORICAL = "c";
  private static final Dictionary NO_NAMES = new Dictionary(Kind.TEXT, List.of());
  private static final Dictionary BARE_CODES = new Dictionary(Kind.BARE_CODES, List.of());

  /** XGBoost's numbers for the integer types, from int8 to uint64. */
  private static final int FIRST_INTEGER_TYPE = 9;

  private static final int LAST_INTEGER_TYPE = 16;

  /** As many as sparse data may have. A file states the number in a few bytes. */
  private static final int MOST_FEATURES = 1 << 26;

  private FeatureFormat() {}

  static FeatureSet read(Section learner, Section model) {
    int count = learner.section("learner_model_param").integer("num_feature", 1, MOST_FEATURES);
    List<String> names = distinct(learner, "feature_names", learner.texts("feature_names"));
    List<String> types = learner.texts("feature_types");
    List<Section> encodings = model.has("cats") ? model.section("cats").sections("enc") : List.of();
    learner.requireLength("feature_names", names.size(), names.isEmpty() ? ANY : count);
    learner.requireLength("feature_types", types.size(), types.isEmpty() ? ANY : count);
    model.requireLength("cats.enc", encodings.size(), encodings.isEmpty() ? ANY : count);

    Map<Integer, Dictionary> dictionaries = new HashMap<>();
    for (int feature = 0; feature < Math.max(types.size(), encodings.size()); feature++) {
      Dictionary dictionary = encodings.isEmpty() ? BARE_CODES : dictionary(encodings.get(feature));
      if (dictionary.size() > 0 || (!types.isEmpty() && types.get(feature).equals(CATEGORICAL))) {
        dictionaries.put(feature, dictionary);
      }
    }
    return new FeatureSet(count, names, dictionaries);
  }

  private static Dictionary dictionary(Section encoding) {
    if (encoding.has("type")) {
      List<String> names =
          Arrays.stream(encoding.longs("values", ANY)).mapToObj(Long::toString).toList();
      int type = encoding.integer("type", FIRST_INTEGER_TYPE, LAST_INTEGER_TYPE);
      return new Dictionary(Kind.INTEGERS, distinct(encoding, "values", names), type);
    }
    if (encoding.longs("offsets", ANY).length == 0) {
      return NO_NAMES;
    }
    int[] values = encoding.ints("values", ANY, Byte.MIN_VALUE, 255);
    byte[] text = new byte[values.length];
    for (int i = 0; i < text.length; i++) {
      text[i] = (byte) values[i];
    }
    int[] offsets = encoding.boundaries("offsets", text.length);
    List<String> names = new ArrayList<>();
    try {
      for (int i = 1; i < offsets.length; i++) {
        ByteBuffer name = ByteBuffer.wrap(text, offsets[i - 1], offsets[i] - offsets[i - 1]);
        names.add(UTF_8.newDecoder().decode(name).toString());
      }
    } catch (CharacterCodingException _) {
      throw encoding.error(
          "values",
          "holds a category that is not UTF-8; XGBoost 3.1 to 3.3 cut names that are not ASCII"
              + " in the wrong places, so train the model again with a later version");
    }
    return new Dictionary(Kind.TEXT, distinct(encoding, "values", names));
  }

  private static List<String> distinct(Section section, String key, List<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw section.error(key, "holds " + Section.quote(name) + " twice");
      }
    }
    return names;
  }

  /** None for plain numbered features, of which there may be millions. */
  static List<String> types(FeatureSet features) {
    if (features.names().isEmpty() && features.dictionaries().isEmpty()) {
      return List.of();
    }
    return IntStream.range(0, features.count())
        .mapToObj(feature -> features.isCategorical(feature) ? CATEGORICAL : "float")
        .toList();
  }

  static Map<String, Object> cats(FeatureSet features) {
    boolean named =
        features.dictionaries().values().stream().anyMatch(d -> d.kind() != Kind.BARE_CODES);
    List<Object> encodings = new ArrayList<>();
    int[] segments = new int[named ? features.count() + 1 : 0];
    IntStream.Builder sortedCodes = IntStream.builder();
    for (int feature = 0; feature + 1 < segments.length; feature++) {
      Dictionary dictionary = features.dictionaries().getOrDefault(feature, NO_NAMES);
      segments[feature + 1] = segments[feature] + dictionary.size();
      Comparator<Integer> byName;
      if (dictionary.kind() == Kind.INTEGERS) {
        List<Long> names = dictionary.names().stream().map(Long::valueOf).toList();
        encodings.add(Map.of("type", dictionary.integerType(), "values", names));
        byName = Comparator.comparing(names::get);
      } else {
        List<byte[]> names = dictionary.names().stream().map(name -> name.getBytes(UTF_8)).toList();
        encodings.add(textEncoding(names));
        byName = Comparator.comparing(names::get, Arrays::compare); // Signed, as XGBoost searches.
      }
      IntStream.range(0, dictionary.size()).boxed().sorted(byName).forEach(sortedCodes::add);
    }
    return Map.of(
        "enc",
        encodings,
        "feature_segments",
        segments,
        "sorted_idx",
        sortedCodes.build().toArray());
  }

  private static Map<String, Object> textEncoding(List<byte[]> names) {
    var text = new ByteArrayOutputStream();
    int[] offsets = new int[names.isEmpty() ? 0 : names.size() + 1];
    for (int code = 0; code < names.size(); code++) {
      text.writeBytes(names.get(code));
      offsets[code + 1] = text.size();
    }
    return Map.of("offsets", offsets, "values", text.toByteArray());
  }
}
