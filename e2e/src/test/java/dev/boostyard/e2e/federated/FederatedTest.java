package dev.boostyard.e2e.federated;

import static dev.boostyard.e2e.federated.Sites.NAMES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSearch;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Step;
import dev.boostyard.api.StepStatus;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.engine.Prediction;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingResult;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Table;
import dev.boostyard.federated.MeddlingProxy;
import dev.boostyard.protocol.TrainingSpecs;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.ModelFileFormat;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.testing.Checkout;
import dev.boostyard.testing.StockSite;
import dev.boostyard.testing.TcpTap;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Federated jobs, from the sites' kits to the model. */
@ExtendWith(SharedCluster.class)
class FederatedTest {
  private static final int PATIENTS = 3000;
  private static final int MAX_BIN = 16;
  private static final float[] DOSES = new float[PATIENTS];
  private static final float[] OUTCOMES = new float[PATIENTS];

  @TempDir static Path folder;
  private static Cluster cluster;
  private static BoostyardClient client;
  private static Sites sites;

  @BeforeAll
  static void startSites(Cluster shared) throws IOException {
    cluster = shared;
    client = shared.client();
    var random = new Random(1);
    List<String> patients = new ArrayList<>();
    for (int row = 0; row < PATIENTS; row++) {
      DOSES[row] = 1 + 9 * random.nextFloat();
      OUTCOMES[row] = (DOSES[row] + 3 * random.nextFloat() + row % 3) / 16;
      patients.add(
          "patient-%d,%s,ward-%d,%s,%s"
              .formatted(row, DOSES[row], row % 3, random.nextFloat(), OUTCOMES[row]));
    }
    spread("patients", List.of("name,dose,ward,noise,outcome"), patients, 1700, 2000);
    List<String> flawed = new ArrayList<>(patients);
    flawed.set(1800, "patient-0,overdosed,ward-0,0.5,0.5");
    spread("flawed", List.of("name,dose,ward,noise,outcome"), flawed, 1700, 2000);
    Path adult = Checkout.root().resolveSibling("shared/data/adult.data");
    if (Files.exists(adult)) {
      // Only the small site in the middle has anybody from Mexico or the Netherlands.
      List<String> rows = new ArrayList<>(Files.readAllLines(adult));
      rows.removeIf(String::isBlank);
      List<String> rare = rows.stream().filter(row -> row.matches(".*(Mexico|Holand).*")).toList();
      rows.removeIf(Set.copyOf(rare)::contains);
      rows.addAll(24_000, rare);
      spread("adult", List.of(), rows, 23_500, 25_000);
    }
    sites = new Sites(cluster, folder);
    sites.start();
  }

  /** Writes the pooled file, and each site's run of its rows. */
  private static void spread(String name, List<String> header, List<String> rows, int cut, int next)
      throws IOException {
    List<List<String>> shares =
        List.of(
            rows.subList(0, cut), rows.subList(cut, next), rows.subList(next, rows.size()), rows);
    for (int i = 0; i < shares.size(); i++) {
      List<String> lines = new ArrayList<>(header);
      lines.addAll(shares.get(i));
      Files.write(
          Files.createDirectories(folder.resolve(i < 3 ? NAMES.get(i) : "pooled")).resolve(name),
          lines);
    }
  }

  @AfterAll
  static void stopSites() throws IOException {
    if (sites != null) {
      sites.close();
    }
  }

  private static JobSpec.Builder job(JobData.Builder data) {
    return JobSpec.builder()
        .sites(NAMES)
        .agentLabels(Sites.TAPPED)
        .data(data.build())
        .param("objective", "binary:logistic")
        .param("subsample", 0.8);
  }

  private static JobSpec patientsJob() {
    return job(JobData.builder().train("patients").labelColumn("outcome").ignore(List.of("name")))
        .params(
            Map.of(
                "objective",
                "binary:logistic",
                "eval_metric",
                "logloss,auc",
                "subsample",
                0.8,
                "max_bin",
                MAX_BIN,
                "max_depth",
                4))
        .numBoostRound(30)
        .build();
  }

