package dev.boostyard.service.home;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.SQLException;
import java.time.Duration;
import org.springframework.boot.flyway.autoconfigure.FlywayConfigurationCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class DatabaseConfiguration {
  private static final int CONNECTIONS = 16;
  private static final Duration WAIT_FOR_CONNECTION = Duration.ofSeconds(10);

  @Bean
  DatabaseAddress databaseAddress(Settings settings, Home home) {
    return DatabaseAddress.of(settings.dbUrl(), home);
  }

  @Bean
  HikariDataSource dataSource(DatabaseAddress address, DatabaseRoom room) {
    var pool = new HikariDataSource();
    pool.setMaximumPoolSize(CONNECTIONS);
    pool.setMinimumIdle(2);
    pool.setConnectionTimeout(WAIT_FOR_CONNECTION.toMillis());
    if (address.isPostgres()) {
      pool.setDataSource(new PostgresTimeouts(address));
    } else {
      pool.setDataSource(new SingleWriter(address, room::prepareWrite));
      pool.setExceptionOverride(new ReopenH2(pool));
    }
    return pool;
  }

  /**
   * A migration may take longer than the pool's connections are allowed to, and writes through two
   * at once.
   */
  @Bean
  FlywayConfigurationCustomizer patientMigrations(DatabaseAddress address) {
    return flyway -> {
      flyway.dataSource(address.jdbcUrl(), address.user(), address.password());
      // An older release must not write to tables that it does not understand.
      flyway.ignoreMigrationPatterns(new String[0]);
    };
  }

  /** H2 closes when it cannot write, as on a full disk. Only a new connection opens it again. */
  private record ReopenH2(HikariDataSource pool) implements SQLExceptionOverride {
    private static final int DATABASE_IS_CLOSED = 90098;

    @java.lang.Override
    public Override adjudicate(SQLException failure) {
      if (failure.getErrorCode() != DATABASE_IS_CLOSED) {
        return Override.CONTINUE_EVICT;
      }
      pool.getHikariPoolMXBean().softEvictConnections();
      return Override.MUST_EVICT;
    }
  }
}
