package dev.boostyard.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.node.VectorModule;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The flags make a node wait for its kernels' compilation, so what the JIT reports is no race. */
class NodeFlagsTest {
  static final class WarmingUp {
    static void main() {
      VectorModule.load();
      Kernels.best();
    }
  }

  @Test
  void warmedUpKernelsAreOptimisedWithNoHelperLeftAsACall() throws Exception {
    List<String> flags = new ArrayList<>(JavaCommand.fullSpeed(1L << 30));
    flags.add("-XX:+UnlockDiagnosticVMOptions");
    flags.add("-XX:CompileCommand=PrintCompilation,*.kernel.Vector*::*");
    flags.add("-XX:CompileCommand=PrintInlining,*.kernel.Vector*::*");
    Process node =
        new ProcessBuilder(JavaCommand.of(flags, WarmingUp.class, List.of()))
            .redirectErrorStream(true)
            .start();

    List<String> report = node.inputReader().readAllLines();

    assertThat(node.waitFor()).as("%s", report).isZero();
    for (String kernel : List.of("addColumns", "gather", "gatherSlices", "sumNarrow", "sumWide")) {
      assertThat(report.stream().filter(line -> line.contains("VectorKernels::" + kernel + " (")))
          .as("%s is compiled at the highest tier", kernel)
          .anyMatch(line -> line.matches(".* b +4 .*"));
    }
    assertThat(report.stream().filter(line -> line.contains("low call site frequency"))).isEmpty();
  }
}
