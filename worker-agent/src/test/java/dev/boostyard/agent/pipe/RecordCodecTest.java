package dev.boostyard.agent.pipe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.agent.pipe.NodeMessage.Result;
import dev.boostyard.agent.pipe.NodeMessage.Success;
import dev.boostyard.agent.pipe.NodeMessage.Work;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.collective.ListenAddress;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.testing.Fuzzer;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecordCodecTest {
  private static NodeMessage sent(NodeMessage message) {
    return RecordCodec.decode(
        NodeMessage.class, ByteBuffer.wrap(RecordCodec.encode(message, NodeMessage.class)));
  }

  @Test
  void aSpecArrivesWithEveryKindOfJsonValue() {
    JobSpec spec =
        JobSpec.builder()
            .data(
                JobData.builder()
                    .train("größe 🌲")
                    .eval("valid", "b")
                    .validationFraction(0.2)
                    .build())
            .param("seed", BigInteger.TEN.pow(30))
            .param("nested", Arrays.asList(1, 2L, 0.5, true, null, Map.of("a", List.of("b"))))
            .build();
    var work =
        new Work(
            spec,
            Map.of(),
            Map.of("own", new LocalDataset("/a", Map.of())),
            null,
            2,
            new ListenAddress("a", "b", 0, 1),
            7,
            List.of(0, 2));

    assertThat(sent(work)).isEqualTo(work);
  }

  @Test
  void soDoTheParametersThatTrainingReports() {
    Map<String, Object> given =
        Map.of(
            "objective",
            "reg:quantileerror",
            "quantile_alpha",
            "[0.1,0.9]",
            "eval_metric",
            "rmse,mae",
            "base_score",
            0.5,
            "monotone_constraints",
            Map.of("a", 1),
            "interaction_constraints",
            "[[0,1]]",
            "feature_weights",
            "[1,2]");
    var success = new Success(new Result(3, Parameters.of(given).withDefaults()));

    assertThat(sent(success)).isEqualTo(success);
  }

  @Test
  void damagedBytesAreRefusedOrReadAsAnotherValue() throws Exception {
    byte[] sound = RecordCodec.encode(Signature.EMPTY.select(List.of("a", "b")), Signature.class);

    new Fuzzer(List.of(sound), List.of("a"), IllegalArgumentException.class)
        .run(300, (bytes, _) -> RecordCodec.decode(Signature.class, ByteBuffer.wrap(bytes)));
  }
}
