package dev.boostyard.service.home;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;

/** A copy of H2's open file is what a killed service would leave. */
class CrashImageTest {
  private static final String FILE = "boostyard.mv.db";

  @Test
  void theLastCommitSurvivesWhenItReusesSpaceInTheFile(@TempDir Path folder) throws IOException {
    var home = new Home(folder.resolve("live").toString());
    try (var live = open(home)) {
      var sql = new JdbcTemplate(live);
      // Otherwise space is reused only after 45 seconds.
      sql.execute("set retention_time 0");
      sql.execute("create table commits (n int primary key)");
      for (int n = 1; n <= 25; n++) {
        sql.update("insert into commits values (?)", n);

        var crashed = new Home(folder.resolve("crashed-" + n).toString());
        Files.createDirectories(crashed.database());
        Files.copy(home.database().resolve(FILE), crashed.database().resolve(FILE));
        try (var reopened = open(crashed)) {
          assertThat(new JdbcTemplate(reopened).queryForList("select n from commits")).hasSize(n);
        }
      }
    }
  }

  private static HikariDataSource open(Home home) {
    DatabaseAddress address = DatabaseAddress.of("", home);
    return new DatabaseConfiguration().dataSource(address, new DatabaseRoom(address, home));
  }
}
