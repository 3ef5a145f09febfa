package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.api.AllowedSource;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetPreview;
import dev.boostyard.api.DatasetStatus;
import dev.boostyard.api.StoredModel;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.DatasetFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;

class RegisteredDataTest extends ServiceTestBase {
  @TempDir Path root;
  private Path folder;
  private AllowedSource grant;

  RegisteredDataTest() {
    super(TestService.Database.POSTGRESQL);
  }

  @BeforeEach
  void allowAFolder() throws Exception {
    folder = Files.createDirectory(root.resolve("ours"));
    grant = allow(folder + "/");
  }

  @AfterEach
  void withdrawEverything() throws Exception {
    for (String id : api.listed("/sources", "id")) {
      api.delete("/sources/" + id).expect(204);
    }
  }

  private AllowedSource allow(Object prefix) throws Exception {
    return api.post("/sources", "{'prefix': '%s'}".formatted(prefix)).as(AllowedSource.class);
  }

  private Api.Answer register(Object source) throws Exception {
    return api.post("/datasets/register", "{'source': '%s'}".formatted(source));
  }

  private Dataset scanned(Api.Answer registration) {
    Dataset registered = registration.expect(201).as(Dataset.class);
    assertThat(registered.status()).isEqualTo(DatasetStatus.SCANNING);
    return eventually()
        .until(
            () -> api.get("/datasets/" + registered.id()).as(Dataset.class),
            dataset -> dataset.status() != DatasetStatus.SCANNING);
  }

  private Api.Answer train(Dataset dataset) throws Exception {
    return api.post(
        "/jobs", "{'data': {'train': '%s', 'label': 'churned'}}".formatted(dataset.id()));
  }

  @Test
  void aRegisteredFileIsLikeItsUpload() throws Exception {
    String text = "Title\n" + CSV + "40,pro,no\n".repeat(200_000);
    Path file = Files.writeString(folder.resolve("a.csv"), text);

    Dataset dataset = scanned(register(file));

    assertThat(dataset.source()).isEqualTo(file.toString());
    assertThat(dataset)
        .usingRecursiveComparison()
        .ignoringFields("id", "createdAt", "source")
        .isEqualTo(api.get("/datasets/" + upload(text)).as(Dataset.class));
    api.delete("/datasets/" + dataset.id()).expect(204);
    assertThat(file).exists();
  }

  @Test
  void filesArePinnedAndOneThatChangesIsNamed() throws Exception {
    Path first = Files.writeString(folder.resolve("a.csv"), CSV);
    Files.writeString(folder.resolve("_SUCCESS"), "");
    String path = "/datasets/" + scanned(register(folder)).id();

    Files.writeString(folder.resolve("0.csv"), CSV);
    Files.delete(folder.resolve("_SUCCESS"));
    assertThat(api.get(path + "/preview").as(DatasetPreview.class).rows()).hasSize(4);
    assertThat(api.listed(path + "/files", "version"))
        .containsExactly(Files.getLastModifiedTime(first).toString());

    Files.writeString(first, CSV + "1,pro,no\n");
    assertThat(api.get(path + "/preview").problem(400, "invalid_source"))
        .startsWith(first + " has changed");
  }

  @Test
  void aScanThatFailsSaysWhyAndTakesNoJob() throws Exception {
    Path file = Files.writeString(folder.resolve("a.csv"), CSV + "Total,,\n");

    Dataset failed = scanned(register(file));

    assertThat(failed.status()).isEqualTo(DatasetStatus.FAILED);
    assertThat(failed.error().code()).isEqualTo("invalid_data");
    assertThat(train(failed).problem(409, "dataset_not_ready")).contains("a.csv, line 6");
    String again = "{'source': '%s', 'read_options': {'totals': '%s'}}";
    api.post("/datasets/register", again.formatted(file, "x")).problem(400, "invalid_parameter");
    assertThat(scanned(api.post("/datasets/register", again.formatted(file, "drop"))).rows())
        .isEqualTo(4);
  }

  @Test
  void nothingOutsideTheAllowedFoldersIsRead() throws Exception {
    Path outside = Files.writeString(root.resolve("theirs.csv"), CSV);
    Path link = Files.createSymbolicLink(folder.resolve("a.csv"), outside);
    allow(service.home());

    for (Object source :
        List.of(outside, folder + "/../theirs.csv", link, folder, service.home() + "/token")) {
      register(source).problem(403, "source_not_allowed");
    }
    register("ours/a.csv").problem(400, "invalid_source");
    register(folder + "/absent.csv").problem(400, "invalid_source");
    api.post("/sources", "{'prefix': 'data'}").problem(400, "invalid_source");
    assertThat(api.listed("/datasets", "id")).isEmpty();
  }

