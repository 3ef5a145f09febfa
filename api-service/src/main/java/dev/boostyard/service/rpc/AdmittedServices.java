package dev.boostyard.service.rpc;

import dev.boostyard.grpc.v1.DatasetServiceGrpc;
import dev.boostyard.grpc.v1.ExplanationServiceGrpc;
import dev.boostyard.grpc.v1.JobServiceGrpc;
import dev.boostyard.grpc.v1.ModelServiceGrpc;
import dev.boostyard.grpc.v1.RegistryServiceGrpc;
import dev.boostyard.service.admission.Admission;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import java.util.Set;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.grpc.server.service.GrpcServiceConfigurer;
import org.springframework.grpc.server.service.GrpcServiceSpec;
import org.springframework.stereotype.Component;

/**
 * Puts an {@link AdmissionInterceptor} before each public service, where messages are still bytes.
 */
@Component
class AdmittedServices implements BeanPostProcessor {
  /** Agents and health checks never wait for users. */
  private static final Set<String> PUBLIC =
      Set.of(
          DatasetServiceGrpc.SERVICE_NAME,
          ExplanationServiceGrpc.SERVICE_NAME,
          JobServiceGrpc.SERVICE_NAME,
          RegistryServiceGrpc.SERVICE_NAME,
          ModelServiceGrpc.SERVICE_NAME);

  private final ObjectProvider<Admission> admission;

  AdmittedServices(ObjectProvider<Admission> admission) {
    this.admission = admission;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (!(bean instanceof GrpcServiceConfigurer springs)) {
      return bean;
    }
    // Spring then adds the check of tokens, which so comes first.
    return (GrpcServiceConfigurer)
        (spec, factory) ->
            springs.configure(
                new GrpcServiceSpec(
                    () -> admitted(spec.service().bindService()), spec.serviceInfo()),
                factory);
  }

  private ServerServiceDefinition admitted(ServerServiceDefinition service) {
    return PUBLIC.contains(service.getServiceDescriptor().getName())
        ? ServerInterceptors.intercept(
            ServerInterceptors.useInputStreamMessages(service),
            new AdmissionInterceptor(admission.getObject()))
        : service;
  }
}
