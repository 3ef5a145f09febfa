package dev.boostyard.service.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseAddressTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "postgresql://me:p%40ss+@db:5433/jobs?sslmode=require,"
        + " jdbc:postgresql://db:5433/jobs?sslmode=require, me, p@ss+",
    "postgres://db/jobs, jdbc:postgresql://db/jobs, ,",
    "jdbc:postgresql://db/jobs?password=a%26b@c&user=me, jdbc:postgresql://db/jobs?user=me, , a&b@c"
  })
  void thePasswordIsTakenOutOfTheUrl(String given, String url, String user, String password)
      throws IOException {
    assertThat(DatabaseAddress.of(given, new Home(folder.toString())))
        .isEqualTo(new DatabaseAddress(url, user, password));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mysql://me:hunter2@db/jobs",
        "postgresql://me:hunter2%@db/jobs",
        "postgresql://me:hunter2@db"
      })
  void aBadUrlIsNotRepeated(String given) {
    assertThatThrownBy(() -> DatabaseAddress.of(given, new Home(folder.toString())))
        .isInstanceOf(DatabaseAddress.InvalidException.class)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }
}
