package dev.boostyard.blobs;

import dev.boostyard.blobs.Manifest.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/** The calls that we make to an S3-compatible store. Nothing is loaded before the first. */
final class S3 {
  static final long PART_BYTES = 16 << 20;
  private static final int MOST_PARTS = 10_000;

  private final S3Settings settings;
  private @Nullable S3Client client;

  S3(S3Settings settings) {
    this.settings = settings;
  }

  /** Null if there is no such object. */
  @Nullable Entry head(S3Address object, String name) throws IOException {
    List<Entry> found = new ArrayList<>();
    run(
        object,
        s3 -> {
          try {
            var head = s3.headObject(to -> to.bucket(object.bucket()).key(object.key()));
            found.add(new Entry(name, head.contentLength(), unquoted(head.eTag())));
          } catch (S3Exception e) {
            if (e.statusCode() != 404) {
              throw e;
            }
          }
        });
    return found.isEmpty() ? null : found.getFirst();
  }

  boolean hasObjectsBelow(S3Address folder) throws IOException {
    var request =
        ListObjectsV2Request.builder()
            .bucket(folder.bucket())
            .prefix(folder.keyPrefix())
            .maxKeys(1);
    return !call(folder, s3 -> s3.listObjectsV2(request.build())).contents().isEmpty();
  }

  /** Hands on every object below a folder, named from there. */
  void list(S3Address folder, Consumer<Entry> consumer) throws IOException {
    String prefix = folder.keyPrefix();
    run(
        folder,
        s3 ->
            s3
                .listObjectsV2Paginator(to -> to.bucket(folder.bucket()).prefix(prefix))
                .contents()
                .stream()
                .filter(object -> !object.key().endsWith("/"))
                .map(
                    object ->
                        new Entry(
                            object.key().substring(prefix.length()),
                            object.size(),
                            unquoted(object.eTag())))
                .forEach(consumer));
  }

  /** Streams a range of one version or, for a null version, of whatever is there. */
  InputStream open(S3Address object, @Nullable String version, long offset, long length)
      throws IOException {
    long end = offset + length;
    return new ResumingStream(offset, end, from -> get(object, version, from, end));
  }

  private InputStream get(S3Address object, @Nullable String version, long from, long end)
      throws IOException {
    var request =
        GetObjectRequest.builder()
            .bucket(object.bucket())
            .key(object.key())
            .range("bytes=%d-%d".formatted(from, end - 1))
            .build();
    var body = call(object, s3 -> s3.getObject(request));
    if (version != null && !version.equals(unquoted(body.response().eTag()))) {
      body.abort();
      throw SourceException.changed(object);
    }
    return new RangeStream(
        body,
        end - from,
        unread -> {
          if (unread > 0) {
            body.abort(); // Closing would fetch the rest, to keep the connection.
          }
        });
  }

  /** The object appears whole or not at all. */
  void put(S3Address object, Path file, long size) throws IOException {
    if (size <= PART_BYTES) {
      run(
          object,
          s3 ->
              s3.putObject(
                  to -> to.bucket(object.bucket()).key(object.key()), body(file, 0, size)));
    } else {
      run(object, s3 -> putInParts(s3, object, file, size));
    }
  }