  @Test
  void aWithdrawnPrefixClosesItsDatasets() throws Exception {
    Dataset dataset = scanned(register(Files.writeString(folder.resolve("a.csv"), CSV)));
    assertThat(allow(folder)).isEqualTo(grant);

    api.delete("/sources/" + grant.id()).expect(204);

    train(dataset).problem(403, "source_not_allowed");
    api.get("/datasets/" + dataset.id() + "/preview").problem(403, "source_not_allowed");
  }

  @Test
  void anAgentIsToldWhereTheDataLiesAndGetsNoneOfItFromTheService() throws Exception {
    Files.writeString(folder.resolve("a.csv"), CSV);
    Dataset dataset = scanned(register(folder));
    FakeAgent agent = connect("agent", 1);

    train(dataset).expect(201);

    Assignment assignment = agent.awaitAssignments(nodes -> !nodes.isEmpty()).getFirst();
    DatasetFiles files = assignment.getDatasetsOrThrow(dataset.id());
    assertThat(files.hasSource()).isFalse();
    assertThat(files.getReference().getLocation()).isEqualTo(folder.toString());
    assertThat(files.getReference().getAllowedPrefixesList()).containsExactly(folder.toString());
    assertThat(agent.read(assignment.getNode(), files.getManifest().getKey(), 0, 4)).hasSize(4);
    assertThatThrownBy(() -> agent.read(assignment.getNode(), files.getSource().getKey(), 0, 0))
        .hasMessageStartingWith("PERMISSION_DENIED");
    api.delete("/datasets/" + dataset.id()).problem(409, "dataset_in_use");
  }

  @Test
  void aTeamReadsOnlyItsOwnPrefixesDatasetsAndModels() throws Exception {
    Path file = Files.writeString(folder.resolve("a.csv"), CSV);
    String dataset = scanned(register(file)).id();
    String ourModel = api.upload("/models", modelFile()).as(StoredModel.class).id();
    String row = "{'rows': [{'age': 1, 'plan': 'pro'}]}";
    api.post("/models/" + ourModel + "/predict", row).expect(200);
    Api others = memberOf("others");
    String theirModel =
        "/models/" + others.upload("/models", modelFile()).as(StoredModel.class).id();
    String registration = "{'source': '%s'}".formatted(file);

    assertThat(others.listed("/sources", "id")).isEmpty();
    others.post("/sources", "{'prefix': '/'}").problem(403, "forbidden");
    others.post("/datasets/register", registration).problem(403, "source_not_allowed");
    for (String view : List.of("", "/description", "/preview", "/files")) {
      others.get("/datasets/" + dataset + view).problem(404, "dataset_not_found");
    }
    others
        .post(theirModel + "/batch-predict?dataset=" + dataset, "")
        .problem(404, "dataset_not_found");
    others.post("/models/" + ourModel + "/predict", row).problem(404, "model_not_found");

    api.post("/sources", "{'prefix': '%s', 'team': 'others'}".formatted(folder)).expect(201);
    assertThat(others.listed("/sources", "team")).containsExactly("others");
    others.post("/datasets/register", registration).expect(201);
  }

  @Test
  void aScanThatADeadReplicaHeldIsTakenOverWhenItsClaimEnds() throws Exception {
    Path file = Files.writeString(folder.resolve("a.csv"), CSV);
    Dataset first = scanned(register(file));
    var database = new JdbcTemplate(service.bean(DataSource.class));
    String firstScan = database.queryForObject("select scan_key from datasets", String.class);
    Files.delete(service.home().resolve("blobs").resolve(firstScan));
    database.update(
        "update datasets set scan_key = null, scan_size = null, scan_hash = null, scan_claim = ?,"
            + " scan_due_at = ?",
        UUID.randomUUID(),
        first.createdAt().plusSeconds(2).atOffset(ZoneOffset.UTC));
    String preview = "/datasets/" + first.id() + "/preview";

    scanned(register(file));
    assertThat(api.get(preview).problem(409, "dataset_not_ready")).contains("still being scanned");
    service.pass(2);

    eventually().until(() -> api.get(preview).status() == 200);
    assertThat(api.get("/datasets/" + first.id()).as(Dataset.class)).isEqualTo(first);
  }
}
