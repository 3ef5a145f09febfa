package dev.boostyard.federated;

import static dev.boostyard.engine.Collective.Reduction.MAX;
import static dev.boostyard.engine.Collective.Reduction.MIN;
import static dev.boostyard.engine.Collective.Reduction.SUM;
import static dev.boostyard.federated.Federation.NAMES;
import static dev.boostyard.federated.SecureSites.KEYS;
import static dev.boostyard.federated.SecureSites.TERMS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.boostyard.engine.Collective.Reduction;
import dev.boostyard.federated.secure.SecureCollective;
import dev.boostyard.federated.secure.SiteKey;
import dev.boostyard.federated.secure.Terms;
import dev.boostyard.federated.secure.UntrustedException;
import dev.boostyard.testing.Gang;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test is another attempt through one relay. A {@link Tapped} plays that relay's owner. */
class SecureCollectiveTest {
  private static SecureSites sites;
  private static Federation federation;
  private static List<RelayCollective> links;

  private interface Site<T> {
    T run(Tapped relay) throws Exception;
  }

  @BeforeAll
  static void connect(@TempDir Path folder) throws IOException {
    sites = new SecureSites(folder);
    federation = new Federation();
    links = Gang.run(3, rank -> SecureSites.dial(federation.relay.port(), rank));
  }

  @AfterAll
  static void disconnect() {
    links.forEach(RelayCollective::close);
    federation.close();
  }

  private static <T> List<T> atEachSite(Site<T> site) {
    return Gang.run(3, rank -> site.run(new Tapped(links.get(rank))));
  }

  private static long[] awkward(int seed, int count) {
    long[] edges = {Long.MIN_VALUE, Long.MAX_VALUE, 0, -1, 256, 257, 258, -256, -257, 1L << 62};
    var random = new Random(seed);
    return LongStream.generate(
            () ->
                random.nextInt(3) == 0
                    ? edges[random.nextInt(edges.length)]
                    : random.nextLong() >> random.nextInt(64))
        .limit(count)
        .toArray();
  }

  private static void assertReduces(Reduction reduction, LongBinaryOperator fold, int... counts) {
    atEachSite(
        relay -> {
          SecureCollective gang = sites.join(relay);
          for (int count : counts) {
            List<long[]> all =
                IntStream.range(0, 3)
                    .mapToObj(rank -> awkward(3 * count + rank, count + 2))
                    .toList();
            long[] values = all.get(gang.rank()).clone();
            long[] expected = values.clone();
            for (int i = 1; i <= count; i++) {
              expected[i] =
                  fold.applyAsLong(fold.applyAsLong(all.get(0)[i], all.get(1)[i]), all.get(2)[i]);
            }
            gang.allreduce(values, 1, count, reduction);
            assertThat(Arrays.mismatch(values, expected)).as("of %d values", count).isEqualTo(-1);
          }
          return 0;
        });
  }

  @Test
  void sumsAreExactAtAnyLength() {
    assertReduces(SUM, Long::sum, 0, 1, 511, 513, 1024, 5000, 530_000, 3);
  }

  @Test
  void extremesAreExactOverTheWholeRange() {
    assertReduces(MAX, Math::max, 0, 1, 64, 65);
    assertReduces(MIN, Math::min, 1, 40);
  }

  @Test
  void aSmallExtremeTakesOneExchange() {
    atEachSite(
        relay -> {
          SecureCollective gang = sites.join(relay);
          assertThat(gang.allreduce(-254 - gang.rank(), MIN)).isEqualTo(-256);
          assertThat(gang.allreduce(254 + gang.rank(), MAX)).isEqualTo(256);
          assertThat(relay.sent).hasSize(2);
          return 0;
        });
  }