  private static void putInParts(S3Client s3, S3Address object, Path file, long size) {
    String bucket = object.bucket();
    String upload = s3.createMultipartUpload(to -> to.bucket(bucket).key(object.key())).uploadId();
    try {
      long partBytes = Math.max(PART_BYTES, Math.ceilDiv(size, MOST_PARTS));
      var request = UploadPartRequest.builder().bucket(bucket).key(object.key()).uploadId(upload);
      List<CompletedPart> parts = new ArrayList<>();
      for (long at = 0; at < size; at += partBytes) {
        int number = parts.size() + 1;
        RequestBody body = body(file, at, Math.min(partBytes, size - at));
        String tag = s3.uploadPart(request.partNumber(number).build(), body).eTag();
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
      }
      s3.completeMultipartUpload(
          to ->
              to.bucket(bucket)
                  .key(object.key())
                  .uploadId(upload)
                  .multipartUpload(all -> all.parts(parts)));
    } catch (RuntimeException e) {
      try {
        s3.abortMultipartUpload(to -> to.bucket(bucket).key(object.key()).uploadId(upload));
      } catch (SdkException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  private static RequestBody body(Path file, long offset, long length) {
    try (InputStream bytes = RangeStream.of(FileChannel.open(file), offset, length)) {
      return RequestBody.fromBytes(bytes.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void putEmpty(S3Address object) throws IOException {
    run(
        object,
        s3 ->
            s3.putObject(to -> to.bucket(object.bucket()).key(object.key()), RequestBody.empty()));
  }

  void copy(S3Address from, S3Address to) throws IOException {
    run(
        to,
        s3 ->
            s3.copyObject(
                copy ->
                    copy.sourceBucket(from.bucket())
                        .sourceKey(from.key())
                        .destinationBucket(to.bucket())
                        .destinationKey(to.key())));
  }

  void delete(S3Address object) throws IOException {
    run(object, s3 -> s3.deleteObject(to -> to.bucket(object.bucket()).key(object.key())));
  }

  private static String unquoted(@Nullable String tag) {
    return tag == null ? "" : tag.replace("\"", "");
  }

  private void run(S3Address subject, Consumer<S3Client> calls) throws IOException {
    call(
        subject,
        s3 -> {
          calls.accept(s3);
          return subject;
        });
  }

  private <T> T call(S3Address subject, Function<S3Client, T> call) throws IOException {
    try {
      return call.apply(client(subject));
    } catch (SdkException e) {
      if (e instanceof S3Exception answer) {
        refuseOtherRegion(subject, answer);
      }
      switch (e instanceof S3Exception answer ? answer.statusCode() : 0) {
        case 403 ->
            throw SourceException.invalid(
                "the S3 store denies access to %s; check the credentials and their policy"
                    .formatted(subject));
        case 404 -> throw SourceException.absent(subject);
        case 416 -> throw SourceException.changed(subject);
        default -> throw new IOException("S3 failed on " + subject + ": " + e.getMessage(), e);
      }
    }
  }

  /** For what the client could not follow, such as an endpoint that serves only one region. */
  private void refuseOtherRegion(S3Address subject, S3Exception answer) {
    if (answer.statusCode() != 301 && answer.statusCode() != 400) {
      return;
    }
    Optional<String> region =
        answer.awsErrorDetails().sdkHttpResponse().firstMatchingHeader("x-amz-bucket-region");
    // A 400 has many causes, and may name the region that the client has already moved to.
    boolean isMisdirected = answer.statusCode() == 301 || isAboutRegion(answer);
    if (isMisdirected && region.isPresent() && !region.get().equals(settings.region())) {
      throw SourceException.invalid(
          "%s is in the region %s; set %s to that, and any %s to one that serves it"
              .formatted(subject, region.get(), S3Settings.REGION, S3Settings.ENDPOINT));
    }
  }

  /** The answer to a HEAD has no body, and so no code. */
  private static boolean isAboutRegion(S3Exception answer) {
    String code = answer.awsErrorDetails().errorCode();
    return code == null
        || code.equals("AuthorizationHeaderMalformed")
        || code.equals("IllegalLocationConstraintException");
  }

  private synchronized S3Client client(S3Address subject) {
    if (client == null) {
      client =
          withCredentials(subject)
              .region(Region.of(settings.region()))
              .crossRegionAccessEnabled(true)
              .endpointOverride(settings.endpoint())
              .defaultsMode(DefaultsMode.STANDARD)
              .httpClientBuilder(
                  UrlConnectionHttpClient.builder()
                      .connectionTimeout(Duration.ofSeconds(5))
                      .socketTimeout(Duration.ofSeconds(30)))
              // Many compatible stores know neither bucket host names nor trailing checksums.
              .forcePathStyle(settings.endpoint() != null)
              .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
              .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
              .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
              .build();
    }
    return client;
  }

  private S3ClientBuilder withCredentials(S3Address subject) {
    if (settings.accessKey() != null && settings.secretKey() != null) {
      var keys = AwsBasicCredentials.create(settings.accessKey(), settings.secretKey());
      return S3Client.builder()
          .credentialsProvider(StaticCredentialsProvider.create(keys))
          // With keys given, nothing in ~/.aws has a say.
          .overrideConfiguration(all -> all.defaultProfileFile(ProfileFile.aggregator().build()));
    }
    if (!settings.machineCredentials()) {
      throw SourceException.invalid(
          "%s cannot be reached without credentials; set %s and %s, or %s"
              .formatted(
                  subject,
                  S3Settings.ACCESS_KEY,
                  S3Settings.SECRET_KEY,
                  S3Settings.MACHINE_CREDENTIALS));
    }
    return S3Client.builder().credentialsProvider(DefaultCredentialsProvider.builder().build());
  }
}
