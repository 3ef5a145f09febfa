package dev.boostyard.agent;

import com.google.common.collect.Comparators;
import com.google.protobuf.ByteString;
import dev.boostyard.agent.pipe.NodeMessage;
import dev.boostyard.agent.pipe.NodeMessage.ReadBlob;
import dev.boostyard.agent.pipe.Pipe;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Trial;
import dev.boostyard.federated.Identity;
import dev.boostyard.federated.Keys;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.AgentServiceGrpc;
import dev.boostyard.protocol.v1.ArtifactPart;
import dev.boostyard.protocol.v1.BlobPart;
import dev.boostyard.protocol.v1.CheckpointPart;
import dev.boostyard.protocol.v1.ModelPart;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.ReadBlobRequest;
import dev.boostyard.protocol.v1.ReadTrialsRequest;
import dev.boostyard.protocol.v1.RelayCertificate;
import dev.boostyard.protocol.v1.RelayKey;
import dev.boostyard.protocol.v1.ScoredPart;
import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Moves files between nodes and the service. A transfer outlasts a reconnect. */
final class ServiceFiles {
  private static final Duration RETRY_PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE_FOR_ROOM = Duration.ofSeconds(10);
  private static final Set<Status.Code> LINK_FAILURES =
      Set.of(Status.Code.UNAVAILABLE, Status.Code.CANCELLED);

  private interface Transfer {
    void run(AgentServiceGrpc.AgentServiceBlockingV2Stub service)
        throws StatusException, IOException, InterruptedException;
  }

  /** A file's bytes, which each try reads from the start. */
  interface Content {
    InputStream open() throws IOException;
  }

  private volatile @Nullable Channel channel;

  void use(Channel current) {
    channel = current;
  }

  /** Copies a whole range, resuming where a broken link left off. */
  void read(NodeId node, ReadBlob range, OutputStream out)
      throws StatusException, IOException, InterruptedException {
    var rest =
        ReadBlobRequest.newBuilder()
            .setNode(node)
            .setKey(range.key())
            .setOffset(range.offset())
            .setLength(range.length());
    retry(
        service -> {
          if (rest.getLength() == 0) {
            return;
          }
          var call = service.readBlob(rest.build());
          try {
            for (BlobPart part; (part = call.read()) != null; ) {
              part.getData().writeTo(out);
              int size = part.getData().size();
              rest.setOffset(rest.getOffset() + size).setLength(rest.getLength() - size);
            }
          } finally {
            call.cancel("the node reads no further", null);
          }
          if (rest.getLength() > 0) {
            throw Status.DATA_LOSS.withDescription("the stored file ends early").asException();
          }
        });
  }

  /** Passes on what earlier attempts of the node's job have saved, each part once and in order. */
  void readCheckpoints(NodeId node, Pipe to)
      throws StatusException, IOException, InterruptedException {
    var passedOn = new AtomicLong();
    retry(
        service -> {
          var call = service.readCheckpoints(node);
          try {
            long read = 0;
            for (CheckpointPart part; (part = call.read()) != null; ) {
              if (++read > passedOn.get()) {
                to.send(new NodeMessage.StoredPart(part.getData().toByteArray(), part.getLast()));
                passedOn.set(read);
              }
            }
          } finally {
            call.cancel("the node was stopped", null);
          }
        });
    to.send(new NodeMessage.NoMoreParts());
  }

  /** Those that earlier attempts of the node's job have ended. */
  List<Trial> readTrials(NodeId node) throws StatusException, IOException, InterruptedException {
    List<Trial> trials = new ArrayList<>();
    retry(
        service -> {
          List<String> next;
          do {
            int after = trials.isEmpty() ? 0 : trials.getLast().number();
            var request = ReadTrialsRequest.newBuilder().setNode(node).setAfter(after).build();
            next = service.readTrials(request).getTrialJsonList();
            next.forEach(json -> trials.add(ApiJson.mapper().readValue(json, Trial.class)));
          } while (!next.isEmpty());
        });
    return trials;
  }

  void recordPart(ScoredPart part) throws StatusException, IOException, InterruptedException {
    retry(
        service -> {
          var _ = service.recordPart(part);
        });
  }

  /** A relay's key is made here, and never travels. */
  Identity certifyRelay(NodeId node, String host)
      throws StatusException, IOException, InterruptedException {
    Keys keys = Keys.generate();
    RelayKey request =
        RelayKey.newBuilder().setNode(node).setHost(host).setPublicKey(keys.publicKey()).build();
    RelayCertificate.Builder issued = RelayCertificate.newBuilder();
    retry(service -> issued.mergeFrom(service.certifyRelay(request)));
    return new Identity(issued.getCertificate(), keys.privateKey(), issued.getAuthority());
  }

  void uploadModel(NodeId node, Content model)
      throws StatusException, IOException, InterruptedException {
    retry(
        service ->
            upload(
                service.uploadModel(),
                model,
                data -> ModelPart.newBuilder().setNode(node).setData(data).build()));
  }

  void uploadArtifact(NodeId node, String path, Content file)
      throws StatusException, IOException, InterruptedException {
    retry(
        service ->
            upload(
                service.uploadArtifact(),
                file,
                data ->
                    ArtifactPart.newBuilder().setNode(node).setPath(path).setData(data).build()));
  }

  private static <P> void upload(
      BlockingClientCall<P, ?> call, Content content, Function<ByteString, P> part)
      throws StatusException, IOException, InterruptedException {
    try (InputStream bytes = content.open()) {
      byte[] data;
      do {
        data = bytes.readNBytes(AgentProtocol.PART_BYTES);
        if (!call.write(part.apply(ByteString.copyFrom(data)))) {
          break; // The service has refused the file, and the status says why.
        }
      } while (data.length == AgentProtocol.PART_BYTES);
      call.halfClose();
      while (call.read() != null) {
        // The receipt is empty; the status after it is what counts.
      }
    } finally {
      call.cancel("the node was stopped", null);
    }
  }

  /** Tries for as long as the node is assigned: stopping it interrupts its transfers. */
  private void retry(Transfer transfer) throws StatusException, IOException, InterruptedException {
    Duration pause = RETRY_PAUSE;
    while (true) {
      Channel current = channel;
      try {
        if (current != null) {
          transfer.run(AgentServiceGrpc.newBlockingV2Stub(current));
          return;
        }
      } catch (StatusException e) {
        Status.Code code = e.getStatus().getCode();
        if (code == Status.Code.RESOURCE_EXHAUSTED) {
          // The service's disk is full, and each try may send most of the file.
          pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE_FOR_ROOM);
        } else if (LINK_FAILURES.contains(code)) {
          pause = RETRY_PAUSE;
        } else {
          throw e;
        }
      }
      Thread.sleep(pause);
    }
  }
}
