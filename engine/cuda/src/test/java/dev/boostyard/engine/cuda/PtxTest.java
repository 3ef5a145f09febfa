package dev.boostyard.engine.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.testing.Checkout;
import dev.boostyard.testing.GpuStandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The emulation runs the kernels' source. These hold the committed PTX to that source. */
class PtxTest {
  private static final String PTX = Ptx.ofKernels().text();

  private static final Pattern FLOAT_INSTRUCTION =
      Pattern.compile("\\b[a-z][a-z0-9.]*\\.b?f(16|32|64)[a-z0-9.]*");

  /**
   * Without {@code .rn}, the assembler may fuse a multiply and an add. The only fused operations in
   * the Java are of doubles.
   */
  private static final Pattern ROUNDS_AS_JAVA_DOES =
      Pattern.compile(
          String.join(
              "|",
              "(add|sub|mul|div|rcp|sqrt)\\.rn\\.f(32|64)",
              "fma\\.rn\\.f64",
              "cvt\\.(f64\\.f32|rn\\.f32\\.f64|rn\\.f64\\.[su](32|64)|rzi\\.[su](32|64)\\.f32)",
              "(abs|neg|mov|selp|setp\\.(?!ftz)[a-z]+|(ld|st)[a-z0-9.]+)\\.f(32|64)"));

  @Test
  void isBuiltFromTheCurrentSource() throws IOException, NoSuchAlgorithmException {
    var digest = MessageDigest.getInstance("SHA-256");
    try (Stream<Path> files = Files.list(Checkout.root().resolve("engine/cuda/src/main/cuda"))) {
      for (Path file : files.filter(f -> f.toString().matches(".*\\.cuh?")).sorted().toList()) {
        digest.update(Files.readAllBytes(file));
      }
    }

    assertThat(PTX.lines().findFirst().orElseThrow())
        .as("the kernels have changed: run scripts/gpu-ptx")
        .endsWith(HexFormat.of().formatHex(digest.digest()));
  }

  @Test
  void suitsTheOldestDriverAndCard() {
    assertThat(PTX.lines()).contains(".version 8.0", ".target sm_75");
  }

  @Test
  void holdsOnlyArithmeticThatRoundsAsJavaDoes() {
    assertThat(find(FLOAT_INSTRUCTION, PTX)).contains("div.rn.f64", "mul.rn.f32");
    assertThat(inexact(PTX)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mul.f32",
        "add.f64",
        "fma.rn.f32",
        "mad.rn.f64",
        "div.approx.f32",
        "div.full.f32",
        "ex2.approx.f32",
        "add.rn.ftz.f32",
        "add.rz.f64",
        "setp.lt.ftz.f32",
        "cvt.ftz.f64.f32",
        "max.f32",
        "atom.global.add.f32"
      })
  void wouldNoticeOtherArithmetic(String instruction) {
    assertThat(inexact("\t@%p1 " + instruction + " \t%f1, %f2, %f3;")).containsExactly(instruction);
  }

  /** In shared memory, a 64-bit addition becomes a compare-and-swap loop. */
  @Test
  void addsToSharedMemoryIn32Bits() {
    assertThat(find(Pattern.compile("\\b(atom|red)\\.\\S+"), PTX))
        .contains("atom.shared.add.u32")
        .allMatch(instruction -> instruction.matches("\\w+\\.(global\\..*|shared\\..*32)"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_75", "sm_90"})
  void assemblesWithoutSpills(String architecture, @TempDir Path folder) throws IOException {
    GpuStandIn.assumeSupportedPlatform();
    Optional<Path> ptxas = GpuStandIn.onPath("ptxas");
    Checkout.requireProgram(ptxas.isPresent(), "ptxas is missing (conda-forge's cuda-nvcc-tools)");
    Files.writeString(folder.resolve("kernels.ptx"), PTX);

    Process process =
        new ProcessBuilder(
                ptxas.orElseThrow().toString(),
                "--verbose",
                "--warning-as-error",
                "--gpu-name=" + architecture,
                "kernels.ptx")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String report = new String(process.getInputStream().readAllBytes(), UTF_8);

    assertThat(process.onExit().join().exitValue()).as(report).isZero();
    assertThat(report.lines().filter(line -> line.contains("spill")).map(String::strip))
        .hasSameSizeAs(find(Pattern.compile("\\.entry "), PTX))
        .containsOnly("0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads");
  }

  private static List<String> inexact(String ptx) {
    return find(FLOAT_INSTRUCTION, ptx).stream()
        .filter(ROUNDS_AS_JAVA_DOES.asMatchPredicate().negate())
        .toList();
  }

  private static List<String> find(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(MatchResult::group).toList();
  }
}
