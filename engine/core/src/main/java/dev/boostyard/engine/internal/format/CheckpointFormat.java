package dev.boostyard.engine.internal.format;

import static dev.boostyard.engine.InvalidInputException.Kind.MODEL;
import static java.lang.Integer.MAX_VALUE;

import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.PositionBias;
import dev.boostyard.engine.internal.model.SavedRounds;
import dev.boostyard.engine.internal.model.SavedRounds.Origin;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/** A checkpoint is a UBJSON document, with trees as in a model file, and then its CRC-32C. */
public final class CheckpointFormat {
  private static final int VERSION = 1;

  /** Rounds also have position biases. Others keep the first format, which older releases read. */
  private static final int VERSION_WITH_BIASES = 2;

  private CheckpointFormat() {}

  public static byte[] write(SavedRounds saved) {
    Origin origin = saved.origin();
    boolean hasBiases = saved.rounds().stream().anyMatch(round -> !round.biases().isEmpty());
    byte[] document =
        UbjsonEncoder.encode(
            Map.of(
                "format",
                hasBiases ? VERSION_WITH_BIASES : VERSION,
                "arithmetic",
                Trainer.ARITHMETIC_VERSION,
                "objective",
                origin.objective(),
                "rows",
                new long[] {origin.rows()},
                "features",
                origin.features(),
                "outputs",
                origin.outputs(),
                "base_score",
                origin.baseScore(),
                "first_round",
                saved.first(),
                "rounds",
                saved.rounds().stream().map(round -> write(round, origin)).toList()));
    return ByteBuffer.allocate(document.length + Integer.BYTES)
        .put(document)
        .putInt(checksum(document))
        .array();
  }

  public static SavedRounds read(byte[] bytes) {
    byte[] document = Arrays.copyOf(bytes, Math.max(0, bytes.length - Integer.BYTES));
    if (document.length == 0
        || ByteBuffer.wrap(bytes).getInt(document.length) != checksum(document)
        || !(UbjsonDecoder.decode(document, new HeapBudget(Long.MAX_VALUE))
            instanceof Map<?, ?> members)) {
      throw MODEL.error("the checkpoint is damaged: its checksum does not match");
    }
    var file = new Section("checkpoint.", members);
    if (file.integer("format", 0, MAX_VALUE) != VERSION) {
      requireVersion(file, "format", VERSION_WITH_BIASES);
    }
    requireVersion(file, "arithmetic", Trainer.ARITHMETIC_VERSION);
    var origin =
        new Origin(
            file.text("objective"),
            file.longs("rows", 1)[0],
            file.integer("features", 0, MAX_VALUE),
            file.integer("outputs", 1, MAX_VALUE),
            file.text("base_score"));
    return new SavedRounds(
        origin,
        file.integer("first_round", 1, MAX_VALUE),
        file.sections("rounds").stream().map(round -> read(round, origin)).toList());
  }

  private static Map<String, Object> write(Round round, Origin origin) {
    List<MetricValue> metrics = round.metrics();
    Map<String, Object> members =
        new HashMap<>(
            Map.of(
                "trees",
                    round.trees().stream()
                        .map(member -> TreeWriter.write(member.tree(), 0, origin.features()))
                        .toList(),
                "tree_info", round.trees().stream().mapToInt(Member::output).toArray(),
                "sets", metrics.stream().map(MetricValue::set).toList(),
                "metrics", metrics.stream().map(MetricValue::metric).toList(),
                "value_bits",
                    metrics.stream()
                        .mapToLong(metric -> Double.doubleToLongBits(metric.value()))
                        .toArray()));
    if (!round.biases().isEmpty()) {
      members.put(
          "biases",
          round.biases().stream()
              .map(bias -> Map.of("clicked", bias.clicked(), "unclicked", bias.unclicked()))
              .toList());
    }
    return members;
  }

  private static Round read(Section round, Origin origin) {
    List<Section> trees = round.sections("trees");
    int[] outputs = round.ints("tree_info", trees.size(), 0, origin.outputs() - 1);
    List<String> sets = round.texts("sets");
    List<String> metrics = round.texts("metrics");
    round.requireLength("metrics", metrics.size(), sets.size());
    long[] values = round.longs("value_bits", sets.size());
    return new Round(
        IntStream.range(0, outputs.length)
            .mapToObj(
                i ->
                    new Member(
                        TreeReader.read(trees.get(i), origin.features(), origin.outputs()),
                        outputs[i],
                        1))
            .toList(),
        IntStream.range(0, values.length)
            .mapToObj(
                i ->
                    new MetricValue(
                        sets.get(i), metrics.get(i), Double.longBitsToDouble(values[i])))
            .toList(),
        round.has("biases")
            ? round.sections("biases").stream().map(CheckpointFormat::readBias).toList()
            : List.of());
  }

  private static PositionBias readBias(Section bias) {
    float[] clicked = bias.floats("clicked", Section.ANY);
    return new PositionBias(clicked, bias.floats("unclicked", clicked.length));
  }

  private static void requireVersion(Section file, String key, int ours) {
    int theirs = file.integer(key, 0, MAX_VALUE);
    if (theirs != ours) {
      throw MODEL.error(
          "the checkpoint has %s version %s, but this engine has version %s"
              .formatted(key, theirs, ours));
    }
  }

  private static int checksum(byte[] bytes) {
    var crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
