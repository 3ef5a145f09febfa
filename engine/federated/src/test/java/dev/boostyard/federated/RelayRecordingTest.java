package dev.boostyard.federated;

import static dev.boostyard.federated.Federation.HOST;
import static dev.boostyard.federated.Federation.NAME;
import static dev.boostyard.federated.Federation.SITES;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Table;
import dev.boostyard.testing.Gang;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Searches all that a relay gets of a training. It has no {@code min_rows}, so the engine hands
 * over cells and names, and only the masks keep them from the relay.
 */
class RelayRecordingTest {
  private static final int ROWS_EACH = 60;
  private static final float[] DOSES = new float[3 * ROWS_EACH];
  private static final float[] OUTCOMES = new float[DOSES.length];
  private static final String[] WARDS = new String[DOSES.length];
  private static final Trainer TRAINER =
      new Trainer(
              TrainingSpec.builder(
                      ColumnRoles.builder().label("outcome").build(),
                      Parameters.of(Map.of("max_depth", 2)))
                  .rounds(2)
                  .build())
          .threads(1);

  static {
    var random = new Random(1);
    for (int row = 0; row < DOSES.length; row++) {
      DOSES[row] = 1 + random.nextFloat();
      OUTCOMES[row] = DOSES[row] + random.nextFloat() + row % 4;
      WARDS[row] = "ward-of-" + row % 4;
    }
  }

  @TempDir Path folder;

  /** How many of each kind of secret were found. */
  private record Found(long cells, long names, long sumsOfOneSite, long totals) {}

  private static Table rows(int from, int to) {
    Table table =
        Table.builder()
            .numbers("dose", Arrays.copyOfRange(DOSES, from, to))
            .categories("ward", Arrays.copyOfRange(WARDS, from, to))
            .numbers("outcome", Arrays.copyOfRange(OUTCOMES, from, to))
            .build();
    return new Table(
        table.schema(), List.of(new Chunk(from, to - from, table.chunks().getFirst().columns())));
  }

  private Found trainAndSearch(boolean isMasked) throws IOException {
    var sites = new SecureSites(folder);
    byte[] pooled = TRAINER.train(rows(0, DOSES.length)).model().toBytes(ModelFormat.JSON);
    var loopback = InetAddress.ofLiteral(HOST);
    try (var federation = new Federation();
        var proxy =
            new MeddlingProxy(
                new InetSocketAddress(loopback, 0),
                Federation.server(NAME),
                new InetSocketAddress(loopback, federation.relay.port()),
                NAME,
                SITES)) {
      if (!isMasked) {
        proxy.onlyRecord();
      }
      List<Tapped> engines =
          Gang.run(
              3,
              rank -> {
                try (RelayCollective relay = SecureSites.dial(proxy.port(), rank)) {
                  var gang = new Tapped(isMasked ? sites.join(relay) : relay);
                  Table share = rows(rank * ROWS_EACH, (rank + 1) * ROWS_EACH);
                  assertThat(
                          TRAINER.collective(gang).train(share).model().toBytes(ModelFormat.JSON))
                      .isEqualTo(pooled);
                  return gang;
                }
              });
      // The relay ends an attempt in which a repeated call has other bytes.
      assertThat(proxy.caused()).hasSize(isMasked ? MeddlingProxy.Fault.values().length : 0);
      return search(
          Stream.concat(proxy.recording().stream(), proxy.replies().stream()).toList(), engines);
    }
  }

  private static Found search(List<ByteString> recording, List<Tapped> engines) {
    Set<Long> own = largeWords(engines.stream().flatMap(engine -> engine.sent.stream()));
    Set<Long> totals = largeWords(engines.getFirst().received.stream());
    Set<Integer> cells =
        IntStream.range(0, DOSES.length)
            .mapToObj(row -> Float.floatToIntBits(DOSES[row]) & Integer.MAX_VALUE)
            .collect(Collectors.toSet());
    // Noise would match 32 bits now and then, so a cell counts beside a like one or beside zeros.
    LongPredicate isCell =
        word -> {
          int low = (int) word & Integer.MAX_VALUE;
          int high = (int) (word >>> 32) & Integer.MAX_VALUE;
          return cells.contains(low) && (high == 0 || cells.contains(high));
        };
    List<String> texts = recording.stream().map(buffer -> buffer.toString(ISO_8859_1)).toList();
    long names =
        Stream.of(WARDS)
            .distinct()
            .filter(
                name ->
                    texts.stream()
                        .anyMatch(text -> text.contains(name) || text.contains(inWords(name))))
            .count();
    Set<Long> cellsFound = new HashSet<>();
    Set<Long> sumsFound = new HashSet<>();
    for (ByteString buffer : recording) {
      ByteBuffer bytes = buffer.asReadOnlyByteBuffer().slice().order(LITTLE_ENDIAN);
      for (int at = 0; at + Long.BYTES <= bytes.limit(); at += Integer.BYTES) {
        long word = bytes.getLong(at);
        if (isCell.test(word) || isCell.test(Long.reverseBytes(word))) {
          cellsFound.add(word);
        }
        if (own.contains(word) || totals.contains(word)) {
          sumsFound.add(word);
        }
      }
    }
    return new Found(
        cellsFound.size(),
        names,
        sumsFound.stream().filter(own::contains).count(),
        sumsFound.stream().filter(totals::contains).count());
  }

  /** As sites add it up: three letters in each word. */
  private static String inWords(String name) {
    return name.replaceAll("...", "$0" + "\0".repeat(5));
  }

  /** Small ones also occur as the lengths of messages. */
  private static Set<Long> largeWords(Stream<long[]> calls) {
    return calls
        .flatMapToLong(Arrays::stream)
        .filter(word -> word > 1 << 16 || word < -(1 << 16))
        .boxed()
        .collect(Collectors.toSet());
  }

  @Test
  void theRelayGetsNoCellNameOrSum() throws IOException {
    assertThat(trainAndSearch(true)).isEqualTo(new Found(0, 0, 0, 0));
  }

  @Test
  void withoutMasksTheSameSearchFindsThemAll() throws IOException {
    Found found = trainAndSearch(false);

    assertThat(found.cells()).as("the largest dose of each site").isEqualTo(3);
    assertThat(found.names()).isEqualTo(4);
    assertThat(found.sumsOfOneSite()).isGreaterThan(100);
    assertThat(found.totals()).isGreaterThan(100);
  }
}
