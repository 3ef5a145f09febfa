package dev.boostyard.federated.secure;

/**
 * Shows whether the relay has altered a total. Masks alone would let it add to a count, and so make
 * a rare value pass for a common one.
 *
 * <p>A tag is a secret linear function of the values, so the sum of the sites' tags is the tag of
 * their sum. Many values go through a quick hash, and its result through one that gives few words
 * to send. A change passes one of the two at most once in 2^31.
 */
final class SumTag {
  private final ShiftHash quick;
  private final ShiftHash compact;
  private boolean hashesTwice;

  SumTag(KeyStream secret) {
    quick = new ShiftHash(secret, 512, 8);
    compact = new ShiftHash(secret, 32, 4);
  }

  int length() {
    return compact.resultLength();
  }

  /** Draws the function for the next so many values. */
  void renew(int values) {
    hashesTwice = values > quick.resultLength();
    if (hashesTwice) {
      quick.renew(values);
    }
    compact.renew(hashesTwice ? quick.resultLength() : values);
  }

  /** Takes the next values, which must be a {@link KeyStream#BLOCK} unless they are the last. */
  void update(long[] values, int offset, int count) {
    (hashesTwice ? quick : compact).update(values, offset, count);
  }

  /** The tag of the values so far. The same function then starts again. */
  long[] finish() {
    if (hashesTwice) {
      compact.update(quick.finish(), 0, quick.resultLength());
    }
    return compact.finish();
  }
}
