package dev.boostyard.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobStatus;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests share one service for each database, and leave it empty. */
abstract class ServiceTestBase {
  static final String CSV = "age,plan,churned\n31,basic,no\n52,pro,yes\n,pro,no\n45,basic,yes\n";

  static final int MAX_QUEUED_JOBS = 12;
  private static final String[] LIMITS = {
    "--boostyard.max-queued-jobs=" + MAX_QUEUED_JOBS,
    "--boostyard.max-step-log=1MB",
    "--boostyard.max-model=8MB"
  };

  private final TestService.Database database;
  private final List<Api> teams = new ArrayList<>();
  private final List<FakeAgent> agents = new ArrayList<>();
  TestService service;
  Api api;

  @RegisterExtension final BeforeEachCallback sharedService = this::findService;

  ServiceTestBase(TestService.Database database) {
    this.database = database;
  }

  private void findService(ExtensionContext context) {
    service =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .computeIfAbsent(database, _ -> new TestService(database, LIMITS), TestService.class);
    api = new Api(service);
    teams.add(api);
  }

  @AfterEach
  void deleteEverything() throws Exception {
    agents.forEach(FakeAgent::close);
    for (Api team : teams) {
      for (String name : team.listed("/jobs", "name")) {
        team.delete("/jobs/" + name).expect(204);
      }
      removeVersions(team);
      for (String list : List.of("/datasets", "/models")) {
        for (String id : team.listed(list, "id")) {
          team.delete(list + "/" + id).expect(204);
        }
      }
    }
    eventually()
        .untilAsserted(() -> assertThat(api.listed("/agents", "connected")).doesNotContain("true"));
    eventually().untilAsserted(() -> assertThat(service.blobFiles()).isEmpty());
  }

  static void removeVersions(Api team) throws Exception {
    for (String name : team.listed("/registry", "name")) {
      for (String alias : team.get("/registry/" + name).json().get("aliases").propertyNames()) {
        team.delete("/registry/%s/aliases/%s".formatted(name, alias)).expect(204);
      }
    }
    for (List<String> names = team.listed("/registry", "name");
        !names.isEmpty();
        names = team.listed("/registry", "name")) {
      for (String name : names) {
        for (String version : team.listed("/registry/" + name + "/versions", "version")) {
          team.delete("/models/" + name + "@" + version).expect(204);
        }
      }
    }
  }

  static ConditionFactory eventually() {
    return await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread();
  }

  static byte[] modelFile() throws IOException {
    try (InputStream file = ServiceTestBase.class.getResourceAsStream("/two-trees.json")) {
      return file.readAllBytes();
    }
  }

  String upload(String csv) throws Exception {
    return api.upload("/datasets?filename=a.csv", csv.getBytes(UTF_8)).as(Dataset.class).id();
  }

  /** A member of another team, whose things are also deleted after the test. */
  Api memberOf(String team) throws Exception {
    teams.add(api.with(api.newToken("'role': 'member', 'team': '%s'".formatted(team))));
    return teams.getLast();
  }

  Job submit(String name, int nodes) throws Exception {
    return submit(api, name, "'num_nodes': " + nodes).as(Job.class);
  }

  /** Submits a job with the given fields beside its name and data. */
  static Api.Answer submit(Api team, String name, String fields) throws Exception {
    String data = team.upload("/datasets", CSV.getBytes(UTF_8)).as(Dataset.class).id();
    return team.post(
        "/jobs",
        "{'name': '%s', %s, 'data': {'train': '%s', 'label': 'churned'}}"
            .formatted(name, fields, data));
  }

  void awaitReason(String job, String reason) {
    eventually().untilAsserted(() -> assertThat(api.job(job).reason()).contains(reason));
  }

  /** An agent process that has not dialled yet. */
  FakeAgent newAgent(String name, int slots) {
    FakeAgent agent = new FakeAgent(service, name, slots);
    agents.add(agent);
    return agent;
  }

  FakeAgent connect(String name, int slots) throws Exception {
    FakeAgent agent = newAgent(name, slots);
    agent.dial();
    return agent;
  }

  Job awaitStatus(String name, JobStatus status) {
    return eventually().until(() -> api.job(name), job -> job.status() == status);
  }
}
