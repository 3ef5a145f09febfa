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
  @CsvSource({
    "target_session_attrs=read-write, targetServerType=primary",
    "connect_timeout=5&application_name=a%20b, connectTimeout=5&ApplicationName=a%20b",
    "channel_binding=require&require_auth=md5, channelBinding=require&requireAuth=md5",
    "gssencmode=disable&krbsrvname=pg, gssEncMode=disable&kerberosServerName=pg",
    "keepalives=1&load_balance_hosts=random, tcpKeepAlive=true&loadBalanceHosts=true",
    "sslnegotiation=direct&client_encoding=utf8, sslNegotiation=direct",
    "sslrootcert=system, sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory&sslmode=verify-full",
    "sslrootcert=ca.pem&prepareThreshold=0&ssl, sslrootcert=ca.pem&prepareThreshold=0&ssl"
  })
  void libpqsOptionsBecomeTheDrivers(String given, String expected) throws IOException {
    assertThat(DatabaseAddress.of("postgres://a,b/jobs?" + given, new Home(folder.toString())))
        .hasToString("jdbc:postgresql://a,b/jobs?" + expected);
  }

  @ParameterizedTest
  @CsvSource({
    "sslcrl=hunter2, option sslcrl",
    "targetservertype=primary, option targetservertype",
    "target_session_attrs=standby, 'target_session_attrs; choose any, primary, read-write'",
    "client_encoding=LATIN1, client_encoding; choose UTF8",
    "password=a&hunter2, an option without a value"
  })
  void anOptionThatWouldBeIgnoredIsRefusedByName(String given, String named) {
    assertThatThrownBy(
            () -> DatabaseAddress.of("postgres://db/jobs?" + given, new Home(folder.toString())))
        .isInstanceOf(DatabaseAddress.InvalidException.class)
        .hasMessageContaining(named)
        .hasMessageNotContaining("hunter2");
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