  @Test
  void gathersKeepTheirOrderAndLengths() {
    atEachSite(
        relay -> {
          SecureCollective gang = sites.join(relay);
          assertThat(gang.allgather(new long[] {gang.rank(), 7})).containsExactly(0, 7, 1, 7, 2, 7);
          assertThat(gang.allgatherVariable(new byte[252 * gang.rank() + gang.rank() / 2]))
              .extracting(message -> message.length)
              .containsExactly(0, 252, 505);
          return 0;
        });
  }

  /** A sum of zeros shows the bare masks. */
  @Test
  void noMaskComesTwiceEvenIfTheServiceRepeatsAnAttempt() {
    List<long[]> seen =
        atEachSite(
            relay -> {
              for (int attempt = 0; attempt < 2; attempt++) {
                SecureCollective gang = sites.join(relay);
                for (int call = 0; call < 3; call++) {
                  gang.allreduce(new long[1500], SUM);
                }
              }
              if (relay.rank() == 0) {
                relay.sent.addAll(relay.received);
              }
              return relay.sent.stream().flatMapToLong(Arrays::stream).toArray();
            });

    long[] words = seen.stream().flatMapToLong(Arrays::stream).toArray();
    assertThat(words.length).isGreaterThan(4 * 6 * 1500);
    assertThat(Arrays.stream(words).distinct().count()).isEqualTo(words.length);
  }

  @ParameterizedTest
  @ValueSource(ints = {1200, 20_000})
  void aRelayThatAltersATotalIsFoundOut(int values) {
    List<BiConsumer<long[], Integer>> alterations =
        List.of(
            (total, _) -> total[700] += 10,
            (total, _) -> total[0] ^= Long.MIN_VALUE,
            (total, _) -> Arrays.setAll(total, i -> total[i] + (i % 512 == 0 ? 1L << 63 : 0)),
            (total, length) -> total[length - 1]++,
            (total, _) -> Arrays.fill(total, 0));
    atEachSite(
        relay -> {
          SecureCollective gang = sites.join(relay);
          for (BiConsumer<long[], Integer> alteration : alterations) {
            long[] counts = new long[values];
            relay.alterSum = alteration;
            assertThatThrownBy(() -> gang.allreduce(counts, SUM))
                .isInstanceOf(UntrustedException.class);
            assertThat(counts).containsOnly(0);
          }
          return 0;
        });
  }

