package dev.boostyard.service.access;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.Role;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.AgentServiceGrpc;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.errors.Statuses;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthGrpc;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.stereotype.Component;

/** Holds every gRPC call but health to a token and a role. The servlet filter sees none of them. */
@Component
@GlobalServerInterceptor
class TokenInterceptor implements ServerInterceptor {
  private final Authenticator authenticator;

  TokenInterceptor(Authenticator authenticator) {
    this.authenticator = authenticator;
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    MethodDescriptor<Q, R> rpc = call.getMethodDescriptor();
    if (HealthGrpc.SERVICE_NAME.equals(rpc.getServiceName())) {
      return next.startCall(call, headers);
    }
    Caller caller;
    try {
      caller = authenticator.authenticate(headers.get(AgentProtocol.AUTHORIZATION));
      requireRole(caller, rpc);
    } catch (ApiException refusal) {
      StatusRuntimeException status = Statuses.of(refusal.problem());
      call.close(status.getStatus(), requireNonNull(status.getTrailers()));
      return new ServerCall.Listener<>() {};
    }
    return Contexts.interceptCall(
        Context.current().withValue(GrpcCaller.KEY, caller), call, headers, next);
  }

  /** A safe call, which its .proto marks as having no side effects, is what GET is to REST. */
  private static void requireRole(Caller caller, MethodDescriptor<?, ?> rpc) {
    if (AgentServiceGrpc.SERVICE_NAME.equals(rpc.getServiceName())) {
      if (caller.role() != Role.AGENT && caller.role() != Role.ADMIN) {
        throw ApiException.forbidden(
            "an agent needs a token with the role agent or admin, and this one has the role "
                + Caller.nameOf(caller.role()));
      }
    } else if (!rpc.getFullMethodName().startsWith("grpc.reflection.")) {
      caller.requireAtLeast(rpc.isSafe() ? Role.VIEWER : Role.MEMBER);
    }
  }
}
