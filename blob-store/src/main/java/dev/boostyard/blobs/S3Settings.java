package dev.boostyard.blobs;

import java.net.URI;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to reach an S3-compatible store. Without credentials of either kind, S3 is not used.
 *
 * @param endpoint null for Amazon's own
 * @param machineCredentials whether to use what the AWS SDK finds, such as an instance's role
 */
public record S3Settings(
    @Nullable URI endpoint,
    String region,
    @Nullable String accessKey,
    @Nullable String secretKey,
    boolean machineCredentials) {
  static final String ACCESS_KEY = "BOOSTYARD_S3_ACCESS_KEY";
  static final String SECRET_KEY = "BOOSTYARD_S3_SECRET_KEY";
  static final String MACHINE_CREDENTIALS = "BOOSTYARD_S3_MACHINE_CREDENTIALS";
  static final String ENDPOINT = "BOOSTYARD_S3_ENDPOINT";
  static final String REGION = "BOOSTYARD_S3_REGION";

  /** Looks up variables by name. */
  public interface Variables {
    @Nullable String get(String name);
  }

  public static S3Settings none() {
    return of(Map.<String, String>of()::get);
  }

  /**
   * Reads the variables {@code BOOSTYARD_S3_*}, and AWS's for the region; an empty one counts as
   * unset.
   *
   * @throws IllegalArgumentException naming the variable that is wrong
   */
  public static S3Settings of(Variables variables) {
    String endpoint = get(variables, ENDPOINT);
    if (endpoint != null && !endpoint.matches("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?")) {
      throw new IllegalArgumentException(
          ENDPOINT + " is not a URL; write it like https://s3.example.com:9000");
    }
    String accessKey = get(variables, ACCESS_KEY);
    String secretKey = get(variables, SECRET_KEY);
    if ((accessKey == null) != (secretKey == null)) {
      throw new IllegalArgumentException("set both " + ACCESS_KEY + " and " + SECRET_KEY);
    }
    String region =
        Stream.of(REGION, "AWS_REGION", "AWS_DEFAULT_REGION")
            .flatMap(name -> Stream.ofNullable(get(variables, name)))
            .findFirst()
            .orElse("us-east-1");
    return new S3Settings(
        endpoint == null ? null : URI.create(endpoint),
        region,
        accessKey,
        secretKey,
        Boolean.parseBoolean(get(variables, MACHINE_CREDENTIALS)));
  }

  private static @Nullable String get(Variables variables, String name) {
    String value = variables.get(name);
    return value == null || value.isBlank() ? null : value.strip();
  }

  @Override
  public String toString() {
    return "S3Settings[endpoint=" + endpoint + ", region=" + region + "]";
  }
}
