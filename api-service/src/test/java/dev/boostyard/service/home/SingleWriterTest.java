package dev.boostyard.service.home;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;

class SingleWriterTest {
  private HikariDataSource pool;
  private JdbcTemplate sql;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    var address = new DatabaseAddress("jdbc:h2:file:" + folder.resolve("test"), "test", "");
    pool =
        new DatabaseConfiguration()
            .dataSource(address, new DatabaseRoom(address, new Home(folder.toString())));
    sql = new JdbcTemplate(pool);
    sql.execute("create table jobs (id int primary key); create table agents (id int primary key)");
    sql.update("insert into jobs values (1)");
  }

  @AfterEach
  void close() {
    pool.close();
  }

  @ParameterizedTest
  @CsvSource({
    "insert into jobs values (2), commit",
    "delete from jobs, rollback",
    "update jobs set id = 2, close",
    "select id from jobs for update, autocommit",
    "select id from final table (insert into jobs values (2)), commit"
  })
  void aWriterWaitsForTheEndOfAnothersTransactionAndAReaderDoesNot(String write, String end)
      throws SQLException {
    try (Connection first = pool.getConnection()) {
      first.setAutoCommit(false);
      run(first, write);

      var second = CompletableFuture.supplyAsync(() -> sql.update("insert into agents values (1)"));

      assertThatThrownBy(() -> second.get(200, MILLISECONDS)).isInstanceOf(TimeoutException.class);
      assertThat(sql.queryForList("select id from jobs", Integer.class)).containsExactly(1);
      switch (end) {
        case "commit" -> first.commit();
        case "rollback" -> first.rollback();
        case "autocommit" -> first.setAutoCommit(true);
        default -> pool.evictConnection(first);
      }
      assertThat(second.join()).isOne();
    }
  }

  @Test
  void aFailedWriteHoldsUpNobody() throws SQLException {
    try (Connection other = pool.getConnection()) {
      assertThatThrownBy(() -> sql.update("insert into jobs values (1)"))
          .isInstanceOf(DuplicateKeyException.class);

      run(other, "insert into jobs values (2)");
    }

    assertThat(sql.queryForList("select id from jobs", Integer.class)).containsExactly(1, 2);
  }

  private static void run(Connection connection, String text) throws SQLException {
    try (var statement = connection.prepareStatement(text)) {
      if (text.startsWith("select")) {
        statement.executeQuery().close();
      } else {
        statement.executeUpdate();
      }
    }
  }
}
