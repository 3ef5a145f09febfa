package dev.boostyard.federated;

import java.time.Duration;

/**
 * What a relay puts up with.
 *
 * @param patience how long a site may take over its next call, once all have joined
 * @param messageBytes of one request
 * @param exchangeBytes of all the sites' buffers for one exchange
 */
public record RelayLimits(Duration patience, int messageBytes, int exchangeBytes) {
  static final int USUAL_MESSAGE_BYTES = 256 << 20;
  static final int USUAL_EXCHANGE_BYTES = 1 << 30;

  public RelayLimits(Duration patience) {
    this(patience, USUAL_MESSAGE_BYTES, USUAL_EXCHANGE_BYTES);
  }
}