  private static Table pooledRows(JobSpec job) {
    TrainingSpec spec = TrainingSpecs.of(job, null);
    return DataReader.of(folder.resolve("pooled").resolve(job.data().train()))
        .readShare(Collective.alone(), spec::schemaToRead);
  }

  private static TrainingResult assertTrainedAsIfPooled(Job job, JobSpec spec) {
    TrainingResult pooled =
        new Trainer(TrainingSpecs.of(spec, null)).threads(1).train(pooledRows(spec));
    assertThat(client.downloadModel(job.name(), ModelFileFormat.JSON))
        .isEqualTo(pooled.model().toBytes(ModelFormat.JSON));
    assertThat(client.getMetrics(job.name()).get("train").get("logloss"))
        .isEqualTo(pooled.metrics().get("train").get("logloss"));
    return pooled;
  }

  @Test
  @Tag("long")
  void adultGivesThePooledModelThroughAProxyThatMeddles() throws IOException {
    Checkout.sharedData("adult.data");
    JobSpec spec =
        job(JobData.builder().train("adult").labelColumn("f14")).numBoostRound(10).build();
    Job job = client.submitJob(spec);

    try (MeddlingProxy proxy = sites.proxyFor(job, 1)) {
      job = cluster.awaitComplete(job.name());
      assertThat(proxy.caused()).containsOnly(MeddlingProxy.Fault.values());
    }

    assertTrainedAsIfPooled(job, spec);
    assertThat(job.attempt()).isEqualTo(1);
    assertThat(job.steps())
        .extracting(Step::name)
        .containsExactly("node-0", "node-1", "node-2", "relay");
    assertThat(job.steps())
        .extracting(Step::agent)
        .containsExactly("site:north", "site:east", "site:south", "relays");
    assertThat(job.relay().joined()).isEqualTo(NAMES);
    assertThat(cluster.log(job.name()))
        .contains("[node-1] loaded 1500 of 32561 rows of adult")
        .anyMatch(line -> line.startsWith("[relay] site east has joined"));
  }

  @Test
  void aSearchFindsThePooledWinnerButNoRowsPredictionMayLeave() throws IOException {
    JobData data = patientsJob().data().toBuilder().folds(2).build();
    JobSpec spec =
        patientsJob().toBuilder()
            .data(data)
            .numBoostRound(3)
            .search(JobSearch.builder().trials(2).metric("logloss").build())
            .build();
    Job job = client.submitJob(spec);

    try (MeddlingProxy _ = sites.proxyFor(job, 1)) {
      job = cluster.awaitComplete(job.name());
    }

    TrainingResult pooled = assertTrainedAsIfPooled(job, spec);
    assertThat(client.results().trials(job.name()))
        .map(trial -> trial.scores())
        .isEqualTo(pooled.trials().stream().map(trial -> trial.scores()).toList());
    assertThatThrownBy(
            () ->
                client.submitJob(
                    spec.toBuilder().data(data.toBuilder().outOfFold(true).build()).build()))
        .hasMessageContaining("may not leave the sites");
  }

