package dev.boostyard.service.agents;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.service.errors.Failures;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/** Turns what a call threw into the status that its agent sees. */
final class GrpcErrors {
  private static final Logger LOG = LoggerFactory.getLogger(GrpcErrors.class);

  private GrpcErrors() {}

  static StatusRuntimeException of(Exception failure) {
    if (failure instanceof StatusRuntimeException refusal) {
      return refusal;
    }
    if (failure instanceof InvalidInputException) {
      return Status.INVALID_ARGUMENT.withDescription(failure.getMessage()).asRuntimeException();
    }
    Failures.log(LOG, "An agent's call failed", failure);
    if (Failures.isDiskFull(failure)) {
      return Status.RESOURCE_EXHAUSTED
          .withDescription("the service's disk is full")
          .asRuntimeException();
    }
    return failure instanceof DataAccessException || Failures.isDatabaseAway(failure)
        ? Status.UNAVAILABLE.withDescription("the service's database failed").asRuntimeException()
        : Status.INTERNAL.withDescription("the service failed: " + failure).asRuntimeException();
  }
}
