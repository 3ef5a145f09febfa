package dev.boostyard.service.agents;

import dev.boostyard.protocol.v1.AgentMessage;
import dev.boostyard.protocol.v1.Hello;
import dev.boostyard.protocol.v1.ServiceMessage;
import dev.boostyard.service.access.Caller;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import org.jspecify.annotations.Nullable;

/** The receiving end of Connect: waits for Hello, then hands everything to a session. */
final class AgentCall implements StreamObserver<AgentMessage> {
  private final AgentSession.Services services;
  private final Caller caller;
  private final ServerCallStreamObserver<ServiceMessage> down;
  private @Nullable AgentSession session;
  private boolean ended;

  AgentCall(
      AgentSession.Services services,
      Caller caller,
      ServerCallStreamObserver<ServiceMessage> down) {
    this.services = services;
    this.caller = caller;
    this.down = down;
    // With a handler, sending on a cancelled call is dropped instead of thrown.
    down.setOnCancelHandler(this::onCompleted);
    down.disableAutoRequest();
    down.request(1);
  }

  @Override
  public void onNext(AgentMessage message) {
    if (session != null) {
      session.receive(message);
    } else if (!ended) {
      try {
        session = greet(message);
        down.request(1);
      } catch (StatusRuntimeException refusal) {
        ended = true;
        down.onError(refusal);
      }
    }
  }

  @Override
  public void onError(Throwable cause) {
    onCompleted();
  }

  @Override
  public void onCompleted() {
    if (session != null) {
      session.end(Status.OK);
    } else if (!ended) {
      ended = true;
      down.onCompleted();
    }
  }

  private AgentSession greet(AgentMessage first) {
    if (!first.hasHello()) {
      throw Status.INVALID_ARGUMENT
          .withDescription("the first message must be Hello")
          .asRuntimeException();
    }
    Hello hello = first.getHello();
    var started =
        new AgentSession(services, AgentStream.of(hello, caller), hello.getDraining(), down);
    Thread.ofVirtual().name("agent-session").start(started::run);
    return started;
  }
}
