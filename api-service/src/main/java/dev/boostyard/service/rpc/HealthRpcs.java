package dev.boostyard.service.rpc;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.grpc.v1.DatasetServiceGrpc;
import dev.boostyard.grpc.v1.ExplanationServiceGrpc;
import dev.boostyard.grpc.v1.JobServiceGrpc;
import dev.boostyard.grpc.v1.ModelServiceGrpc;
import dev.boostyard.grpc.v1.RegistryServiceGrpc;
import dev.boostyard.service.admission.Admission;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.errors.Statuses;
import dev.boostyard.service.support.Readiness;
import dev.boostyard.service.support.Wakeups;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.springframework.stereotype.Service;

/** gRPC's standard health service, which says what /actuator/health/readiness says. */
@Service
class HealthRpcs extends HealthGrpc.HealthImplBase {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final int MOST_WATCHERS = 1_024;
  private static final Set<String> SERVICES =
      Set.of(
          "",
          DatasetServiceGrpc.SERVICE_NAME,
          ExplanationServiceGrpc.SERVICE_NAME,
          JobServiceGrpc.SERVICE_NAME,
          RegistryServiceGrpc.SERVICE_NAME,
          ModelServiceGrpc.SERVICE_NAME);

  private final Admission admission;
  private final Readiness readiness;
  private final Wakeups wakeups;
  private final Semaphore watchers = new Semaphore(MOST_WATCHERS);

  /** Watchers need no token, so however many there are, the database is asked once a second. */
  private final Supplier<ServingStatus> lately =
      Suppliers.memoizeWithExpiration(this::readiness, POLL);

  HealthRpcs(Readiness readiness, Wakeups wakeups, Admission admission) {
    this.admission = admission;
    this.readiness = readiness;
    this.wakeups = wakeups;
  }

  @Override
  public void check(HealthCheckRequest request, StreamObserver<HealthCheckResponse> answer) {
    if (SERVICES.contains(request.getService())) {
      answer.onNext(response(readiness()));
      answer.onCompleted();
    } else {
      answer.onError(
          Statuses.of(ApiException.notFound(ErrorCode.SERVICE_NOT_FOUND, request.getService())));
    }
  }

  @Override
  public void watch(HealthCheckRequest request, StreamObserver<HealthCheckResponse> answers) {
    var out = new Outbound<>(answers, admission.clientTimeout());
    if (!watchers.tryAcquire()) {
      answers.onError(Statuses.of(admission.busy("too many clients watch the service's health")));
      return;
    }
    Rpc.start(
        answers,
        () -> {
          try {
            follow(request, out);
          } finally {
            watchers.release();
          }
        });
  }

  private void follow(HealthCheckRequest request, Outbound<HealthCheckResponse> out)
      throws IOException, InterruptedException {
    ServingStatus told = ServingStatus.UNKNOWN;
    while (!wakeups.isStopping()) {
      ServingStatus status = statusOf(request.getService());
      if (status != told) {
        out.send(response(status));
        told = status;
      }
      Thread.sleep(POLL);
      out.requireClient();
    }
    out.send(response(ServingStatus.NOT_SERVING));
  }

  private ServingStatus statusOf(String service) {
    if (!SERVICES.contains(service)) {
      return ServingStatus.SERVICE_UNKNOWN;
    }
    return requireNonNull(lately.get());
  }

  private ServingStatus readiness() {
    return readiness.isReady() ? ServingStatus.SERVING : ServingStatus.NOT_SERVING;
  }

  private static HealthCheckResponse response(ServingStatus status) {
    return HealthCheckResponse.newBuilder().setStatus(status).build();
  }
}
