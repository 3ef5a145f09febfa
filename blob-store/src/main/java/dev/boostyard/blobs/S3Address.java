package dev.boostyard.blobs;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An object, or a folder of objects. The key is literal, and has no slash at its end. */
record S3Address(String bucket, String key) {
  private static final Pattern FORM =
      Pattern.compile("s3a?://([A-Za-z0-9][\\w.-]{1,254})(?:/(\\P{Cc}*?))?/*");

  S3Address {
    // Some stores resolve these steps, which would lead out of an allowed prefix.
    if (Stream.of(key.split("[/\\\\]")).anyMatch(step -> step.equals(".") || step.equals(".."))) {
      throw SourceException.invalid("s3://%s/%s has a step '.' or '..'".formatted(bucket, key));
    }
  }

  static boolean isMeant(String location) {
    return location.startsWith("s3://") || location.startsWith("s3a://");
  }

  static S3Address parse(String uri) {
    Matcher match = FORM.matcher(uri);
    if (!match.matches()) {
      throw SourceException.invalid("'%s' is not of the form s3://bucket/key".formatted(uri));
    }
    return new S3Address(match.group(1), match.group(2) == null ? "" : match.group(2));
  }

  /** What the keys below this folder start with. */
  String keyPrefix() {
    return key.isEmpty() ? "" : key + "/";
  }

  S3Address resolve(String name) {
    return new S3Address(bucket, keyPrefix() + name);
  }

  /** By whole steps: {@code team-a} does not hold {@code team-ab}. */
  boolean holds(S3Address other) {
    return bucket.equals(other.bucket) && other.keyPrefix().startsWith(keyPrefix());
  }

  @Override
  public String toString() {
    return "s3://" + bucket + (key.isEmpty() ? "" : "/" + key);
  }
}
