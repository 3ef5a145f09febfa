package dev.boostyard.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.boosting.PreparedData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A scenario's rows twice over, shuffled together, the second time with other labels. Doubling
 * moves no quantile, so either half alone has the cuts of the whole. An ordinary run on a half is
 * therefore an oracle for a run on that subset of the binned whole.
 */
public final class SubsetCase {
  private final Scenario scenario;
  private final Random random;
  private final List<List<Chunk>> halves = List.of(new ArrayList<>(), new ArrayList<>());
  private final BitSet inSecondHalf = new BitSet();

  /** Seeds of scenarios without {@code validation_fraction}, which would treat the halves apart. */
  public static IntStream seeds(int count) {
    return IntStream.iterate(0, seed -> seed + 1)
        .filter(seed -> new Scenario(seed).validationFraction == 0)
        .limit(count);
  }

  public SubsetCase(int seed) {
    scenario = new Scenario(seed);
    random = new Random(seed);
    int rows = (int) scenario.training.rows();
    for (int from = 0, to; from < rows; from = to) {
      to = Math.min(rows, from + random.nextInt(1, 40));
      int[] own = IntStream.range(from, to).toArray();
      int[] mirrored = Arrays.stream(own).map(row -> rows - 1 - row).toArray();
      boolean secondLeads = random.nextBoolean();
      int first = 2 * from + (secondLeads ? own.length : 0);
      int second = 2 * from + (secondLeads ? 0 : own.length);
      halves.getFirst().add(chunk(first, own, own));
      halves.getLast().add(chunk(second, own, mirrored));
      inSecondHalf.set(second, second + own.length);
    }
  }

  /** Bins the whole once, trains on each half and on the first again, and checks every node. */
  public void check(int nodes, String device) {
    List<TrainingResult> plain = halves.stream().map(this::trainPlainly).toList();
    assertThat(outcome(plain.getFirst())).isNotEqualTo(outcome(plain.getLast()));
    List<Table> training = deal(nodes);
    List<Table> evaluation = Shards.atRandom(scenario.evaluation, nodes, random);
    int[] threads = random.ints(nodes, 1, 4).toArray();
    TrainingSpec spec = scenario.spec(Map.of("device", device)).build();

    List<List<String>> outcomes =
        ThreadCollective.run(
            nodes,
            gang -> {
              int rank = gang.rank();
              try (var session =
                  new Trainer(spec).collective(gang).threads(threads[rank]).openSession()) {
                PreparedData data =
                    session.load(() -> training.get(rank), _ -> evaluation.get(rank));
                return Stream.of(false, true, false)
                    .map(
                        second -> session.train(data, row -> inSecondHalf.get((int) row) == second))
                    .map(SubsetCase::outcome)
                    .toList();
              }
            });

    List<String> expected = Stream.of(0, 1, 0).map(plain::get).map(SubsetCase::outcome).toList();
    assertThat(outcomes).as("%s", scenario).hasSize(nodes).containsOnly(expected);
  }

  private TrainingResult trainPlainly(List<Chunk> half) {
    return new Trainer(scenario.spec().build())
        .threads(1)
        .devices(PlainDevice::new)
        .train(
            new Table(scenario.training.schema(), half),
            Map.of(Scenario.EVALUATION_SET, scenario.evaluation));
  }

  /** A third node gets only rows of the first half, and so has none in the second run. */
  private List<Table> deal(int nodes) {
    List<List<Chunk>> dealt = Stream.<List<Chunk>>generate(ArrayList::new).limit(nodes).toList();
    halves.getFirst().forEach(chunk -> dealt.get(random.nextInt(nodes)).add(chunk));
    halves.getLast().forEach(chunk -> dealt.get(random.nextInt(Math.min(nodes, 2))).add(chunk));
    dealt.forEach(chunks -> Collections.shuffle(chunks, random));
    return dealt.stream().map(chunks -> new Table(scenario.training.schema(), chunks)).toList();
  }

  private Chunk chunk(int firstRow, int[] rows, int[] labelRows) {
    Chunk features = Shards.select(scenario.training, rows).chunks().getFirst();
    Chunk labels = Shards.select(scenario.training, labelRows).chunks().getFirst();
    List<String> names = scenario.training.schema().names();
    List<Column> columns =
        IntStream.range(0, names.size())
            .mapToObj(
                i -> (names.get(i).matches("y\\d|upper") ? labels : features).columns().get(i))
            .toList();
    return new Chunk(firstRow, rows.length, columns, features.sparse());
  }

  private static String outcome(TrainingResult result) {
    return new String(result.model().toBytes(ModelFormat.JSON), UTF_8) + result.metrics();
  }
}
