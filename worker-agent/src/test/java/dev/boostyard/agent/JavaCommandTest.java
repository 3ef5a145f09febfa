package dev.boostyard.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaCommandTest {
  @TempDir Path caches;

  @BeforeEach
  void writeCaches() throws IOException {
    Files.createFile(caches.resolve("node.aot"));
    Files.writeString(caches.resolve("node.flags"), "-Done=1\n-Dtwo=2\n");
  }

  private List<String> flagsAfterCachingBy(String java) throws IOException {
    Files.writeString(caches.resolve("ready"), java + "\n");
    return JavaCommand.startupCache(caches.toString(), "node");
  }

  @Test
  void aNodesCacheComesWithItsJarAndItsFlags() throws IOException {
    assertThat(flagsAfterCachingBy(System.getProperty("java.version")))
        .contains("-Done=1", "-Dtwo=2", "-Xbootclasspath/a:" + caches.resolve("node.jar"));
  }

  @Test
  void theJarOfAnotherJavaIsLeftOut() throws IOException {
    assertThat(flagsAfterCachingBy("99.0.1")).noneMatch(flag -> flag.matches(".*(jar|one=1)"));
  }
}
