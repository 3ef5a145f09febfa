package dev.boostyard.agent;

import dev.boostyard.agent.pipe.NodeFailure;
import dev.boostyard.api.ErrorCode;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Whether the agent is stopping. A node that ends for that reason is evicted, not failed. */
final class Draining {
  private final String agentName;
  private final CountDownLatch begun = new CountDownLatch(1);

  Draining(String agentName) {
    this.agentName = agentName;
  }

  void begin() {
    begun.countDown();
  }

  boolean hasBegun() {
    return begun.getCount() == 0;
  }

  boolean beginsWithin(Duration time) throws InterruptedException {
    return begun.await(time.toNanos(), TimeUnit.NANOSECONDS);
  }

  NodeFailure eviction() {
    return new NodeFailure(ErrorCode.AGENT_STOPPED, "agent " + agentName + " is stopping");
  }
}
