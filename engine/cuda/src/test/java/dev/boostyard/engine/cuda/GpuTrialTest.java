package dev.boostyard.engine.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Time on a GPU is scarce, so the bundle's program must not be found broken there. */
@ExtendWith(StandIn.class)
class GpuTrialTest {
  @Test
  void comparesAndTimes() {
    var report = new ByteArrayOutputStream();

    boolean equal = new GpuTrial(new PrintStream(report, true, UTF_8), true).run(true);

    assertThat(report.toString(UTF_8))
        .contains("7 random jobs", "for 2 trees", "buildHistograms", "whole round")
        .endsWith("PASSED\n");
    assertThat(equal).isTrue();
  }
}
