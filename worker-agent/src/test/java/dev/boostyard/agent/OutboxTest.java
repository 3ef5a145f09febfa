package dev.boostyard.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.boostyard.agent.pipe.NodeMessage.CheckpointBytes;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.CheckpointPart;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private final Outbox outbox = new Outbox();
  private final StepReporter reporter = new StepReporter(NodeId.getDefaultInstance(), outbox);

  @Test
  void aLargeCheckpointTravelsInPartsAndHoldsItsNodeBackUntilItIsStored() throws Exception {
    byte[] bytes = new byte[40 << 20];
    new SplittableRandom(1).nextBytes(bytes);

    for (int at = 0; at < bytes.length; at += AgentProtocol.CHECKPOINT_PART_BYTES) {
      int end = at + AgentProtocol.CHECKPOINT_PART_BYTES;
      reporter.checkpoint(
          new CheckpointBytes(3, 9, Arrays.copyOfRange(bytes, at, end), end == bytes.length));
    }

    List<CheckpointPart> parts = new ArrayList<>();
    for (Report report; (report = outbox.after(parts.size(), Duration.ZERO)) != null; ) {
      parts.add(report.getCheckpoint());
    }
    assertThat(parts).hasSize(bytes.length / AgentProtocol.CHECKPOINT_PART_BYTES);
    assertThat(parts.stream().filter(CheckpointPart::getLast)).containsExactly(parts.getLast());
    assertThat(ByteString.copyFrom(parts.stream().map(CheckpointPart::getData).toList()))
        .isEqualTo(ByteString.copyFrom(bytes));
    assertThat(reporter.isHeldBack()).isTrue();

    outbox.acknowledge(parts.size() / 2);

    reporter.awaitRoom();
    assertThat(reporter.isHeldBack()).isFalse();
  }
}
