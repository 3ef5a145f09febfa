package dev.boostyard.service.home;

import static dev.boostyard.service.home.JdbcProxies.forward;

import com.google.common.reflect.AbstractInvocationHandler;
import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Uninterruptibles;
import com.zaxxer.hikari.util.DriverDataSource;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/**
 * Connections to H2, of which one at a time may have a transaction that writes. H2 saves its tables
 * one after another while other connections go on committing, so a crash could otherwise leave half
 * of a transaction on disk. Readers never wait.
 */
final class SingleWriter extends DelegatingDataSource {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final String TRY_AGAIN_STATE = "40001";

  /** Also matches "for update": a row's lock must not be held by one who waits for the turn. */
  private static final Pattern WRITING_QUERY =
      Pattern.compile("\\b(insert|update|delete|merge)\\b", Pattern.CASE_INSENSITIVE);

  private final Semaphore turn = new Semaphore(1, true);
  private final Runnable beforeWrite;

  SingleWriter(DatabaseAddress address, Runnable beforeWrite) {
    super(
        new DriverDataSource(
            address.jdbcUrl(), null, new Properties(), address.user(), address.password()));
    this.beforeWrite = beforeWrite;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return Reflection.newProxy(Connection.class, new Session(super.getConnection()));
  }

  private static String sqlIn(@Nullable Object[] args) {
    return args.length > 0 && args[0] instanceof String sql ? sql : "";
  }

  /** Holds the turn from a transaction's first write to its end. */
  private final class Session extends AbstractInvocationHandler {
    private final Connection connection;
    private final AtomicBoolean hasTurn = new AtomicBoolean();

    Session(Connection connection) {
      this.connection = connection;
    }

    @Override
    protected @Nullable Object handleInvocation(
        Object proxy, Method method, @Nullable Object[] args) throws Throwable {
      try {
        Object result = forward(connection, method, args);
        return result instanceof Statement statement
            ? Reflection.newProxy(method.getReturnType(), new Command(this, statement, sqlIn(args)))
            : result;
      } finally {
        if (endsTransaction(method, args)) {
          passTurn();
        }
      }
    }

    private static boolean endsTransaction(Method method, @Nullable Object[] args) {
      return switch (method.getName()) {
        case "commit", "close" -> true;
        case "rollback" -> args.length == 0;
        case "setAutoCommit" -> args[0] instanceof Boolean on && on;
        default -> false;
      };
    }

    void takeTurn() throws SQLException {
      if (!hasTurn.get() && !Uninterruptibles.tryAcquireUninterruptibly(turn, PATIENCE)) {
        throw new SQLTransientException("the database is busy with a writer", TRY_AGAIN_STATE);
      }
      if (!hasTurn.getAndSet(true)) {
        beforeWrite.run();
      }
    }

    void passTurn() {
      if (hasTurn.getAndSet(false)) {
        turn.release();
      }
    }
  }

  /** A statement that waits for its session's turn before it writes. */
  private static final class Command extends AbstractInvocationHandler {
    private final Session session;
    private final Statement statement;
    private final String preparedSql;

    Command(Session session, Statement statement, String preparedSql) {
      this.session = session;
      this.statement = statement;
      this.preparedSql = preparedSql;
    }

    @Override
    protected @Nullable Object handleInvocation(
        Object proxy, Method method, @Nullable Object[] args) throws Throwable {
      if (!writes(method, args)) {
        return forward(statement, method, args);
      }
      boolean commitsItself = session.connection.getAutoCommit();
      session.takeTurn();
      try {
        return forward(statement, method, args);
      } finally {
        if (commitsItself) {
          session.passTurn();
        }
      }
    }

    private boolean writes(Method method, @Nullable Object[] args) {
      return method.getName().equals("executeQuery")
          ? WRITING_QUERY.matcher(preparedSql + sqlIn(args)).find()
          : method.getName().startsWith("execute");
    }
  }
}
