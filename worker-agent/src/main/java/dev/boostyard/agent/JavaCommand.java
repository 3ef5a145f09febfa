package dev.boostyard.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.boostyard.node.VectorModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Command lines that run another part of Boostyard on this process's Java and class path. */
public final class JavaCommand {
  /** These make a JVM start much sooner, and run about half as fast. */
  public static final List<String> QUICK_START =
      List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  /** Below this, the usual young generation would crowd out the data. */
  private static final long SMALL_HEAP_BYTES = 640L << 20;

  private JavaCommand() {}

  /** For a node that trains at full speed; {@code bin/boostyard} gives {@code node} the same. */
  static List<String> fullSpeed(long heapBytes) {
    List<String> flags = new ArrayList<>();
    try (var file = JavaCommand.class.getResourceAsStream("node.flags")) {
      new String(file.readAllBytes(), UTF_8)
          .lines()
          .filter(l -> l.startsWith("-"))
          .forEach(flags::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (heapBytes < SMALL_HEAP_BYTES) {
      flags.add("-XX:MaxNewSize=" + heapBytes / 8);
    }
    if (System.getProperty("os.name").equals("Linux")) {
      flags.addAll(List.of("-XX:+UseTransparentHugePages", "-Xlog:pagesize=off"));
    }
    return flags;
  }

  /**
   * The flags for what {@code boostyard optimize} has cached of a program's start; none unless the
   * launcher has found the caches current.
   */
  public static List<String> startupCache(String program) {
    String folder = System.getProperty("boostyard.caches");
    return folder == null ? List.of() : startupCache(folder, program);
  }

  static List<String> startupCache(String folder, String program) {
    List<String> flags = new ArrayList<>(List.of("-Dboostyard.caches=" + folder));
    Path cache = Path.of(folder, program + ".aot");
    if (Files.exists(cache)) {
      flags.addAll(List.of("-XX:AOTCache=" + cache, "-Xlog:aot*=off"));
      flags.addAll(bootJar(folder, program));
    }
    return flags;
  }

  /**
   * The jar that a cache was made with, if any, and the flags for it. It holds classes of one Java,
   * and another may have rewritten it since this process started.
   */
  private static List<String> bootJar(String folder, String program) {
    String java = Runtime.version().version().stream().map(String::valueOf).collect(joining("."));
    try {
      if (!Files.readString(Path.of(folder, "ready")).strip().equals(java)) {
        return List.of();
      }
      List<String> flags = new ArrayList<>(Files.readAllLines(Path.of(folder, program + ".flags")));
      flags.add("-Xbootclasspath/a:" + Path.of(folder, program + ".jar"));
      return flags;
    } catch (IOException _) {
      return List.of();
    }
  }

  public static List<String> of(List<String> flags, Class<?> main, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.add(VectorModule.JVM_FLAG);
    command.add("--enable-native-access=ALL-UNNAMED");
    command.add("--sun-misc-unsafe-memory-access=allow");
    String added = System.getenv().getOrDefault("BOOSTYARD_CHILD_JAVA_OPTS", "").strip();
    if (!added.isEmpty()) {
      command.addAll(List.of(added.split("\\s+")));
    }
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(arguments);
    return command;
  }
}
