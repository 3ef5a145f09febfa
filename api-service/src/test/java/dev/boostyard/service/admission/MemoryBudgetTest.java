package dev.boostyard.service.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private final MemoryBudget budget = new MemoryBudget(1200, 12);

  private boolean takes(MemoryBudget.Claim claim, long bytes) throws InterruptedException {
    return claim.growTo(bytes, Duration.ZERO, () -> false);
  }

  /** Returns once the claim waits. */
  private Future<Boolean> queue(String team, long bytes) throws InterruptedException {
    var waits = new CountDownLatch(1);
    BooleanSupplier stays =
        () -> {
          waits.countDown();
          return false;
        };
    var result =
        new FutureTask<>(() -> budget.claim(team).growTo(bytes, Duration.ofMinutes(1), stays));
    Thread.startVirtualThread(result);
    waits.await();
    return result;
  }

  @Test
  void oneTeamAlwaysLeavesAThirdToAnother() throws Exception {
    for (int i = 0; i < 8; i++) {
      assertThat(takes(budget.claim("a"), 1)).isTrue();
    }

    assertThat(takes(budget.claim("a"), 1)).isFalse();
    assertThat(takes(budget.claim("b"), 400)).isTrue();
    assertThat(takes(budget.claim("c"), 1)).isFalse();
  }

  @Test
  void theLargestClaimLeavesItToo() throws Exception {
    MemoryBudget.Claim claim = budget.claim("a");

    assertThat(takes(claim, 100)).isTrue();
    assertThat(takes(claim, 5000)).isTrue();

    assertThat(budget.held()).isEqualTo(800);
    claim.shrinkTo(0);
    assertThat(budget.held()).isZero();
  }

  @Test
  void freedMemoryGoesFirstToTheTeamThatHoldsLeast() throws Exception {
    MemoryBudget.Claim large = budget.claim("a");
    MemoryBudget.Claim other = budget.claim("c");
    assertThat(takes(budget.claim("a"), 100) && takes(large, 700) && takes(other, 100)).isTrue();
    Future<Boolean> earlier = queue("a", 500);
    Future<Boolean> later = queue("b", 400);

    large.shrinkTo(0);

    assertThat(later.get()).isTrue();
    assertThat(budget.held()).isEqualTo(600);
    assertThat(earlier.isDone()).isFalse();
    earlier.cancel(true);
  }

  @Test
  void smallClaimsPassALargeOneOnlyWhileTheyAreNotInItsWay() throws Exception {
    MemoryBudget.Claim scan = budget.claim("a");
    MemoryBudget.Claim small = budget.claim("a");
    assertThat(takes(scan, 700)).isTrue();
    Future<Boolean> large = queue("a", 700);
    assertThat(takes(small, 100)).isTrue();
    scan.shrinkTo(200);

    assertThat(takes(budget.claim("a"), 100)).isFalse();
    scan.shrinkTo(0);
    assertThat(large.get()).isTrue();
  }

  @Test
  void aWaitEndsWithItsClient() throws Exception {
    assertThat(takes(budget.claim("a"), 800)).isTrue();

    assertThat(budget.claim("a").growTo(1, Duration.ofDays(1), () -> true)).isFalse();
    assertThat(budget.held()).isEqualTo(800);
  }
}
