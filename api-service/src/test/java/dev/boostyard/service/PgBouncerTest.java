package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.boostyard.testing.Checkout;
import dev.boostyard.testing.Ports;
import dev.boostyard.testing.Postgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class PgBouncerTest {
  private static final Path PROGRAM = Path.of("/usr/sbin/pgbouncer");
  private static final String SHOW = "show idle_in_transaction_session_timeout";

  @TempDir Path folder;

  @Test
  void everyTransactionHasTheIdleLimitThoughNoSessionKeepsIt() throws IOException {
    Checkout.requireProgram(Files.isExecutable(PROGRAM), "PgBouncer is not installed");
    int port = Ports.free();
    try (var postgres = Postgres.start()) {
      Process pooler = startPooler(port, postgres);
      try {
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> answers(port));
        checkServiceOn(port);
      } finally {
        pooler.destroyForcibly().onExit().join();
      }
    }
  }

  private void checkServiceOn(int port) throws IOException {
    // Nothing listens at the first address, so libpq's options must find the second.
    String url =
        "postgresql://boostyard@127.0.0.1:%d,127.0.0.1:%d/postgres".formatted(Ports.free(), port)
            + "?target_session_attrs=read-write&application_name=pooled&prepareThreshold=0";
    try (var service =
        BoostyardService.start(
            "--boostyard.home=" + folder.resolve("home"),
            "--boostyard.port=0",
            "--boostyard.grpc-port=0",
            "--boostyard.db-url=" + url)) {
      JdbcClient sql = service.bean(JdbcClient.class);
      var transactions = new TransactionTemplate(service.bean(PlatformTransactionManager.class));

      for (boolean readOnly : new boolean[] {false, true, false}) {
        transactions.setReadOnly(readOnly);
        String limit = transactions.execute(_ -> sql.sql(SHOW).query(String.class).single());
        assertThat(limit).isEqualTo("10s");
      }
      assertThat(sql.sql(SHOW).query(String.class).single()).isEqualTo("0");
      assertThat(sql.sql("show application_name").query(String.class).single()).isEqualTo("pooled");
    }
  }

  private static boolean answers(int port) throws SQLException {
    String url = "jdbc:postgresql://127.0.0.1:%d/postgres?user=boostyard".formatted(port);
    try (var connection = DriverManager.getConnection(url)) {
      return connection.isValid(0);
    }
  }

  /** It resets a session after each transaction, as if the next had gone to another. */
  private Process startPooler(int port, Postgres postgres) throws IOException {
    Path settings =
        Files.writeString(
            folder.resolve("pgbouncer.ini"),
            """
            [databases]
            postgres = host=127.0.0.1 port=%d user=boostyard
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %d
            unix_socket_dir =
            auth_type = any
            pool_mode = transaction
            server_reset_query_always = 1
            """
                .formatted(URI.create(postgres.url().replaceFirst("jdbc:", "")).getPort(), port));
    List<String> command = new ArrayList<>(List.of(PROGRAM.toString(), settings.toString()));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--user=postgres");
    }
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("pgbouncer.log").toFile())
        .start();
  }
}
