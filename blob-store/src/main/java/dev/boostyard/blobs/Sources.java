package dev.boostyard.blobs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Opens paths and {@code s3://} URIs, within the prefixes that are allowed. */
public final class Sources {
  private static final int LONGEST_LOCATION = 1024;

  private final S3 s3;
  private final List<String> ownStorage;

  /** Nothing in {@code ownStorage} is a source, whatever is allowed: it holds everyone's data. */
  public Sources(S3Settings s3, List<String> ownStorage) {
    this.s3 = new S3(s3);
    this.ownStorage = ownStorage.stream().map(Sources::normalise).toList();
  }

  public static boolean isS3(String location) {
    return S3Address.isMeant(location);
  }

  /** One spelling for each absolute path and S3 URI; anything else is refused. */
  public static String normalise(String location) {
    if (location.length() > LONGEST_LOCATION || !location.matches("\\P{Cc}*")) {
      throw SourceException.invalid(
          "a source has up to %d characters, and no control character".formatted(LONGEST_LOCATION));
    }
    if (isS3(location)) {
      return S3Address.parse(location).toString();
    }
    if (!location.startsWith("/")) {
      throw SourceException.invalid(
          "'%s' is neither an absolute path nor an s3:// URI".formatted(location));
    }
    return Path.of(location).normalize().toString();
  }

  /** Touches nothing unless the location is under one of the prefixes. */
  public Source open(String location, Collection<String> allowedPrefixes) {
    String normal = normalise(location);
    if (isS3(normal)) {
      S3Address address = S3Address.parse(normal);
      if (addresses(allowedPrefixes).anyMatch(prefix -> prefix.holds(address))
          && !touchesOwnStorage(address)) {
        return new S3Source(s3, address);
      }
    } else {
      List<Path> allowed = folders(allowedPrefixes);
      if (isIn(allowed, Path.of(normal))) {
        return new PathSource(Path.of(normal), outsideOwnStorage(allowed));
      }
    }
    throw SourceException.forbidden(
        "%s is not under a prefix that the operator allows (%s)"
            .formatted(normal, describe(allowedPrefixes)));
  }

  /**
   * Touches nothing unless the location is below one of the prefixes, and is not that itself.
   *
   * @param job tells its staged files from those of other jobs
   */
  public Destination destination(String location, Collection<String> writablePrefixes, String job) {
    String normal = normalise(location);
    if (isS3(normal)) {
      S3Address address = S3Address.parse(normal);
      if (addresses(writablePrefixes)
              .anyMatch(prefix -> prefix.holds(address) && !prefix.equals(address))
          && !touchesOwnStorage(address)) {
        return new S3Destination(s3, address, job);
      }
    } else {
      List<Path> allowed = folders(writablePrefixes);
      Path parent = Path.of(normal).getParent();
      if (parent != null && isIn(allowed, parent)) {
        return new PathDestination(Path.of(normal), job, outsideOwnStorage(allowed));
      }
    }
    throw SourceException.forbidden(
        "%s is not below a prefix that the operator has made writable (%s)"
            .formatted(normal, describe(writablePrefixes)));
  }

  private boolean touchesOwnStorage(S3Address address) {
    return addresses(ownStorage).anyMatch(own -> own.holds(address) || address.holds(own));
  }

  private Predicate<Path> outsideOwnStorage(List<Path> allowed) {
    List<Path> own = folders(ownStorage);
    return real -> isIn(allowed, real) && !isIn(own, real);
  }

  private static String describe(Collection<String> prefixes) {
    return prefixes.isEmpty() ? "none is" : String.join(", ", prefixes);
  }

  private static Stream<S3Address> addresses(Collection<String> prefixes) {
    return prefixes.stream().filter(Sources::isS3).map(S3Address::parse);
  }

  /** Each as it is written and as it really is, since a mount is often reached through a link. */
  private static List<Path> folders(Collection<String> prefixes) {
    return prefixes.stream()
        .filter(prefix -> !isS3(prefix))
        .map(Path::of)
        .flatMap(
            folder -> {
              try {
                return Stream.of(folder, folder.toRealPath());
              } catch (IOException _) {
                return Stream.of(folder); // Not on this machine.
              }
            })
        .toList();
  }

  private static boolean isIn(List<Path> folders, Path path) {
    return folders.stream().anyMatch(path::startsWith);
  }
}
