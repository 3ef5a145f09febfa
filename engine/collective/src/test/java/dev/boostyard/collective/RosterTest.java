package dev.boostyard.collective;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.collective.ControlMessage.Hello;
import dev.boostyard.collective.ControlMessage.Status;
import java.net.InetAddress;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Rank 1 waits for rank 2 in step 7, and the tracker hears both. */
class RosterTest {
  private static final Call CALL = new Call(3, Call.Kind.ALLGATHER, 1);

  private final Roster roster =
      new Roster(3, 0, new Timeouts(seconds(300), seconds(15), Duration.ofHours(1)));

  RosterTest() {
    for (int rank = 0; rank < 3; rank++) {
      roster.enrol(new Hello(rank, 3, 0, "", 1000 + rank), InetAddress.getLoopbackAddress());
    }
  }

  private static Duration seconds(int seconds) {
    return Duration.ofSeconds(seconds);
  }

  private void hear(int second, long stepOfRank2) {
    roster.update(0, new Status(CALL, 8, 1000L * second, 1), seconds(second));
    roster.update(1, new Status(CALL, 7, 1000L * second, 2), seconds(second));
    roster.update(2, new Status(CALL, stepOfRank2, 0, 2), seconds(second));
  }

  @Test
  void whatWasSentAndDoesNotArriveMeansACutLink() {
    hear(0, 7);
    hear(15, 7);
    assertThat(roster.fault(seconds(15))).isEmpty();

    hear(16, 7);

    assertThat(roster.fault(seconds(16)))
        .contains("rank 2 is cut off from rank 1: nothing has passed between them for 15 s");
  }

  @Test
  void aRankThatComputesForLongIsGivenTimeToSend() {
    hear(0, 6);
    hear(600, 6);
    assertThat(roster.fault(seconds(600))).isEmpty();

    hear(601, 7);

    assertThat(roster.fault(seconds(602))).isEmpty();
  }

  @Test
  void aRankThatHasLeftHasSentEverything() {
    hear(0, 6);
    roster.depart(2, seconds(1));

    roster.update(1, new Status(CALL, 7, 17_000, 2), seconds(17));

    assertThat(roster.fault(seconds(17)).orElseThrow()).startsWith("rank 2 is cut off from rank 1");
  }
}
