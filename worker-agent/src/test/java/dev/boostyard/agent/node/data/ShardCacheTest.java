package dev.boostyard.agent.node.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.agent.pipe.StoredDataset;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.StoredColumn;
import dev.boostyard.engine.data.StoredColumns;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.ByteSource;
import dev.boostyard.tabular.DataReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShardCacheTest {
  private static final Table ROWS = parse("x,city\n1.5,Köln\n,\n3,Oslo\n");

  @TempDir Path root;
  private final List<String> log = new ArrayList<>();
  private long limit = 1 << 20;

  private static Table parse(String... parts) {
    List<ByteSource> files = new ArrayList<>();
    for (String part : parts) {
      files.add(ByteSource.of("part-" + files.size(), part.getBytes(UTF_8)));
    }
    return DataReader.of(files).read();
  }

  private static Table ofSmall(byte[] numbers) {
    var columns = StoredColumns.outsideStore(List.of(StoredColumn.ofSmall(numbers)));
    return new Table(
        Schema.dense(List.of(Field.numeric("x"))), List.of(new Chunk(5, numbers.length, columns)));
  }

  private ShardCache cache(String team, String data) {
    return new ShardCache(new StoredDataset.Cache(root.toString(), limit, team, data), log::add);
  }

  @SuppressWarnings("ReferenceEquality") // A miss returns the very rows that were parsed.
  private boolean hits(String team, String data, Schema columns, int rank, int size) {
    return cache(team, data).get(columns, rank, size, () -> ROWS).chunks() != ROWS.chunks();
  }

  private boolean hits(String data) {
    return hits("a", data, ROWS.schema(), 0, 1);
  }

  private List<Path> shards() throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(file -> file.toString().endsWith(".shard")).toList();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"x,city\n1.5,Köln\n,\n3,Oslo\n", "1 qid:1 3:0.5 9:1\n0 qid:1\n"})
  void aShardComesBackAsItWasParsed(String text) {
    Table parsed = parse(text, text);
    cache("a", "data").get(parsed.schema(), 0, 1, () -> parsed);

    Table cached = cache("a", "data").get(parsed.schema(), 0, 1, () -> null);

    assertThat(parsed.chunks()).hasSize(2);
    assertThat(cached).usingRecursiveComparison().isEqualTo(parsed);
  }

  @Test
  void smallNumbersTakeAByteEachAndComeBackAsNumbers() {
    byte[] counts = new byte[1000];
    counts[1] = 7;
    counts[2] = (byte) StoredColumn.MISSING;
    Table table = ofSmall(counts);

    cache("a", "data").get(table.schema(), 0, 1, () -> table);
    Chunk cached = cache("a", "data").get(table.schema(), 0, 1, () -> null).chunks().getFirst();

    assertThat(ShardFile.sizeOf(table) - ShardFile.sizeOf(ofSmall(new byte[1]))).isEqualTo(999);
    assertThat(cached.firstRow()).isEqualTo(5);
    assertThat(((Column.Numbers) cached.columns().getFirst()).values())
        .hasSize(1000)
        .startsWith(0, 7, Float.NaN, 0);
  }

  @Test
  void onlyTheSameTeamDataColumnsAndShareHit() {
    Schema columns = ROWS.schema();
    Schema retyped = Schema.dense(List.of(Field.categorical("x"), Field.categorical("city")));
    assertThat(hits("a", "data", columns, 0, 2)).isFalse();

    assertThat(hits("b", "data", columns, 0, 2)).isFalse();
    assertThat(hits("a", "other", columns, 0, 2)).isFalse();
    assertThat(hits("a", "data", retyped, 0, 2)).isFalse();
    assertThat(hits("a", "data", columns, 1, 2)).isFalse();
    assertThat(hits("a", "data", columns, 0, 3)).isFalse();
    assertThat(hits("a", "data", columns, 0, 2)).isTrue();
  }

  @Test
  void theShardThatWasUsedLongestAgoMakesRoom() throws IOException {
    limit = 2 * ShardFile.sizeOf(ROWS);
    hits("first");
    hits("second");
    for (Path shard : shards()) {
      assertThat(shard).hasSize(limit / 2);
      Files.setLastModifiedTime(shard, FileTime.fromMillis(0));
    }
    assertThat(hits("first")).isTrue();

    hits("third");

    assertThat(shards()).hasSize(2);
    assertThat(List.of(hits("first"), hits("third"), hits("second")))
        .containsExactly(true, true, false);
  }

  @Test
  void anyDamageIsNoticedAndMended() throws IOException {
    hits("data");
    Path shard = shards().getFirst();
    byte[] intact = Files.readAllBytes(shard);

    for (int at = 0; at < intact.length; at++) {
      byte[] flipped = intact.clone();
      flipped[at] ^= 0x40;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(intact, at))) {
        Files.write(shard, damaged);
        assertThat(hits("data")).as("damage at byte %d", at).isFalse();
      }
    }
    assertThat(hits("data")).isTrue();
  }

  @Test
  void aCacheThatCannotHelpDoesNotHinder() throws IOException {
    limit = ShardFile.sizeOf(ROWS) - 1;
    assertThat(hits("data")).isFalse();
    assertThat(log).singleElement().asString().endsWith("more than the cache's size");

    limit++;
    Files.createFile(root.resolve("team-a"));
    assertThat(hits("data")).isFalse();
    assertThat(log.getLast()).startsWith("this node's rows are not cached");
  }
}
