package dev.boostyard.agent;

import dev.boostyard.node.VectorModule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Command lines that run another part of Boostyard on this process's Java and class path. */
public final class JavaCommand {
  /** These make a JVM start much sooner, and run about half as fast. */
  public static final List<String> QUICK_START =
      List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  /**
   * For a node that trains at full speed; {@code bin/boostyard} gives {@code node} the same. Its
   * large arrays live long, so the young generation is small, and are aligned so that no row or
   * histogram slot lies across two cache lines. Vector kernels wait for the compiler: until it is
   * done they are a hundred times slower, and only take its processor.
   */
  static final List<String> FULL_SPEED =
      List.of(
          "-XX:ObjectAlignmentInBytes=32",
          "-XX:+UseParallelGC",
          "-XX:InitialRAMPercentage=10",
          "-XX:MaxNewSize=96m",
          "-XX:MaxTenuringThreshold=1",
          "-XX:CompileCommand=quiet",
          "-XX:CompileCommand=BackgroundCompilation,*.kernel.Vector*::*,false");

  private JavaCommand() {}

  /**
   * The flags for what {@code boostyard optimize} has cached of a program's start; none unless the
   * launcher has found the caches current.
   */
  public static List<String> startupCache(String program) {
    String folder = System.getProperty("boostyard.caches");
    return folder == null
        ? List.of()
        : List.of(
            "-Dboostyard.caches=" + folder,
            "-XX:AOTCache=" + Path.of(folder, program + ".aot"),
            "-Xlog:aot*=off");
  }

  public static List<String> of(List<String> flags, Class<?> main, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.add(VectorModule.JVM_FLAG);
    command.add("--enable-native-access=ALL-UNNAMED");
    command.add("--sun-misc-unsafe-memory-access=allow");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(arguments);
    return command;
  }
}
