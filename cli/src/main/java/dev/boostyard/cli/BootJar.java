package dev.boostyard.cli;

import dev.boostyard.node.VectorModule;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFile.ClassHierarchyResolverOption;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import picocli.CommandLine;

/**
 * Copies the classes that Java would leave out of a node's start-up cache into a jar for the boot
 * class path, from where it takes them. Loading and linking them anew is a tenth of a node's start.
 *
 * <ul>
 *   <li>The Vector API is an incubator module, which Java does not cache.
 *   <li>Picocli is compiled for Java 5, whose classes lack the stack maps that a cache needs.
 * </ul>
 */
final class BootJar {
  private static final String VECTOR_API = "jdk.incubator.vector";

  private BootJar() {}

  /** Writes the jar to the given path, and prints the JVM flags that must go with it. */
  static void main(String[] arguments) throws IOException, URISyntaxException {
    var picocli =
        Path.of(CommandLine.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    var file = new BufferedOutputStream(Files.newOutputStream(Path.of(arguments[0])));
    try (var jar = new ZipOutputStream(file);
        FileSystem ofPicocli = FileSystems.newFileSystem(picocli)) {
      jar.setLevel(Deflater.NO_COMPRESSION);
      copy(Path.of(URI.create("jrt:/" + VECTOR_API)), UnaryOperator.identity(), jar);
      copy(ofPicocli.getPath("/"), BootJar::withStackMaps, jar);
    }
    vectorFlags().forEach(System.out::println);
  }

  private static void copy(Path root, UnaryOperator<byte[]> change, ZipOutputStream jar)
      throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        String name = root.relativize(file).toString();
        if (name.endsWith(".class") && !name.endsWith("module-info.class")) {
          jar.putNextEntry(new ZipEntry(name));
          jar.write(change.apply(Files.readAllBytes(file)));
        }
      }
    }
  }

  /** Code that passes through a transform gets the stack maps that its version calls for. */
  private static byte[] withStackMaps(byte[] oldClass) {
    ClassTransform toJava8 =
        (builder, element) ->
            builder.with(
                element instanceof ClassFileVersion
                    ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                    : element);
    ClassFile files =
        ClassFile.of(
            ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofResourceParsing(BootJar.class.getClassLoader())));
    return files.transformClass(
        files.parse(oldClass),
        toJava8.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
  }

  /** What loading the module would have done: turned on its intrinsics, and shown it internals. */
  private static Stream<String> vectorFlags() {
    return Stream.concat(
        Stream.of(
            "-D" + VectorModule.ON_BOOT_PATH + "=true",
            "-XX:+UnlockExperimentalVMOptions",
            "-XX:+EnableVectorSupport",
            "-XX:+EnableVectorReboxing",
            "-XX:+EnableVectorAggressiveReboxing"),
        Object.class.getModule().getDescriptor().exports().stream()
            .filter(exported -> exported.targets().contains(VECTOR_API))
            .map(exported -> "--add-exports=java.base/" + exported.source() + "=ALL-UNNAMED")
            .sorted());
  }
}
