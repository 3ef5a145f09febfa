package dev.boostyard.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ApiJsonTest {
  private final JsonMapper json = ApiJson.mapper();

  @Test
  void aJobIsFlatAndReadsBack() {
    JobSpec spec =
        JobSpec.builder()
            .name("a")
            .numNodes(2)
            .param("eta", 0.1)
            .data(JobData.builder().train("d").labelColumn("y").eval("valid", "e").build())
            .build();
    Job job =
        new Job(
            "id",
            spec,
            "default",
            JobStatus.CREATED,
            null,
            1,
            new Progress(0, 100),
            null,
            null,
            null,
            List.of(),
            Instant.EPOCH,
            null,
            null,
            null,
            null,
            null,
            null);

    JsonNode tree = json.valueToTree(job);

    assertThat(tree.get("num_nodes").asInt()).isEqualTo(2);
    assertThat(tree.get("status").asString()).isEqualTo("Created");
    assertThat(tree.at("/data/label").asString()).isEqualTo("y");
    assertThat(json.readValue(tree.toString(), Job.class)).isEqualTo(job);
  }

  @Test
  void fieldsOfLaterReleasesAreSkipped() {
    assertThat(json.readValue("{\"round\": 1, \"total\": 2, \"seconds_left\": 3}", Progress.class))
        .isEqualTo(new Progress(1, 2));
  }

  @Test
  void oneOutputIsANumberAndSeveralAreAList() {
    Outputs[] outputs = {new Outputs(List.of(0.1f)), new Outputs(List.of(0.25f, 0.75f))};

    assertThat(json.writeValueAsString(outputs)).isEqualTo("[0.1,[0.25,0.75]]");
    assertThat(json.readValue("[0.1,[0.25,0.75]]", Outputs[].class)).isEqualTo(outputs);
  }

  @Test
  void memoryIsReadAndWritten() {
    assertThat(Quantities.parseBytes("1.5Gi")).isEqualTo(3L << 29);
    assertThat(Quantities.parseBytes("2M")).isEqualTo(2_000_000);
    assertThat(Quantities.formatBytes(3L << 29)).isEqualTo("1.5Gi");
    assertThat(Quantities.formatBytes(0)).isEqualTo("0");
  }
}
