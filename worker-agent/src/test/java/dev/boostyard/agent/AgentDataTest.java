package dev.boostyard.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.blobs.S3Settings;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Blob;
import dev.boostyard.protocol.v1.DatasetFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentDataTest {
  @TempDir Path blobs;

  private String fileOf(String key, long size) {
    var files =
        DatasetFiles.newBuilder()
            .setSource(Blob.newBuilder().setKey(key).setSizeBytes(size))
            .build();
    return new AgentData(new DataSettings(Path.of(""), 0, S3Settings.none(), Map.of(), blobs))
        .datasetsOf(Assignment.newBuilder().putDatasets("id", files).build())
        .get("id")
        .source()
        .file();
  }

  @Test
  void anUploadIsReadInPlaceOnlyIfAllOfItIsHere() throws IOException {
    Path here = Files.writeString(blobs.resolve("here"), "x,y\n");

    assertThat(fileOf("here", 4)).isEqualTo(here.toString());
    assertThat(fileOf("here", 5)).isNull();
    assertThat(fileOf("elsewhere", 0)).isNull();
  }
}
