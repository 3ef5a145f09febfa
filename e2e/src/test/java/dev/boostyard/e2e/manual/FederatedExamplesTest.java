package dev.boostyard.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.testing.Ports;
import dev.boostyard.testing.StockSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page on federated training. Each site's owner does what it shows for the north. */
class FederatedExamplesTest {
  private static final List<String> SITES = List.of("north", "east", "south");
  private static final String RELAY = "relay.example.com:29500";
  private static final String STOCK_PRELUDE =
      """
      import numpy, xgboost
      X = numpy.random.default_rng().normal(size=(100, 2))
      y, params = X[:, 0], {"nthread": 1, "max_depth": 1}
      """;

  @TempDir static Path folder;
  private static Cluster cluster;
  private static final List<Running> started = new ArrayList<>();

  @BeforeAll
  static void setUpSites() throws IOException {
    cluster = new Cluster(folder, Map.of());
    cluster.startService("--no-agent");
    started.add(Command.boostyard(folder, "agent", "--label=zone=dmz").start());
    Reader.writeTable(folder.resolve("srv/visits.csv"), "patient_id", "relapsed");
    Reader.writeTable(folder.resolve("srv/2026/a.csv"), "patient_id", "relapsed");
    for (String site : SITES) {
      Example.KIT.block().with("north", site).inShell(folder).run().succeeded();
      Block agent = Example.SITE_AGENT.block().with("north", site).with("/srv/", "srv/");
      started.add(agent.inShell(folder).startingQuickly().start());
    }
    started.forEach(agent -> agent.awaitErr(Running.AGENT_READY));
  }

  @AfterAll
  static void stop() {
    started.forEach(Running::close);
    cluster.close();
  }

  @Test
  void theScriptOfThreeSites(@TempDir Path own) throws IOException {
    Reader.checkOut(own);

    String said =
        Example.THREE_SITES
            .block()
            .inShell(own)
            .env("BOOSTYARD", Command.BOOSTYARD)
            .run()
            .succeeded()
            .out();

    assertThat(said).endsWith("The federated model is the pooled one, byte for byte.\n");
  }

  @Test
  void trainingByFlagsAndBySpec() throws IOException {
    Files.writeString(folder.resolve("job.json"), Example.SITES_SPEC.block().code());
    Block both =
        Example.TRAIN_AT_SITES
            .block()
            .after("export BOOSTYARD_TOKEN=$(boostyard tokens create doctor --team oncology)\n")
            .followedBy("boostyard watch \"$(boostyard submit job.json)\"");

    assertThat(both.inShell(folder).run().succeeded().err())
        .containsSubsequence("of 9000 rows of holdout", "valid-logloss", "saved", " is Complete");
  }

  @Test
  void stockXgboostDirectlyAndThroughTheAdaptor() throws IOException {
    Block submit = Example.RELAY_ALONE.block();
    assertThat(submit.inShell(folder).run().succeeded().out()).contains("north");
    Running.waitUntil(
        "the relay", () -> cluster.client().getJob("trial").relay().address() != null);
    String relay = cluster.client().getJob("trial").relay().address();
    Block direct = Example.STOCK_SITE.block().with(RELAY, relay);
    int port = Ports.free();
    Block adaptor = Example.ADAPTOR.block().with(RELAY, relay).with("9091", port);
    String variables = adaptor.code().replaceAll("(?s).*It prints: ", "");
    String plain =
        """
        with xgboost.collective.CommunicatorContext(dmlc_communicator="federated"):
            xgboost.collective.broadcast("boostyard:start", 0)
            booster = xgboost.train(params, xgboost.QuantileDMatrix(X, y), 100)
            xgboost.collective.broadcast("boostyard:finish", 0)
        """;

    try (Running adapting = adaptor.followedBy("wait $!").inShell(folder).start();
        Running east = stock(direct.with("north", "east").with("rank=0", "rank=1").code());
        Running south = stock(direct.with("north", "south").with("rank=0", "rank=2").code())) {
      assertThat(adapting.awaitErr("waiting for XGBoost").out()).isEqualTo(variables);
      try (Running north = stock(plain, variables.strip().split(" "))) {
        assertThat(north.await().succeeded().out())
            .contains("nodeid")
            .isEqualTo(east.await().succeeded().out())
            .isEqualTo(south.await().succeeded().out());
      }
      adapting.await().succeeded();
    }
    cluster.awaitComplete("trial");
  }

  /** Every site has other rows, so only training together gives them the same trees. */
  private static Running stock(String code, String... variables) {
    String script = STOCK_PRELUDE + code + "print(booster.get_dump(dump_format='json'))";
    return Command.of(folder, "env", List.of(variables))
        .with(StockSite.python(), "-c", script)
        .env(StockSite.environment())
        .start();
  }
}
