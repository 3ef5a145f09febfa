package dev.boostyard.service.rpc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.protobuf.Descriptors.Descriptor;
import dev.boostyard.grpc.v1.InteractionsRequest;
import dev.boostyard.grpc.v1.PartialDependenceRequest;
import dev.boostyard.grpc.v1.PredictRequest;
import dev.boostyard.service.access.GrpcCaller;
import dev.boostyard.service.admission.Admission;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.errors.Statuses;
import dev.boostyard.service.web.RequestSizes;
import io.grpc.Context;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.KnownLength;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs each call as a {@link Work}, and reserves memory for each message before it is parsed. */
final class AdmissionInterceptor implements ServerInterceptor {
  /** A call that waits may have sent a window of bytes, which the transport holds. */
  private static final int MOST_WAITING = 128;

  /** An upload holds the message that it writes, and those that it has read ahead. */
  private static final int UPLOAD_MESSAGES = 2;

  private static final Set<Descriptor> WITH_ROWS =
      Set.of(
          PredictRequest.getDescriptor(),
          InteractionsRequest.getDescriptor(),
          PartialDependenceRequest.getDescriptor());

  private final Admission admission;

  AdmissionInterceptor(Admission admission) {
    this.admission = admission;
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> raw, Metadata headers, ServerCallHandler<Q, R> next) {
    var call = new ClosedOnce<>(raw);
    String team = GrpcCaller.get().team();
    Work work;
    try {
      if (admission.waitingForTurn(team) >= MOST_WAITING) {
        throw admission.busy("the team has %d calls waiting".formatted(MOST_WAITING));
      }
      work = admission.open(team, Context.current()::isCancelled);
    } catch (ApiException refusal) {
      call.refuse(refusal);
      return new ServerCall.Listener<>() {};
    }
    try {
      return new Admitted<>(work.bound().call(() -> next.startCall(call, headers)), call, work);
    } catch (RuntimeException e) {
      work.close();
      throw e;
    }
  }

  private static final class Admitted<Q> extends SimpleForwardingServerCallListener<Q> {
    private final ClosedOnce<Q, ?> call;
    private final Work work;
    private final boolean isUpload;
    private final CompletableFuture<Boolean> arrival = new CompletableFuture<>();
    private boolean isRefused;

    Admitted(ServerCall.Listener<Q> handler, ClosedOnce<Q, ?> call, Work work) {
      super(handler);
      this.call = call;
      this.work = work;
      isUpload = !call.getMethodDescriptor().getType().clientSendsOneMessage();
      if (!isUpload) {
        var _ =
            arrival
                .orTimeout(work.clientTimeout().toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(
                    _ -> {
                      call.refuse(ApiException.clientTimeout("the request did not arrive in time"));
                      return false;
                    });
      }
    }

    @Override
    @SuppressWarnings("unchecked") // AdmittedServices makes every message an InputStream.
    public void onMessage(Q message) {
      if (isRefused) {
        return;
      }
      try {
        super.onMessage((Q) new ByteArrayInputStream(admit((InputStream) message)));
      } catch (IOException | ApiException e) {
        isRefused = true;
        call.refuse(e);
        super.onCancel();
      }
    }

    private byte[] admit(InputStream message) throws IOException {
      Descriptor type =
          ((ProtoMethodDescriptorSupplier)
                  requireNonNull(call.getMethodDescriptor().getSchemaDescriptor()))
              .getMethodDescriptor()
              .getInputType();
      if (isUpload) {
        byte[] bytes = message.readAllBytes();
        if (MessageSizes.parsed(bytes, type) > 3L * RequestSizes.ROWS_BYTES) {
          throw ApiException.tooLarge("a message of an upload has too many fields");
        }
        work.holdBuffers((long) UPLOAD_MESSAGES * bytes.length);
        return bytes;
      }
      byte[] bytes =
          work.receive(
              message,
              message instanceof KnownLength ? message.available() : -1,
              WITH_ROWS.contains(type) ? RequestSizes.ROWS_BYTES : RequestSizes.DOCUMENT_BYTES);
      work.reserve(MessageSizes.parsed(bytes, type));
      return bytes;
    }

    @Override
    public void onHalfClose() {
      if (!isRefused && (isUpload || arrival.complete(true))) {
        work.bound().run(super::onHalfClose);
      }
    }

    @Override
    public void onReady() {
      if (!isRefused) {
        super.onReady();
      }
    }

    @Override
    public void onCancel() {
      end(super::onCancel);
    }

    @Override
    public void onComplete() {
      end(super::onComplete);
    }

    private void end(Runnable tellHandler) {
      arrival.complete(false);
      try (work) {
        if (!isRefused) {
          tellHandler.run();
        }
      }
    }
  }

  /** A call that may be refused while its handler's thread is still answering. */
  private static final class ClosedOnce<Q, R> extends SimpleForwardingServerCall<Q, R> {
    private boolean isClosed;

    ClosedOnce(ServerCall<Q, R> call) {
      super(call);
    }

    void refuse(Exception why) {
      StatusRuntimeException status = Statuses.of(why);
      close(status.getStatus(), requireNonNullElseGet(status.getTrailers(), Metadata::new));
    }

    @Override
    public synchronized void sendHeaders(Metadata headers) {
      if (!isClosed) {
        super.sendHeaders(headers);
      }
    }

    @Override
    public synchronized void sendMessage(R message) {
      if (!isClosed) {
        super.sendMessage(message);
      }
    }

    @Override
    public synchronized void close(Status status, Metadata trailers) {
      if (!isClosed) {
        isClosed = true;
        super.close(status, trailers);
      }
    }
  }
}
