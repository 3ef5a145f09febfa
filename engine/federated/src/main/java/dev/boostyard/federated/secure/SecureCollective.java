package dev.boostyard.federated.secure;

import dev.boostyard.engine.Collective;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The exchanges of federated sites. Of a reduction, the sites learn the result; of a gather, all
 * the messages. The relay learns only sizes, and what it alters throws {@link UntrustedException}.
 *
 * <p>A call is masked once, above the link that repeats it, so a repeat is the same bytes. A lost
 * site ends the attempt, so no mask ever has to be recovered.
 */
public final class SecureCollective implements Collective {
  private static final int SHORTEST_GATHER = 256;

  /** Decides whether keys are those of the sites that they are shown for. */
  public interface Trust {
    /** Gets the other sites' fingerprints by name, and throws to refuse them. */
    void check(Map<String, String> peers) throws IOException;
  }

  private final Uplink relay;
  private final SiteKey own;
  private final byte[] firstSitesKey;
  private final byte[] job;
  private final MaskedSums sums;
  private final MaskedMaxima maxima;
  private final Sealer sealer;
  private long gathers;

  private SecureCollective(Uplink relay, Terms terms, SiteKey own, Handshake keys) {
    this.relay = relay;
    this.own = own;
    firstSitesKey = keys.publicKeyOf(0);
    job = terms.jobDigest();
    sums = new MaskedSums(relay, keys);
    maxima = new MaskedMaxima(sums);
    sealer = new Sealer(keys.groupKey("gathers"));
  }

  /** Waits for all the sites, and agrees keys with them. Nothing else is sent before that. */
  public static SecureCollective join(
      Uplink relay, Terms terms, String site, SiteKey own, Trust trust) throws IOException {
    if (relay.size() != terms.sites().size() || relay.rank() != terms.sites().indexOf(site)) {
      throw new UntrustedException("the relay's sites are not the job's");
    }
    var keys = new Handshake(relay, terms, own);
    Map<String, String> peers = keys.fingerprints();
    peers.remove(site);
    trust.check(peers);
    return new SecureCollective(relay, terms, own, keys);
  }

  @Override
  public int rank() {
    return relay.rank();
  }

  @Override
  public int size() {
    return relay.size();
  }

  @Override
  public boolean mayMoveRows() {
    return false;
  }

  @Override
  public void allreduce(long[] values, int offset, int length, Reduction reduction) {
    switch (reduction) {
      case SUM -> sums.sum(values, offset, length);
      case MAX -> maxima.max(values, offset, length);
      case MIN -> {
        reverseOrder(values, offset, length);
        maxima.max(values, offset, length);
        reverseOrder(values, offset, length);
      }
    }
  }

  private static void reverseOrder(long[] values, int offset, int length) {
    for (int i = offset; i < offset + length; i++) {
      values[i] = ~values[i];
    }
  }

  @Override
  public long[] allgather(long[] values) {
    ByteBuffer mine = ByteBuffer.allocate(Math.multiplyExact(values.length, Long.BYTES));
    mine.asLongBuffer().put(values);
    LongBuffer all = LongBuffer.allocate(Math.multiplyExact(values.length, size()));
    allgatherVariable(mine.array()).forEach(each -> all.put(ByteBuffer.wrap(each).asLongBuffer()));
    return all.array();
  }

  @Override
  public List<byte[]> allgatherVariable(byte[] message) {
    long number = gathers++;
    List<byte[]> sealed = relay.allgatherVariable(sealer.seal(rank(), number, pad(message)));
    if (sealed.size() != size()) {
      throw new UntrustedException("the relay has added or dropped a site's message");
    }
    List<byte[]> messages = new ArrayList<>();
    for (byte[] each : sealed) {
      ByteBuffer padded = ByteBuffer.wrap(sealer.open(messages.size(), number, each));
      messages.add(new byte[padded.getInt()]);
      padded.get(messages.getLast());
    }
    return messages;
  }

  /** Up to a power of two, so that a message's size says little. */
  private static byte[] pad(byte[] message) {
    long size = Long.highestOneBit((long) Integer.BYTES + message.length - 1) * 2;
    return ByteBuffer.allocate(Math.toIntExact(Math.max(size, SHORTEST_GATHER)))
        .putInt(message.length)
        .put(message)
        .array();
  }

  /**
   * Refuses to go on unless every site has these parts. A signature does not show that, as rank 0
   * may have signed different rounds in different attempts.
   */
  public void requireSameStart(List<byte[]> parts) {
    byte[] digest = Bytes.digest("start", parts);
    if (!allgatherVariable(digest).stream().allMatch(each -> Arrays.equals(each, digest))) {
      throw new UntrustedException("the sites were given different checkpoints or models");
    }
  }

  /** For rank 0: adds its signature to what the service keeps for the job's later attempts. */
  public byte[] sign(byte[] checkpoint) {
    return ByteBuffer.allocate(checkpoint.length + SiteKey.SIGNATURE_BYTES)
        .put(checkpoint)
        .put(own.sign(digestOf(checkpoint)))
        .array();
  }

  /** What {@link #sign} was given; empty unless rank 0 signed just that, for this job. */
  public Optional<byte[]> verify(byte[] signed) {
    int end = Math.max(0, signed.length - SiteKey.SIGNATURE_BYTES);
    byte[] checkpoint = Arrays.copyOf(signed, end);
    byte[] signature = Arrays.copyOfRange(signed, end, signed.length);
    return SiteKey.verifies(firstSitesKey, digestOf(checkpoint), signature)
        ? Optional.of(checkpoint)
        : Optional.empty();
  }

  private byte[] digestOf(byte[] checkpoint) {
    return Bytes.digest("checkpoint", List.of(job, checkpoint));
  }

  @Override
  public void close() {
    relay.close();
  }
}
