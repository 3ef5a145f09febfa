package dev.boostyard.collective;

import static dev.boostyard.collective.LoopbackGang.failureOf;
import static dev.boostyard.engine.Collective.Reduction.MAX;
import static dev.boostyard.engine.Collective.Reduction.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.boostyard.testing.Gang;
import dev.boostyard.testing.Signals;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailureTest {
  private static final Duration SILENCE = Duration.ofSeconds(3);

  @ParameterizedTest
  @ValueSource(ints = {0, 5})
  void everyRankLearnsWhoFailedAndWhy(int culprit) {
    List<String> failures =
        LoopbackGang.run(
            8,
            gang -> {
              assertThat(gang.allreduce(1L, SUM)).isEqualTo(8);
              if (gang.rank() == culprit) {
                gang.abort("the disk is full");
                return "aborted";
              }
              return failureOf(() -> gang.allreduce(new long[100_000], SUM));
            });

    assertThat(failures).containsOnly("aborted", "rank " + culprit + " failed: the disk is full");
  }

  /** The last rank of five, in a process of its own: it joins, and then does nothing. */
  static final class IdleRank {
    public static void main(String[] arguments) throws Exception {
      var tracker = new TrackerAddress(LoopbackGang.HOST, Integer.parseInt(arguments[0]));
      try (var gang = SocketCollective.builder(4, 5, tracker).secret(LoopbackGang.SECRET).join()) {
        gang.allreduce(1L, SUM);
        System.out.println("joined");
        System.in.read();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"KILL, rank 4 was lost", "STOP, rank 4 has been silent for 3 s"})
  void everyRankNamesAKilledOrFrozenProcess(String signal, String expected) {
    var gang = new LoopbackGang(5);
    var joined = new CountDownLatch(4);
    var failed = new CountDownLatch(4);
    Gang.run(
        5,
        rank -> {
          if (rank < 4) {
            try (var collective = gang.rank(rank).silenceTimeout(SILENCE).join()) {
              collective.allreduce(1L, SUM);
              joined.countDown();
              assertThat(failureOf(() -> collective.allreduce(1L, SUM))).startsWith(expected);
              failed.countDown();
            }
            return true;
          }
          Process process = startIdleRank(gang.port());
          try {
            assertThat(process.inputReader().readLine()).isEqualTo("joined");
            joined.await();
            Signals.send(signal, process.toHandle());
            failed.await();
            return true;
          } finally {
            process.destroyForcibly().waitFor();
          }
        });
  }

  private static Process startIdleRank(int port) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    return new ProcessBuilder(java, "-cp", classPath, IdleRank.class.getName(), "" + port).start();
  }

  @Test
  void aBusyRankIsNotTakenForADeadOne() {
    var gang = new LoopbackGang(3);

    List<Long> sums =
        Gang.run(
            3,
            rank -> {
              try (var collective = gang.rank(rank).silenceTimeout(SILENCE).join()) {
                Thread.sleep(rank == 1 ? SILENCE.plusSeconds(1) : Duration.ZERO);
                return collective.allreduce(1L, SUM);
              }
            });

    assertThat(sums).containsOnly(3L);
  }

  @Test
  void aRankThatNeverArrivesIsNamedAtTheDeadline() {
    var gang = new LoopbackGang(6);
    var failed = new CountDownLatch(5);

    List<String> failures =
        Gang.run(
            6,
            rank -> {
              try (var collective = gang.rank(rank).exchangeTimeout(Duration.ofSeconds(2)).join()) {
                if (rank == 4) {
                  failed.await();
                }
                String failure = failureOf(() -> collective.allreduce(1L, SUM));
                failed.countDown();
                return failure;
              }
            });

    assertThat(failures)
        .containsOnly(
            "rank 4, though alive, did not reach exchange 1 (a sum of 1 values) within 2 s");
  }

  @ParameterizedTest
  @ValueSource(strings = {"reduction", "length", "algorithm", "kind"})
  void callsOutOfStepFailOnEveryRank(String difference) {
    List<String> failures =
        LoopbackGang.run(
            5,
            gang ->
                failureOf(
                    () -> {
                      switch (gang.rank() == 3 ? difference : "none") {
                        case "reduction" -> gang.allreduce(new long[2], MAX);
                        case "length" -> gang.allreduce(new long[3], SUM);
                        case "algorithm" -> gang.allreduce(new long[50_000], SUM);
                        case "kind" -> gang.allgatherVariable(new byte[1]);
                        default -> gang.allreduce(new long[2], SUM);
                      }
                    }));

    assertThat(failures).allSatisfy(text -> assertThat(text).contains("out of step", "rank 3"));
  }

  @Test
  void anInterruptEndsAWait() {
    // A sum of one value takes one step, so rank 0 could finish it with what rank 1 had sent.
    int twoSteps = 50_000;
    var interrupted = new CountDownLatch(1);
    LoopbackGang.run(
        2,
        gang -> {
          if (gang.rank() == 0) {
            interrupted.await();
            assertThat(failureOf(() -> gang.allreduce(new long[twoSteps], SUM)))
                .isEqualTo("rank 1 was interrupted");
          } else {
            assertIsCancelledByInterrupt(() -> gang.allreduce(new long[twoSteps], SUM));
            interrupted.countDown();
          }
          return true;
        });
  }

  @Test
  void anInterruptEndsJoining() {
    assertIsCancelledByInterrupt(new LoopbackGang(2).rank(0)::join);
  }

  private static void assertIsCancelledByInterrupt(Runnable wait) {
    CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS)
        .execute(Thread.currentThread()::interrupt);
    assertThatThrownBy(wait::run).isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void closingLeavesNoThreadOrDescriptor() throws Exception {
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    LoopbackGang.run(4, gang -> gang.allreduce(1L, SUM));
    long descriptors = system.getOpenFileDescriptorCount();

    for (int i = 0; i < 10; i++) {
      LoopbackGang.run(4, gang -> gang.allreduce(1L, SUM));
      LoopbackGang.run(4, gang -> gang.rank() == 2 ? "" : failureOf(() -> gang.allreduce(1L, SUM)));
    }

    assertThat(system.getOpenFileDescriptorCount()).isLessThanOrEqualTo(descriptors);
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .noneMatch(name -> name.startsWith("gang-"));
  }
}
