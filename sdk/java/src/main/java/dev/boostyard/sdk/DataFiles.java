package dev.boostyard.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The local files of one dataset: a single file, or parts named by their paths below a folder. */
public final class DataFiles {
  /** Matches up to the first step that the service would skip, such as {@code _SUCCESS}. */
  private static final Pattern MARKER = Pattern.compile("(.*?/)??(\\.[^/]*|_[^/=]*)(?=/|$)");

  private final String name;
  private final boolean isFolder;
  private final SortedMap<String, Path> parts;
  private final SortedSet<String> skipped;

  private DataFiles(
      Path root, boolean isFolder, SortedMap<String, Path> parts, SortedSet<String> skipped) {
    this.skipped = Collections.unmodifiableSortedSet(skipped);
    this.name = Objects.toString(root.getFileName(), "upload");
    this.isFolder = isFolder;
    this.parts = Collections.unmodifiableSortedMap(parts);
  }

  /** A file, or all that is in a folder and below it. */
  public static DataFiles of(Path fileOrFolder) {
    return of(List.of(fileOrFolder));
  }

  /** Files and folders, as parts of the nearest folder that holds them all. */
  public static DataFiles of(List<Path> filesAndFolders) {
    List<Path> paths = filesAndFolders.stream().map(p -> p.toAbsolutePath().normalize()).toList();
    if (paths.isEmpty()) {
      throw new IllegalArgumentException("a dataset needs at least one file");
    }
    Path root = paths.get(0);
    while (root.getParent() != null && !holdsAll(root, paths)) {
      root = root.getParent();
    }
    SortedMap<String, Path> parts = new TreeMap<>();
    if (!Files.isDirectory(root)) {
      parts.put(String.valueOf(root.getFileName()), filesAndFolders.get(0));
      return new DataFiles(root, false, parts, new TreeSet<>());
    }
    for (Path path : paths) {
      try (Stream<Path> below = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
        for (Path file : below.filter(found -> !Files.isDirectory(found)).toList()) {
          String separator = root.getFileSystem().getSeparator();
          parts.put(root.relativize(file).toString().replace(separator, "/"), file);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    SortedSet<String> skipped = markersAround(root);
    for (String part : List.copyOf(parts.keySet())) {
      Matcher marker = MARKER.matcher(part);
      if (marker.lookingAt()) {
        parts.remove(part);
        skipped.add(lastStep(marker.group()));
      }
    }
    for (String part : parts.keySet()) {
      if (part.indexOf('\ufffd') >= 0) { // It could otherwise become a garbled category.
        throw new BoostyardException(
            "the name " + part + " is not valid in this locale; use a UTF-8 one, or rename it",
            null);
      }
    }
    return new DataFiles(root, true, parts, skipped);
  }

  /** What lies beside the parts, or beside the partitions that hold them. */
  private static SortedSet<String> markersAround(Path folder) {
    Path table = folder;
    while (table.getParent() != null && lastStep(table.toString()).contains("=")) {
      table = table.getParent();
    }
    SortedSet<String> markers =
        namesIn(table)
            .filter(name -> MARKER.matcher(name).matches())
            .collect(Collectors.toCollection(TreeSet::new));
    if (table.endsWith("data")) {
      namesIn(table.resolveSibling("metadata"))
          .filter(name -> name.endsWith(".metadata.json"))
          .findAny()
          .ifPresent(name -> markers.add("metadata/" + name));
    }
    return markers;
  }

  private static Stream<String> namesIn(Path folder) {
    String[] names = folder.toFile().list();
    return names == null ? Stream.empty() : Stream.of(names);
  }

  private static String lastStep(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static boolean holdsAll(Path folder, List<Path> paths) {
    return paths.stream().allMatch(path -> path.startsWith(folder));
  }

  /** The files by their names, in the order in which they are read. */
  public SortedMap<String, Path> parts() {
    return parts;
  }

  /**
   * The names of what is no data, such as {@code _delta_log}. They are sent without their content,
   * so that the service can refuse a table whose log says which files are live.
   */
  public SortedSet<String> skipped() {
    return skipped;
  }

  /** A request that streams the files to a route, with these query parameters. */
  HttpRequest.Builder post(Rest rest, String route, Collection<Map.Entry<String, String>> query) {
    List<Map.Entry<String, String>> named = new ArrayList<>(query);
    named.add(0, Map.entry("filename", name));
    String target = route + Query.of(named);
    if (!isFolder) {
      return rest.upload(target, parts.values().iterator().next());
    }
    String boundary = UUID.randomUUID().toString();
    return rest.upload(target, "multipart/form-data; boundary=" + boundary, form(boundary));
  }

  private BodyPublisher form(String boundary) {
    List<BodyPublisher> pieces = new ArrayList<>();
    skipped.forEach(marker -> pieces.add(text(heading(boundary, marker) + "\r\n")));
    for (Map.Entry<String, Path> part : parts.entrySet()) {
      pieces.add(text(heading(boundary, part.getKey())));
      try {
        pieces.add(BodyPublishers.ofFile(part.getValue()));
      } catch (FileNotFoundException e) {
        throw new UncheckedIOException(e);
      }
      pieces.add(text("\r\n"));
    }
    pieces.add(text("--" + boundary + "--\r\n"));
    return BodyPublishers.concat(pieces.toArray(BodyPublisher[]::new));
  }

  private static String heading(String boundary, String part) {
    return "--%s\r\nContent-Disposition: form-data; name=\"file\"; filename*=UTF-8''%s\r\n\r\n"
        .formatted(boundary, Rest.escape(part));
  }

  private static BodyPublisher text(String text) {
    return BodyPublishers.ofString(text, UTF_8);
  }
}