  @Test
  void aSiteThatReturnsResumesTheJobAndNoRowEverTravels() throws IOException {
    JobSpec spec = patientsJob();
    Job job = client.submitJob(spec);
    String name = job.name();
    List<byte[]> recording = new ArrayList<>();

    try (MeddlingProxy proxy = sites.proxyFor(job, 1)) {
      // Six exchanges a round, so the first checkpoint is due within three, and the end is far off.
      proxy.delayEveryCallBy(60);
      Running.waitUntil("some rounds", () -> client.getJob(name).progress().round() >= 6);

      sites.agentOf("east").kill();
      Running.waitUntil(
          "the job to wait",
          () -> "waiting for the site east to connect".equals(client.getJob(name).reason()));
      proxy.recording().forEach(buffer -> recording.add(buffer.toByteArray()));
    }
    sites.startAgent("east");
    try (MeddlingProxy proxy = sites.proxyFor(job, 2)) {
      cluster.awaitComplete(name);
      proxy.recording().forEach(buffer -> recording.add(buffer.toByteArray()));
    }

    TrainingResult pooled = assertTrainedAsIfPooled(job, spec);
    assertThat(cluster.log(name))
        .anyMatch(line -> line.contains("resuming after round"))
        .anyMatch(line -> line.contains("auc is approximate"));
    assertThat(client.getMetrics(name).get("train").get("auc").getLast())
        .isCloseTo(pooled.metrics().get("train").get("auc").getLast(), within(1e-4));

    recording.addAll(sites.agentTraffic());
    var traffic = new Traffic(recording);
    Prediction predicted = pooled.model().predict(pooledRows(spec));
    float[] scores = new float[PATIENTS];
    IntStream.range(0, PATIENTS).forEach(row -> scores[row] = predicted.value(row));
    assertThat(traffic.has("patient-")).as("ids").isFalse();
    assertThat(traffic.count(OUTCOMES)).as("labels").isLessThan(PATIENTS / 100);
    assertThat(traffic.count(scores)).as("scores").isLessThan(PATIENTS / 100);
    // What the docs admit to is found, so the search works: categories, cuts and each site's
    // lowest.
    assertThat(traffic.has("ward-2")).isTrue();
    assertThat(traffic.count(DOSES))
        .as("cells")
        .isBetween(3L * MAX_BIN, 4L * (MAX_BIN + 2) + PATIENTS / 100);
  }

  @Test
  void aBadCellIsQuotedOnlyInItsSitesOwnLog() throws IOException {
    String flags =
        "--sites north,east,south --label outcome --ignore name --agent-label tapped=yes";
    Command train =
        cluster.boostyard(folder, "train", "flawed", "--detach", List.of(flags.split(" ")));
    Job job = client.getJob(train.run().succeeded().out().strip());

    try (var _ = sites.proxyFor(job, 1)) {
      job = client.waitForJob(job.name(), Running.PATIENCE);
    }

    assertThat(job.status()).isEqualTo(JobStatus.FAILED);
    assertThat(job.error().message())
        .isEqualTo("site 'east' cannot read its dataset 'flawed'; the site's own log says why");
    assertThat(sites.agentOf("east").err()).contains("line 102", "overdosed");
    assertThat(new Traffic(sites.agentTraffic()).has("overdosed")).isFalse();
  }

  @Test
  @Tag("long")
  void stockClientsJoinDirectlyOrThroughTheAdaptor() throws Exception {
    String name =
        client
            .submitJob(
                JobSpec.builder()
                    .runtime("xgboost-federated")
                    .sites(NAMES)
                    .agentLabels(Sites.TAPPED)
                    .build())
            .name();
    var real = sites.relayOf(name, 1);
    String relay = client.getJob(name).relay().address();

    try (var _ = new TcpTap(new InetSocketAddress(relay.split(":", 2)[0], real.getPort()), real);
        Running adaptor =
            Command.boostyard(folder, "adaptor", relay, "--kit", sites.kit("south")).start();
        var north = new StockSite("site", relay, 0, 3, 3, sites.kit("north"));
        var east = new StockSite("site", relay, 1, 3, 3, sites.kit("east"))) {
      Running.waitUntil(
          "two sites", () -> client.getJob(name).relay().awaited().equals(List.of("south")));
      String variables = adaptor.awaitErr("waiting for XGBoost").out();
      assertThat(variables).endsWith(" FEDERATED_WORLD_SIZE=3 FEDERATED_RANK=2\n");
      try (var south = new StockSite("site", variables.split("[= ]", 3)[1], 2, 3, 3)) {
        assertThat(south.predictions())
            .hasSize(200)
            .containsExactly(north.predictions())
            .containsExactly(east.predictions());
      }
      adaptor.await().succeeded();

      assertThat(cluster.awaitComplete(name).steps())
          .singleElement()
          .returns("relay", Step::name)
          .returns(StepStatus.SUCCEEDED, Step::status);
    }
  }
}
