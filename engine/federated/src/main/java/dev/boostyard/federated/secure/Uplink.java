package dev.boostyard.federated.secure;

import dev.boostyard.engine.Collective;
import java.nio.ByteBuffer;

/** A site's exchanges with the relay, which can read and alter all of them. */
public interface Uplink extends Collective {
  /**
   * Adds up the sites' little-endian 64-bit words in one call. It takes them as they are sent, so
   * that masking needs no copy of its own.
   *
   * @param words must not be changed afterwards, since the call may be repeated
   */
  ByteBuffer sum(byte[] words);
}
