package dev.boostyard.agent.node;

import dev.boostyard.agent.pipe.NodeMessage;
import dev.boostyard.agent.pipe.NodeMessage.Attach;
import dev.boostyard.agent.pipe.NodeMessage.Heartbeat;
import dev.boostyard.agent.pipe.NodeMessage.Log;
import dev.boostyard.agent.pipe.NodeMessage.PhaseEntered;
import dev.boostyard.agent.pipe.NodeMessage.Round;
import dev.boostyard.agent.pipe.NodeMessage.TrialEnded;
import dev.boostyard.agent.pipe.Pipe;
import dev.boostyard.agent.pipe.ResultRequest;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.Trial;
import dev.boostyard.node.NodeListener;
import dev.boostyard.node.RoundLine;
import dev.boostyard.protocol.Trials;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Tells the agent a job's news, and ends this process if the agent is gone. */
final class AgentLink implements NodeListener, Closeable {
  private static final Duration HEARTBEAT = Duration.ofMillis(500);

  /** Waking the agent and the service costs more than a small table's round, so rounds gather. */
  private static final Duration GATHERING = Duration.ofMillis(50);

  private final Path socket;
  private final Pipe pipe;
  private long roundsSentAt = System.nanoTime() - GATHERING.toNanos();
  private volatile boolean isClosed;

  AgentLink(Path socket) throws IOException {
    this.socket = socket;
    this.pipe = Pipe.open(socket, new Attach());
  }

  NodeMessage receive() throws IOException {
    return pipe.receive();
  }

  /** Call this once the agent has nothing more to send. */
  void watch() {
    Thread.ofPlatform().daemon().name("agent-watch").start(this::dieWithAgent);
    Thread.ofPlatform().daemon().name("agent-heartbeat").start(this::showLife);
  }

  void send(NodeMessage message) {
    try {
      pipe.send(message);
    } catch (IOException _) {
      abandon();
    }
  }

  /** It goes with the next message that is sent, a heartbeat at the latest. */
  private void sendLater(NodeMessage message) {
    try {
      pipe.buffer(message);
    } catch (IOException _) {
      abandon();
    }
  }

  @Override
  public void onLog(String line) {
    send(new Log(line));
  }

  @Override
  public void onPhase(String phase) {
    send(new PhaseEntered(phase));
  }

  @Override
  public void onTrial(Trial trial, int total) {
    send(new TrialEnded(Trials.toApi(trial), total));
  }

  @Override
  public void onRoundLine(int round, int total, Supplier<RoundLine> line) {
    sendLater(new Log(line.get().toString()));
  }

  @Override
  public void onRound(int round, int total, List<MetricValue> metrics) {
    var message = new Round(round, total, List.copyOf(metrics));
    if (System.nanoTime() - roundsSentAt < GATHERING.toNanos()) {
      sendLater(message);
    } else {
      send(message);
      roundsSentAt = System.nanoTime();
    }
  }

  private void showLife() {
    while (!isClosed) {
      LockSupport.parkNanos(HEARTBEAT.toNanos());
      send(new Heartbeat());
    }
  }

  /** The read returns only when the agent's process has ended. */
  private void dieWithAgent() {
    try {
      pipe.receive();
    } catch (IOException _) {
      abandon();
    }
  }

  private void abandon() {
    if (isClosed) {
      return;
    }
    Path folder = socket.toAbsolutePath().resolveSibling("");
    boolean _ = ResultRequest.fileBeside(socket).toFile().delete();
    boolean _ = socket.toFile().delete() && folder.toFile().delete();
    Runtime.getRuntime().halt(1);
  }

  @Override
  public void close() throws IOException {
    isClosed = true;
    pipe.close();
  }
}
