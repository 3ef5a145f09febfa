package dev.boostyard.service;

import dev.boostyard.service.home.DatabaseAddress;
import dev.boostyard.service.home.Tls;
import java.net.BindException;
import java.sql.SQLException;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Says in a sentence, not a stack trace, what an operator can mend when the service will not start.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class StartFailures implements FailureAnalyzer {
  private static final String H2_ALREADY_OPEN = "90020";

  @Override
  public @Nullable FailureAnalysis analyze(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException sql) {
        return H2_ALREADY_OPEN.equals(sql.getSQLState())
            ? new FailureAnalysis(
                "Another service is running in this home.",
                "Use that one, or set another BOOSTYARD_HOME.",
                sql)
            : new FailureAnalysis(
                "The database cannot be used: " + sql.getMessage(),
                "Check BOOSTYARD_DB_URL and the database.",
                sql);
      }
      if (cause instanceof DatabaseAddress.InvalidException) {
        return new FailureAnalysis(
            cause.getMessage(),
            "Write it like postgresql://user:password@host:5432/database.",
            cause);
      }
      if (cause instanceof Tls.InvalidException) {
        return new FailureAnalysis(
            cause.getMessage(),
            "TLS needs a certificate chain and its key, each in a PEM file.",
            cause);
      }
      if (cause instanceof FlywayValidateException) {
        return new FailureAnalysis(
            "The database was set up by another release: " + cause.getMessage(),
            "Run that release or a later one, or restore a backup from before the upgrade.",
            cause);
      }
      if (cause instanceof BindException
          || String.valueOf(cause.getMessage()).startsWith("Failed to bind")) {
        return new FailureAnalysis(
            "Cannot listen on the REST or gRPC port: "
                + NestedExceptionUtils.getMostSpecificCause(cause).getMessage(),
            "Stop the program that holds it, or choose others with --port, --grpc-port and --bind.",
            cause);
      }
    }
    return null;
  }
}
