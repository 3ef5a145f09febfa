package dev.boostyard.service.home;

import com.google.common.reflect.AbstractInvocationHandler;
import com.google.common.reflect.Reflection;
import com.zaxxer.hikari.util.DriverDataSource;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/**
 * Connections to PostgreSQL on which a replica that freezes does not keep its locks, nor a cut link
 * its thread. Each transaction sets its own limit, because a pooler such as PgBouncer may run it in
 * another session than the last.
 */
final class PostgresTimeouts extends DelegatingDataSource {
  private static final String LIMIT = "set local idle_in_transaction_session_timeout = '10s'";

  PostgresTimeouts(DatabaseAddress address) {
    super(
        new DriverDataSource(
            address.jdbcUrl(), null, driverSettings(), address.user(), address.password()));
  }

  private static Properties driverSettings() {
    var settings = new Properties();
    settings.setProperty("socketTimeout", "60");
    return settings;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return Reflection.newProxy(Connection.class, new Session(super.getConnection()));
  }

  /** The pool lends connections with auto-commit on, so every transaction starts by ending that. */
  private static final class Session extends AbstractInvocationHandler {
    private final Connection connection;

    Session(Connection connection) {
      this.connection = connection;
    }

    @Override
    protected @Nullable Object handleInvocation(
        Object proxy, Method method, @Nullable Object[] args) throws Throwable {
      Object result = JdbcProxies.forward(connection, method, args);
      if (method.getName().equals("setAutoCommit") && !connection.getAutoCommit()) {
        try (Statement statement = connection.createStatement()) {
          statement.execute(LIMIT);
        }
      }
      return result;
    }
  }
}
