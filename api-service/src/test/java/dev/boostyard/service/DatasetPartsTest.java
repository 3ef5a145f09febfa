package dev.boostyard.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.CategoryCount;
import dev.boostyard.api.ColumnDescription;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetDescription;
import dev.boostyard.api.DatasetPreview;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uploads of several files, their limits, and looking into a dataset. */
class DatasetPartsTest extends ServiceTestBase {
  private static final String END = "--edge--\r\n";

  DatasetPartsTest() {
    super(TestService.Database.H2);
  }

  private static String part(String name, String content) {
    return "--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"%s\"\r\n\r\n%s\r\n"
        .formatted(name, content);
  }

  private Api.Answer postForm(String body) throws Exception {
    return Api.send(
        api.request("/datasets")
            .header("Content-Type", "multipart/form-data; boundary=edge")
            .POST(BodyPublishers.ofString(body)));
  }

  @Test
  void partsAreReadInNameOrderAndDescribed() throws Exception {
    String early = part("city=Köln/a.csv", "n,kind\n1,x\nNA,y\n");
    String late = part("city=Oslo/a.csv", "kind,n\ny,7.5\n");
    String empty = part("city=Rome/a.csv", "");

    Dataset dataset =
        postForm(late + part("_SUCCESS", "{}") + empty + early + END).as(Dataset.class);

    String path = "/datasets/" + dataset.id();
    assertThat(api.get(path + "/preview").as(DatasetPreview.class))
        .isEqualTo(
            new DatasetPreview(
                List.of("n", "kind", "city"),
                List.of(
                    List.of("1", "x", "Köln"),
                    List.of("NA", "y", "Köln"),
                    List.of("7.5", "y", "Oslo"))));
    List<CategoryCount> kinds = List.of(new CategoryCount("y", 2), new CategoryCount("x", 1));
    assertThat(api.get(path + "/description").as(DatasetDescription.class).columns())
        .startsWith(
            new ColumnDescription(
                "n", "numeric", "number", false, false, false, 1, 1.0, 7.5, null, List.of()),
            new ColumnDescription(
                "kind", "categorical", "category", false, false, false, 0, null, null, 2L, kinds));
    assertThat(api.listed(path + "/files?page_size=2", "name"))
        .containsExactly("city=Köln/a.csv", "city=Oslo/a.csv");
    String next = api.get(path + "/files?page_size=2").json().get("next_page_token").asString();
    assertThat(api.listed(path + "/files?page_token=" + next, "name"))
        .containsExactly("city=Rome/a.csv");
    assertThat(postForm(early + late + empty + END).as(Dataset.class).contentHash())
        .isEqualTo(dataset.contentHash());
    assertThat(postForm(early + late.replace("Oslo", "Bern") + empty + END).as(Dataset.class))
        .extracting(Dataset::contentHash)
        .isNotEqualTo(dataset.contentHash());
  }

  @Test
  void aFormOfOneFileIsThatFile() throws Exception {
    Dataset plain = api.get("/datasets/" + upload(CSV)).as(Dataset.class);

    assertThat(postForm(part("a.csv", CSV) + END).as(Dataset.class))
        .usingRecursiveComparison()
        .ignoringFields("id", "createdAt")
        .isEqualTo(plain);
  }

  @Test
  void aPreviewShowsSparseEntriesAndCutsLongCells() throws Exception {
    String sparse = "/datasets/" + upload("1 3:0.5 9:1\n0 2:4\n") + "/preview?rows=";
    String verbose = "/datasets/" + upload("n,text\n1," + "a".repeat(500) + "\n") + "/preview";

    assertThat(api.get(sparse + 1).as(DatasetPreview.class))
        .isEqualTo(
            new DatasetPreview(List.of("label", "features"), List.of(List.of("1", "3:0.5 9:1.0"))));
    assertThat(api.get(verbose).as(DatasetPreview.class).rows())
        .containsExactly(List.of("1", "a".repeat(200) + "…"));
    api.get(sparse + 1001).problem(400, "invalid_request");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../a.csv", "/etc/a.csv", "a/./b.csv", "a//b.csv", "a/", ""})
  void aPartIsNamedByAPathBelowItsFolder(String name) throws Exception {
    assertThat(postForm(part(name, CSV) + END).problem(400, "invalid_request"))
        .contains("name it by its path below its folder");
  }

  @Test
  void aFormThatCannotBeReadLeavesNothing() throws Exception {
    String good = part("a.csv", CSV);

    assertThat(postForm(good + part("b.csv", CSV + "1,2\n") + END).problem(400, "invalid_data"))
        .startsWith("b.csv, line 6");
    assertThat(postForm(good + good + END).problem(400, "invalid_request")).contains("two parts");
    assertThat(postForm(good + part("b.csv", CSV)).problem(400, "invalid_request"))
        .contains("broken off");
    assertThat(postForm(good + "--edge\r\n").problem(400, "invalid_request"))
        .contains("broken off");
    assertThat(postForm(good + "--edge").problem(400, "invalid_request")).contains("broken off");
    assertThat(
            postForm(good.replace("; filename=\"a.csv\"", "") + END)
                .problem(400, "invalid_request"))
        .contains("is not a file");
    postForm(part("_SUCCESS", "") + END).problem(400, "invalid_data");

    assertThat(service.blobFiles()).isEmpty();
  }

  @Test
  void tooLongAnUploadIsRefusedBeforeItIsSent() throws Exception {
    try (Socket socket = new Socket(service.url().getHost(), service.url().getPort())) {
      socket
          .getOutputStream()
          .write(
              "POST /api/v1/datasets HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n"
                  .formatted(service.token(), (100L << 30) + 1)
                  .getBytes(UTF_8));

      var answer = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      assertThat(answer.readLine()).startsWith("HTTP/1.1 413");
    }
  }
}
