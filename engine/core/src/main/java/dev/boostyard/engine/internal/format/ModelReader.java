package dev.boostyard.engine.internal.format;

import static dev.boostyard.engine.InvalidInputException.Kind.MODEL;
import static dev.boostyard.engine.internal.format.Section.ANY;
import static java.lang.Integer.MAX_VALUE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads the tree models of XGBoost 1.7 and later. Every fault is an error of kind MODEL. */
public final class ModelReader {
  private static final long MOST_BYTES = 1L << 30;

  /** Older versions left the signature out; their first string is still the objective's name. */
  private static final Pattern OLD_BINARY =
      Pattern.compile("^binf|^bs64|\\x00{7}(reg|binary|multi|count|rank|survival):");

  private static final int SNIFFED_BYTES = 256;
  private static final int PIECE_BYTES = 1 << 16;

  private ModelReader() {}

  /**
   * Reads in small pieces. {@link Files#readAllBytes} would go through a native buffer as large as
   * the file, which the thread then keeps.
   */
  public static byte[] bytesOf(Path file) throws IOException {
    long size = Files.size(file);
    checkSize(size);
    try (InputStream in = Files.newInputStream(file)) {
      if (size == 0) {
        return in.readAllBytes(); // A pipe, perhaps.
      }
      byte[] bytes = new byte[(int) size];
      for (int at = 0; at < size; at += PIECE_BYTES) {
        int _ = in.readNBytes(bytes, at, Math.min(PIECE_BYTES, bytes.length - at));
      }
      return bytes;
    }
  }

  public static void checkSize(long bytes) {
    if (bytes > MOST_BYTES) {
      throw MODEL.error("the model has %d bytes; the limit is 1 GiB".formatted(bytes));
    }
  }

  public static Ensemble read(byte[] bytes) {
    return read(bytes, Runtime.getRuntime().maxMemory() / 3);
  }

  /** Refuses a file that would take more than {@code memory} bytes once decoded. */
  public static Ensemble read(byte[] bytes, long memory) {
    checkSize(bytes.length);
    var budget = new HeapBudget(memory);
    if (!(decode(bytes, budget) instanceof Map<?, ?> members) || !members.containsKey("learner")) {
      throw MODEL.error(
          "this is not an XGBoost model, as it has no 'learner'; write one with save_model");
    }
    var file = new Section("", members);
    Section learner = file.section("learner");
    Section booster = learner.section("gradient_booster");
    String name = booster.text("name");
    Section model =
        switch (name) {
          case "gbtree" -> booster.section("model");
          case "dart" -> booster.section("gbtree").section("model");
          default ->
              throw booster.error(
                  "name", "is %s; only gbtree and dart can be read".formatted(Section.quote(name)));
        };
    int[] version =
        file.has("version") ? file.ints("version", ANY, 0, MAX_VALUE) : new int[] {MAX_VALUE};
    ModelHeader header = HeaderFormat.read(learner, model, version, budget);
    // Dart's weights stood beside the model until XGBoost 3.4 moved them into it.
    List<Member> trees = members(model, booster.has("weight_drop") ? booster : model, header);
    int[] bounds = roundBoundaries(model, header, trees);
    return new Ensemble(
        header,
        IntStream.range(1, bounds.length)
            .mapToObj(round -> List.copyOf(trees.subList(bounds[round - 1], bounds[round])))
            .toList());
  }

  private static Object decode(byte[] bytes, HeapBudget budget) {
    if (UbjsonDecoder.recognises(bytes)) {
      return UbjsonDecoder.decode(bytes, budget);
    }
    String start = new String(bytes, 0, Math.min(bytes.length, SNIFFED_BYTES), ISO_8859_1);
    if (OLD_BINARY.matcher(start).find()) {
      throw MODEL.error(
          "the model is in XGBoost's old binary format; load it in XGBoost 3.0 or earlier and save"
              + " it under a name that ends in .json or .ubj");
    }
    if (start.startsWith("\u0080")) {
      throw MODEL.error("the model is a Python pickle; load it and write it with save_model");
    }
    return JsonDecoder.decode(bytes, budget);
  }

  private static List<Member> members(Section model, Section dropout, ModelHeader header) {
    List<Section> trees = model.sections("trees");
    int count = model.section("gbtree_model_param").integer("num_trees", 0, MAX_VALUE);
    model.requireLength("trees", trees.size(), count);
    int[] outputs = model.ints("tree_info", count, 0, header.outputs() - 1);
    boolean weighted = dropout.has("weight_drop") && dropout.floats("weight_drop", ANY).length > 0;
    float[] weights = weighted ? dropout.floats("weight_drop", count) : new float[0];

    List<Member> members = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      trees.get(i).integer("id", i, i);
      Tree tree = TreeReader.read(trees.get(i), header.features().count(), header.outputs());
      float weight = weighted ? weights[i] : 1;
      if (!Float.isFinite(weight)) {
        throw dropout.error("weight_drop[" + i + "]", "is " + weight);
      }
      members.add(new Member(tree, tree.leafSize() > 1 ? 0 : outputs[i], weight));
    }
    return members;
  }

  private static int[] roundBoundaries(Section model, ModelHeader header, List<Member> trees) {
    if (model.has("iteration_indptr")) {
      return model.boundaries("iteration_indptr", trees.size());
    }
    boolean vectors = !trees.isEmpty() && trees.getFirst().tree().leafSize() > 1;
    long perRound = (long) header.parallelTrees() * (vectors ? 1 : header.outputs());
    return IntStream.rangeClosed(0, (int) Math.ceilDiv(trees.size(), perRound))
        .map(round -> (int) Math.min(round * perRound, trees.size()))
        .toArray();
  }
}
