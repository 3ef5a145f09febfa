package dev.boostyard.service.rpc;

import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.access.GrpcCaller;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.Statuses;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.function.Consumer;
import org.springframework.core.NestedExceptionUtils;

/**
 * Runs a call as plain, blocking code. A stream gets a virtual thread, since gRPC's own must stay
 * free to say that the client is ready or gone.
 */
public final class Rpc {
  /** Answers with what the REST route would. */
  public interface Unary {
    Object answer(Caller caller) throws IOException;
  }

  /** Answers with many messages. */
  public interface Sending<R> {
    void send(Caller caller, Outbound<R> out) throws IOException, InterruptedException;
  }

  /** Reads many messages, and answers with one. */
  public interface Receiving<Q extends Message, R> {
    R answer(Caller caller, Inbound<Q> in) throws IOException;
  }

  interface Handler {
    void run() throws Exception;
  }

  private Rpc() {}

  public static <R extends Message> void unary(
      Message request, StreamObserver<R> answer, R prototype, Unary body) {
    var out = new Outbound<>(answer, Work.current().clientTimeout());
    finish(
        answer,
        () -> {
          Records.refuseUnknownFields(request);
          out.sendLast(Messages.from(body.answer(GrpcCaller.get()), prototype));
        });
  }

  /** For a call whose answer is only that it is done. */
  public static void action(Message request, StreamObserver<Empty> answer, Consumer<Caller> body) {
    unary(
        request,
        answer,
        Empty.getDefaultInstance(),
        caller -> {
          body.accept(caller);
          return Empty.getDefaultInstance();
        });
  }

  public static <R> void sending(Message request, StreamObserver<R> answers, Sending<R> body) {
    Caller caller = GrpcCaller.get();
    var out = new Outbound<>(answers, Work.current().clientTimeout());
    startAdmitted(
        answers,
        () -> {
          Records.refuseUnknownFields(request);
          body.send(caller, out);
        });
  }

  public static <Q extends Message, R> StreamObserver<Q> receiving(
      StreamObserver<R> answer, Receiving<Q, R> body) {
    Caller caller = GrpcCaller.get();
    var out = new Outbound<>(answer, Work.current().clientTimeout());
    Inbound<Q> in =
        new Inbound<>((ServerCallStreamObserver<R>) answer, Work.current().clientTimeout());
    startAdmitted(answer, () -> out.sendLast(body.answer(caller, in)));
    return in.observer();
  }

  static void start(StreamObserver<?> answers, Handler handler) {
    Thread.ofVirtual().name("rpc").start(() -> finish(answers, handler));
  }

  private static void startAdmitted(StreamObserver<?> answers, Handler handler) {
    Work work = Work.current().shared();
    start(
        answers,
        () -> {
          try (work) {
            work.bound()
                .call(
                    () -> {
                      try {
                        handler.run();
                        return work;
                      } finally {
                        work.finish();
                      }
                    });
          }
        });
  }

  private static void finish(StreamObserver<?> answers, Handler handler) {
    try {
      handler.run();
      answers.onCompleted();
    } catch (Exception e) {
      if (!(NestedExceptionUtils.getMostSpecificCause(e) instanceof ClientGoneException)) {
        answers.onError(Statuses.of(e));
      }
    } catch (Error e) {
      answers.onError(e); // The client must not wait for ever.
      throw e;
    }
  }
}
