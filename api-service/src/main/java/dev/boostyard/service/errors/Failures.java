package dev.boostyard.service.errors;

import com.google.common.base.Throwables;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.TransactionException;

/** Tells a database that is away, which passes, from a bug, which does not. */
public final class Failures {
  /**
   * A lost connection, a rollback after a conflict, too few resources, a shutdown, a stale
   * transaction.
   */
  private static final Pattern PASSING_SQL_STATE = Pattern.compile("(08|40|53|57|25P03).*");

  private Failures() {}

  public static boolean isDatabaseAway(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause ->
                cause instanceof TransactionException
                    // A rollback on a broken connection, which hides the failure that called for
                    // it.
                    || cause instanceof org.hibernate.TransactionException
                    || cause instanceof DataAccessResourceFailureException
                    || cause instanceof TransientDataAccessException
                    || (cause instanceof SQLException sql
                        && PASSING_SQL_STATE.matcher(String.valueOf(sql.getSQLState())).matches()));
  }

  /** The service's own, or its database's. */
  public static boolean isDiskFull(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(cause -> String.valueOf(cause.getMessage()).contains("No space left on device"));
  }

  /** Only a bug gets a stack trace. */
  public static void log(Logger log, String what, Throwable failure) {
    if (isDatabaseAway(failure) || isDiskFull(failure)) {
      log.warn("{}: {}", what, NestedExceptionUtils.getMostSpecificCause(failure).toString());
    } else {
      log.error(what, failure);
    }
  }
}
