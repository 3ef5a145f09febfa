package dev.boostyard.federated;

import com.google.protobuf.ByteString;
import java.nio.charset.StandardCharsets;

/**
 * XGBoost's protocol has no goodbye, so scripts that crash together look like scripts that finish.
 * A script tells the two apart by broadcasting one word before its training and another after it.
 */
final class Markers {
  static final String START = "boostyard:start";
  static final String FINISH = "boostyard:finish";

  /** Python wraps the word in a pickle. */
  private static final int LONGEST = 64;

  private boolean isUnfinished;

  void note(Operation operation, ByteString reply) {
    if (operation instanceof Operation.Broadcast && reply.size() <= LONGEST) {
      String text = reply.toString(StandardCharsets.ISO_8859_1);
      isUnfinished = text.contains(START) || (isUnfinished && !text.contains(FINISH));
    }
  }

  boolean isUnfinished() {
    return isUnfinished;
  }
}
