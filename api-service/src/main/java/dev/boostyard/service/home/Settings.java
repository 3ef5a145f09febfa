package dev.boostyard.service.home;

import java.net.InetAddress;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * The operator's settings. Each is also a variable, such as BOOSTYARD_DB_URL.
 *
 * @param hostName what local clients call the service; empty for its address
 * @param proxyGrpcUrl where a proxy that ends TLS serves gRPC; empty if none does
 * @param retention how long an ended job is kept; zero for ever
 * @param warmUp the longest that a new replica may stay unready to warm up; zero for no warm-up
 */
@ConfigurationProperties("boostyard")
public record Settings(
    String home,
    InetAddress bind,
    String hostName,
    String proxyGrpcUrl,
    String dbUrl,
    int maxQueuedJobs,
    DataSize maxStepLog,
    @DurationUnit(ChronoUnit.DAYS) Duration retention,
    @DurationUnit(ChronoUnit.SECONDS) Duration warmUp) {

  public Settings {
    if (!proxyGrpcUrl.matches("(https://([A-Za-z0-9.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?/?)?")) {
      throw new IllegalArgumentException(
          "write BOOSTYARD_PROXY_GRPC_URL like https://grpc.example.com, with any port");
    }
    if (maxQueuedJobs < 1 || maxStepLog.toBytes() < 1 || retention.isNegative()) {
      throw new IllegalArgumentException(
          "BOOSTYARD_MAX_QUEUED_JOBS and BOOSTYARD_MAX_STEP_LOG must be above 0, and"
              + " BOOSTYARD_RETENTION not below it");
    }
  }

  @Override
  public String toString() {
    return "Settings[home=" + home + ", bind=" + bind + "]";
  }
}
