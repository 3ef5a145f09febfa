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

  private JavaCommand() {}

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
