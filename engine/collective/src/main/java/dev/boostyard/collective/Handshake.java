package dev.boostyard.collective;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Lets both ends of a new connection prove that they know the gang's secret, without sending it.
 *
 * <pre>
 * both:     protocol name, random challenge
 * caller:   HMAC("caller", both challenges)
 * listener: HMAC("listener", both challenges), or zeros if the caller's proof was wrong
 * </pre>
 */
final class Handshake {
  private static final byte[] PROTOCOL = "boostyard-gang/1".getBytes(UTF_8);
  private static final String ALGORITHM = "HmacSHA256";
  private static final int PROOF_BYTES = 32;
  private static final int CHALLENGE_BYTES = 16;

  /** The other end answered, but is not of this gang. */
  static final class RefusedException extends IOException {
    private static final long serialVersionUID = 1;

    RefusedException(String message) {
      super(message);
    }
  }

  private final SecretKeySpec key;
  private final int timeoutMillis;
  private final SecureRandom random = new SecureRandom();

  Handshake(String secret, Duration timeout) {
    // The prefix makes even an empty secret a valid key.
    key = new SecretKeySpec(("gang:" + secret).getBytes(UTF_8), ALGORITHM);
    timeoutMillis = Math.toIntExact(timeout.toMillis());
  }

  /** Returns a blocking connection to a listener that has proved the secret. */
  SocketChannel call(InetSocketAddress address) throws IOException {
    SocketChannel channel = SocketChannel.open();
    try {
      Socket socket = channel.socket();
      socket.connect(address, timeoutMillis);
      if (socket.getLocalSocketAddress().equals(socket.getRemoteSocketAddress())) {
        // TCP lets a caller that is given the very port it dials connect to itself.
        socket.setSoLinger(true, 0);
        throw new IOException("Connection refused");
      }
      byte[] mine = sendChallenge(socket);
      byte[] theirs = receiveChallenge(socket);
      socket.getOutputStream().write(proof("caller", mine, theirs));
      if (!MessageDigest.isEqual(read(socket, PROOF_BYTES), proof("listener", mine, theirs))) {
        throw new RefusedException("it has another gang secret");
      }
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** Returns normally only if the caller proves the secret. */
  void answer(SocketChannel channel) throws IOException {
    Socket socket = channel.socket();
    byte[] mine = sendChallenge(socket);
    byte[] theirs = receiveChallenge(socket);
    if (!MessageDigest.isEqual(read(socket, PROOF_BYTES), proof("caller", theirs, mine))) {
      socket.getOutputStream().write(new byte[PROOF_BYTES]);
      throw new RefusedException("wrong secret");
    }
    socket.getOutputStream().write(proof("listener", theirs, mine));
  }

  private byte[] sendChallenge(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(timeoutMillis);
    byte[] challenge = new byte[CHALLENGE_BYTES];
    random.nextBytes(challenge);
    socket.getOutputStream().write(PROTOCOL);
    socket.getOutputStream().write(challenge);
    return challenge;
  }

  private static byte[] receiveChallenge(Socket socket) throws IOException {
    if (!Arrays.equals(read(socket, PROTOCOL.length), PROTOCOL)) {
      throw new RefusedException("it is another program, or another release of Boostyard");
    }
    return read(socket, CHALLENGE_BYTES);
  }

  private static byte[] read(Socket socket, int length) throws IOException {
    byte[] bytes = new byte[length];
    new DataInputStream(socket.getInputStream()).readFully(bytes);
    return bytes;
  }

  private byte[] proof(String role, byte[] callersChallenge, byte[] listenersChallenge) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      mac.update(role.getBytes(UTF_8));
      mac.update(callersChallenge);
      return mac.doFinal(listenersChallenge);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has " + ALGORITHM, e);
    }
  }
}
