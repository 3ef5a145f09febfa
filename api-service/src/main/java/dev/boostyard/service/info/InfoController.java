package dev.boostyard.service.info;

import com.google.common.base.Strings;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Role;
import dev.boostyard.api.ServiceInfo;
import dev.boostyard.service.access.Needs;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.home.Settings;
import dev.boostyard.service.home.Tls;
import dev.boostyard.service.support.Release;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.grpc.server.lifecycle.GrpcServerLifecycle;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The service itself. */
@RestController
@Tag(name = "Service")
class InfoController {
  private final GrpcServerLifecycle grpc;
  private final boolean grpcIsPlain;
  private final @Nullable String proxyGrpcUrl;

  InfoController(GrpcServerLifecycle grpc, Settings settings, Environment environment) {
    this.grpc = grpc;
    grpcIsPlain = !Tls.isOn(environment);
    proxyGrpcUrl = Strings.emptyToNull(settings.proxyGrpcUrl());
  }

  /** Describes the service. Agents find the gRPC port here. */
  @GetMapping("/api/v1/info")
  @Needs(Role.AGENT)
  ServiceInfo getInfo() {
    int port = grpc.getPort();
    if (port <= 0) { // REST starts a moment before gRPC.
      throw new ApiException(ErrorCode.UNAVAILABLE, "the service is starting");
    }
    return new ServiceInfo(Release.VERSION, port, grpcIsPlain, proxyGrpcUrl);
  }
}
