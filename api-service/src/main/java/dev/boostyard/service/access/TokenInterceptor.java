package dev.boostyard.service.access;

import dev.boostyard.api.Role;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.service.web.ApiException;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Lets only agents and admins make gRPC calls. The servlet filter does not see these calls. */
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
    Caller caller;
    try {
      caller = authenticator.authenticate(headers.get(AgentProtocol.AUTHORIZATION));
    } catch (ApiException refusal) {
      // An agent gives up on UNAUTHENTICATED, which it must not do for a database that is away.
      boolean known = refusal.problem().status() == HttpStatus.UNAUTHORIZED.value();
      return refuse(
          call, known ? Status.UNAUTHENTICATED : Status.UNAVAILABLE, refusal.problem().detail());
    }
    if (caller.role() != Role.AGENT && caller.role() != Role.ADMIN) {
      return refuse(
          call,
          Status.PERMISSION_DENIED,
          "an agent needs a token with the role agent or admin, and this one has the role "
              + Caller.nameOf(caller.role()));
    }
    return Contexts.interceptCall(
        Context.current().withValue(GrpcCaller.KEY, caller), call, headers, next);
  }

  private static <Q> ServerCall.Listener<Q> refuse(
      ServerCall<Q, ?> call, Status status, String why) {
    call.close(status.withDescription(why), new Metadata());
    return new ServerCall.Listener<>() {};
  }
}
