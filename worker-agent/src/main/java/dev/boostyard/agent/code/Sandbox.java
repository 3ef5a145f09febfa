package dev.boostyard.agent.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Confines commands with bubblewrap, where that works. They see only the files that are named, and
 * only their own processes. The network is the machine's, since nodes must reach each other.
 */
final class Sandbox {
  /** Not all of /etc, which holds keys and the settings of services. */
  private static final List<Path> SYSTEM =
      Stream.of(
              """
              /usr /bin /sbin /lib /lib32 /lib64 /sys /etc/alternatives /etc/ld.so.cache /etc/ld.so.conf
              /etc/ld.so.conf.d /etc/passwd /etc/group /etc/nsswitch.conf /etc/hosts /etc/host.conf
              /etc/resolv.conf /etc/gai.conf /etc/services /etc/protocols /etc/localtime /etc/os-release
              /etc/mime.types /etc/fonts /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf
              /etc/ca-certificates /etc/pki/ca-trust /etc/pki/tls/certs /etc/pki/tls/cert.pem\
              """
                  .split("\\s+", -1))
          .map(Path::of)
          .toList();

  private static final List<String> CONFINEMENT =
      List.of(
          "bwrap",
          "--unshare-all",
          "--share-net",
          "--as-pid-1",
          "--die-with-parent",
          "--new-session",
          "--cap-drop",
          "ALL",
          "--proc",
          "/proc",
          "--dev",
          "/dev",
          "--chdir",
          "/");

  private record Entry(Path target, List<String> arguments) {
    static Entry of(Mount mount) {
      String kind = mount.isWritable() ? "--bind" : "--ro-bind";
      return new Entry(
          mount.target(), List.of(kind, mount.source().toString(), mount.target().toString()));
    }
  }

  private final List<Path> hidden;
  private final @Nullable String whyNotIsolated;

  private Sandbox(List<Path> hidden, @Nullable String whyNotIsolated) {
    this.hidden = hidden;
    this.whyNotIsolated = whyNotIsolated;
  }

  /** Tries bubblewrap out, since many containers have it but may not make namespaces. */
  static Sandbox discover(List<Path> hidden) {
    var working = new Sandbox(hidden, null);
    try {
      Process trial =
          new ProcessBuilder(working.confine(List.of("/bin/true"), List.of(), List.of(), false))
              .redirectErrorStream(true)
              .start();
      String output = new String(trial.getInputStream().readAllBytes(), UTF_8).strip();
      return trial.onExit().join().exitValue() == 0
          ? working
          : new Sandbox(hidden, "bubblewrap does not work here (" + output + ")");
    } catch (IOException _) {
      return new Sandbox(hidden, "bubblewrap is not installed");
    }
  }

  boolean isolates() {
    return whyNotIsolated == null;
  }

  String warning() {
    return "code is not isolated, as %s: it can read and write the agent's files, its home and token among them, and see and signal its processes. There is no /workspace; use the current folder"
        .formatted(whyNotIsolated);
  }

  /** For code that has failed for want of the sandbox's working folder. */
  String workspaceHint() {
    return ("There is no /workspace, as %s. Install bubblewrap on the agent's machine (apt install"
            + " bubblewrap) and let it make user namespaces, or write to the current folder.")
        .formatted(whyNotIsolated);
  }

  /** Where a confined command finds a mount. */
  String pathOf(Mount mount) {
    return (isolates() ? mount.target() : mount.source()).toString();
  }

  /**
   * Makes the command line.
   *
   * @param visible read-only and at their own paths; those that do not exist are left out
   */
  List<String> confine(
      List<String> command, List<Mount> mounts, Collection<Path> visible, boolean usesGpus)
      throws IOException {
    if (!isolates()) {
      return command;
    }
    List<Entry> entries = new ArrayList<>(mounts.stream().map(Entry::of).toList());
    List<Path> secrets = realPathsOf(hidden);
    List<String> covers = new ArrayList<>();
    for (Path path : outermost(visible, secrets)) {
      Path real = path.toRealPath();
      entries.add(Entry.of(new Mount(real, path, false)));
      secrets.stream()
          .filter(secret -> secret.startsWith(real))
          .map(secret -> path.resolve(real.relativize(secret)))
          .forEach(cover -> covers.add(cover.toString()));
    }
    covers.forEach(cover -> entries.add(new Entry(Path.of(cover), List.of("--tmpfs", cover))));
    List<String> line = new ArrayList<>(CONFINEMENT);
    // A mount covers those made before it below the same path.
    entries.sort(Comparator.comparingInt(entry -> entry.target().getNameCount()));
    entries.forEach(entry -> line.addAll(entry.arguments()));
    // Files written there would be memory that nothing counts.
    covers.forEach(cover -> line.addAll(List.of("--remount-ro", cover)));
    if (usesGpus) {
      try (var devices = Files.newDirectoryStream(Path.of("/dev"), "nvidia*")) {
        devices.forEach(
            device -> line.addAll(List.of("--dev-bind", device.toString(), device.toString())));
      }
    }
    line.add("--");
    line.addAll(command);
    return line;
  }

  /**
   * Links are mounted with what they lead to. Nothing is mounted twice, as a link may be in the
   * way.
   */
  private static List<Path> outermost(Collection<Path> visible, List<Path> secrets)
      throws IOException {
    Set<Path> all = new TreeSet<>(realPathsOf(visible));
    Stream.concat(SYSTEM.stream(), visible.stream())
        .filter(Files::exists)
        .map(Path::normalize)
        .forEach(all::add);
    all.remove(Path.of("/"));
    return all.stream()
        .filter(
            path ->
                secrets.stream().anyMatch(path::startsWith)
                    || all.stream()
                        .noneMatch(other -> !other.equals(path) && path.startsWith(other)))
        .toList();
  }

  private static List<Path> realPathsOf(Collection<Path> paths) throws IOException {
    List<Path> real = new ArrayList<>();
    for (Path path : paths) {
      if (Files.exists(path)) {
        real.add(path.toRealPath());
      }
    }
    return real;
  }
}
