package dev.boostyard.service.access;

import dev.boostyard.protocol.AgentProtocol;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.stereotype.Component;

/** Refuses every gRPC call without a token. The servlet filter does not see these calls. */
@Component
@GlobalServerInterceptor
class TokenInterceptor implements ServerInterceptor {
  private final Tokens tokens;

  TokenInterceptor(Tokens tokens) {
    this.tokens = tokens;
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    String authorization = headers.get(AgentProtocol.AUTHORIZATION);
    if (tokens.authenticate(authorization).isEmpty()) {
      call.close(
          Status.UNAUTHENTICATED.withDescription(Tokens.refusal(authorization)), new Metadata());
      return new ServerCall.Listener<>() {};
    }
    return next.startCall(call, headers);
  }
}