  /** Rows of the quick hash have 512 values and blocks 1,024. Over 3,072 are hashed twice. */
  @Test
  void aChangeOnEitherSideOfABlocksEdgeIsFoundOut() {
    atEachSite(
        relay -> {
          SecureCollective gang = sites.join(relay);
          for (int values : new int[] {3072, 3073}) {
            for (int at : new int[] {511, 512, 1023, 1024, values - 1, values}) {
              relay.alterSum = (total, _) -> total[at]++;
              assertThatThrownBy(() -> gang.allreduce(new long[values], SUM))
                  .isInstanceOf(UntrustedException.class);
            }
          }
          return 0;
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {-8, 8})
  void aTotalOfAnotherLengthIsRefusedAndLeavesNoMaskBehind(int extraBytes) {
    atEachSite(
        relay -> {
          SecureCollective gang = sites.join(relay);
          long[] values = {1, 2, 3, 4};
          relay.extraBytes = extraBytes;
          assertThatThrownBy(() -> gang.allreduce(values, 1, 2, SUM))
              .isInstanceOf(UntrustedException.class);
          assertThat(values).containsExactly(1, 0, 0, 4);
          return 0;
        });
  }

  @Test
  void aRelayThatAltersAGatherIsFoundOut() {
    List<Consumer<List<byte[]>>> alterations =
        List.of(all -> all.get(1)[9] ^= 1, all -> Collections.swap(all, 0, 2), List::removeLast);
    atEachSite(
        relay -> {
          SecureCollective gang = sites.join(relay);
          for (Consumer<List<byte[]>> alteration : alterations) {
            relay.alterGather = alteration;
            assertThatThrownBy(() -> gang.allgather(new long[1]))
                .isInstanceOf(UntrustedException.class);
          }
          return 0;
        });
  }

  /** The service issues kits, so it can take a site's place at the relay. */
  @Test
  void aServiceThatPosesAsASiteGetsNoSum() {
    SiteKey servicesOwn = SiteKey.generate();
    List<Throwable> refusals =
        atEachSite(
            relay -> {
              SiteKey key = relay.rank() == 2 ? servicesOwn : KEYS.get(relay.rank());
              Throwable refusal = catchThrowable(() -> sites.join(relay, TERMS, key));
              assertThat(relay.sent).isEmpty();
              return refusal;
            });

    assertThat(refusals.subList(0, 2))
        .allSatisfy(
            refusal ->
                assertThat(refusal)
                    .hasMessageContainingAll(
                        "the key of site 'c' has changed",
                        KEYS.get(2).fingerprint(),
                        servicesOwn.fingerprint()));
  }

  /** A hello ends with the fresh key, of which the last byte but one is changed here. */
  @Test
  void aServiceThatSwapsAFreshKeyUnderTheRightFingerprintGetsNoSum() {
    List<Throwable> refusals =
        atEachSite(
            relay -> {
              relay.alterGather =
                  hellos -> {
                    byte[] next = hellos.get((relay.rank() + 1) % 3);
                    next[next.length - 2] ^= 1;
                    relay.alterGather = _ -> {};
                  };
              return catchThrowable(() -> sites.join(relay));
            });

    assertThat(refusals)
        .allSatisfy(refusal -> assertThat(refusal).hasMessageContaining("has not signed the keys"));
  }

  @Test
  void sitesThatWereToldDifferentJobsStop() {
    List<Throwable> refusals =
        atEachSite(
            relay -> {
              var terms = new Terms(NAMES, relay.rank() == 1 ? "other job" : "job", "attempt");
              return catchThrowable(() -> sites.join(relay, terms, KEYS.get(relay.rank())));
            });

    assertThat(refusals.getFirst()).hasMessageStartingWith("site 'b' was given another job");
    assertThat(refusals).hasOnlyElementsOfType(UntrustedException.class);
    assertThatThrownBy(
            () ->
                sites.join(
                    links.getFirst(), new Terms(List.of("a", "b", "c", "d"), "", ""), KEYS.get(0)))
        .hasMessage("the relay's sites are not the job's");
  }

  @Test
  void sitesThatStartFromDifferentCheckpointsAllRefuse() {
    atEachSite(
        relay -> {
          SecureCollective gang = sites.join(relay);
          gang.requireSameStart(List.of(new byte[] {1}, new byte[] {2}));
          List<byte[]> own = List.of(new byte[] {1}, new byte[] {(byte) (relay.rank() / 2)});
          assertThatThrownBy(() -> gang.requireSameStart(own))
              .isInstanceOf(UntrustedException.class)
              .hasMessageContaining("different checkpoints");
          return 0;
        });
  }

  @Test
  void onlyTheFirstSitesCheckpointsOfTheSameJobAreTaken() {
    byte[] checkpoint = {1, 2, 3};
    List<byte[]> signed = atEachSite(relay -> sites.join(relay).sign(checkpoint));
    byte[] altered = signed.getFirst().clone();
    altered[0]++;

    atEachSite(
        relay -> {
          SiteKey key = KEYS.get(relay.rank());
          SecureCollective later = sites.join(relay, new Terms(NAMES, "job", "second"), key);
          assertThat(later.verify(signed.getFirst())).contains(checkpoint);
          assertThat(List.of(altered, checkpoint, signed.getLast()))
              .allSatisfy(forged -> assertThat(later.verify(forged)).isEmpty());
          SecureCollective other = sites.join(relay, new Terms(NAMES, "other job", "second"), key);
          assertThat(other.verify(signed.getFirst())).isEmpty();
          return 0;
        });
  }
}
