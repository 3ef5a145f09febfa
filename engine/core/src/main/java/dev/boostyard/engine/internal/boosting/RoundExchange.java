package dev.boostyard.engine.internal.boosting;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.internal.format.CheckpointFormat;
import dev.boostyard.engine.internal.model.SavedRounds;
import dev.boostyard.engine.internal.model.SavedRounds.Origin;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells every node how the models of the others have got on. Rounds travel as checkpoints do. */
final class RoundExchange {

  /** A model's latest rounds, and what stopped it after them. */
  record Progress(List<Round> rounds, @Nullable InvalidInputException failure) {}

  private final Collective peers;
  private final Origin origin;

  RoundExchange(Collective peers, int features, int outputs) {
    this.peers = peers;
    this.origin = new Origin("", 0, features, outputs, "");
  }

  /** By rank, what each node gave, decoded as it is asked for. */
  List<Iterator<Progress>> gather(List<Progress> own) {
    var message = new ByteArrayOutputStream();
    own.forEach(progress -> encode(progress, message));
    return peers.allgatherVariable(message.toByteArray()).stream()
        .map(ByteBuffer::wrap)
        .map(bytes -> Stream.generate(() -> decode(bytes)).iterator())
        .toList();
  }

  /** The failure's kind and message, or no texts, and then the checkpoint after its length. */
  private void encode(Progress progress, ByteArrayOutputStream out) {
    InvalidInputException failure = progress.failure;
    out.writeBytes(
        ExecutionContext.encode(
            failure == null
                ? List.of()
                : List.of(failure.kind().name(), String.valueOf(failure.getMessage()))));
    byte[] rounds = CheckpointFormat.write(new SavedRounds(origin, 1, progress.rounds));
    out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(rounds.length).array());
    out.writeBytes(rounds);
  }

  private static Progress decode(ByteBuffer in) {
    List<String> failure = ExecutionContext.decode(in);
    byte[] rounds = new byte[in.getInt()];
    in.get(rounds);
    return new Progress(
        CheckpointFormat.read(rounds).rounds(),
        failure.isEmpty()
            ? null
            : InvalidInputException.Kind.valueOf(failure.getFirst()).error(failure.getLast()));
  }
}
