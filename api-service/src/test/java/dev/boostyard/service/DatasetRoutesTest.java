package dev.boostyard.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetColumn;
import dev.boostyard.api.ReadOptions;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class DatasetRoutesTest extends ServiceTestBase {
  DatasetRoutesTest() {
    super(TestService.Database.H2);
  }

  @Test
  void anUploadIsDescribed() throws Exception {
    Dataset dataset =
        api.upload("/datasets?filename=churn.csv", CSV.getBytes(UTF_8))
            .expect(201)
            .as(Dataset.class);

    assertThat(dataset.rows()).isEqualTo(4);
    assertThat(dataset.sizeBytes()).isEqualTo(CSV.length());
    assertThat(dataset.columns())
        .containsExactly(
            new DatasetColumn("age", "numeric", 1),
            new DatasetColumn("plan", "categorical", 0),
            new DatasetColumn("churned", "categorical", 0));
    assertThat(api.get("/datasets/" + dataset.id()).as(Dataset.class)).isEqualTo(dataset);
  }

  @Test
  void readOptionsAreQueryParameters() throws Exception {
    byte[] file = "title\nx;none\ny;2\nz;gone\n".getBytes(UTF_8);

    Dataset dataset =
        api.upload("/datasets?header=false&delimiter=;&skip_rows=1&missing=none&missing=gone", file)
            .as(Dataset.class);

    assertThat(dataset.columns())
        .containsExactly(
            new DatasetColumn("f0", "categorical", 0), new DatasetColumn("f1", "numeric", 2));
    assertThat(api.upload("/datasets?delimeter=;", file).problem(400, "invalid_request"))
        .contains("did you mean 'delimiter'?");
    assertThat(api.upload("/datasets?header=maybe", file).problem(400, "invalid_request"))
        .isEqualTo("header must be true or false");
  }

  @Test
  void everyOptionOfTheReaderIsOffered() {
    assertThat(ApiJson.mapper().valueToTree(ReadOptions.builder().build()).propertyNames())
        .containsExactlyInAnyOrderElementsOf(dev.boostyard.tabular.ReadOptions.NAMES);
  }

  @Test
  void libsvmStaysSparse() throws Exception {
    Dataset dataset =
        api.upload("/datasets?filename=a.txt", "1 3:1 999:2\n0 5:1\n".getBytes(UTF_8))
            .as(Dataset.class);

    assertThat(dataset.sparseFeatures()).isEqualTo(1000);
    api.post("/jobs", "{'data': {'train': '%s', 'label': 'label'}}".formatted(dataset.id()))
        .expect(201);
  }

  @Test
  void aFileThatCannotBeReadLeavesNothing() throws Exception {
    assertThat(
            api.upload("/datasets?filename=bad.csv", "a,b\n1,2\n3,4\n5,6,7\n".getBytes(UTF_8))
                .problem(400, "invalid_data"))
        .contains("bad.csv");
    api.upload("/datasets", new byte[0]).problem(400, "invalid_data");

    assertThat(service.blobFiles()).isEmpty();
  }

  @Test
  void aLargeUploadHearsWhyItWasRefused() throws Exception {
    api.upload("/datasets?header=maybe", new byte[40 << 20]).problem(400, "invalid_request");
  }

  @Test
  void aBrokenOffUploadLeavesNothing() throws Exception {
    try (Socket socket = new Socket(service.url().getHost(), service.url().getPort())) {
      socket
          .getOutputStream()
          .write(
              "POST /api/v1/datasets HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: 9999\r\n\r\n%s"
                  .formatted(service.token(), CSV)
                  .getBytes(UTF_8));
      eventually().until(() -> !service.blobFiles().isEmpty());
    }

    eventually().until(() -> service.blobFiles().isEmpty());
    assertThat(api.listed("/datasets", "id")).isEmpty();
  }
}
