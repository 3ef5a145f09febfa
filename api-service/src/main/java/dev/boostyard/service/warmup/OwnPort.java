package dev.boostyard.service.warmup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Suppliers;
import dev.boostyard.service.home.Settings;
import dev.boostyard.service.home.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.function.Supplier;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/**
 * The least HTTP client for this service's own REST port. A real one would take more of the
 * processors, and of the compiler's time, than the code that is to be warmed.
 */
@Component
class OwnPort {
  private static final int TIMEOUT_MILLIS = 10_000;

  private final Settings settings;
  private final Environment environment;
  private final SslBundles bundles;
  private final Supplier<SocketFactory> sockets = Suppliers.memoize(this::socketFactory);

  OwnPort(Settings settings, Environment environment, SslBundles bundles) {
    this.settings = settings;
    this.environment = environment;
    this.bundles = bundles;
  }

  Connection connect() throws IOException {
    InetAddress host =
        settings.bind().isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : settings.bind();
    return new Connection(
        sockets
            .get()
            .createSocket(
                host, environment.getRequiredProperty("local.server.port", Integer.class)));
  }

  /** Under TLS, it trusts only the service's own certificate. */
  private SocketFactory socketFactory() {
    if (!Tls.isOn(environment)) {
      return SocketFactory.getDefault();
    }
    try {
      KeyStore own =
          bundles
              .getBundle(environment.getRequiredProperty("server.ssl.bundle"))
              .getStores()
              .getKeyStore();
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(own);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Takes one request at a time. */
  static final class Connection implements AutoCloseable {
    private static final String LENGTH = "Content-Length: ";

    private final Socket socket;
    private final byte[] buffer = new byte[1 << 13];

    private Connection(Socket socket) throws IOException {
      this.socket = socket;
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(TIMEOUT_MILLIS);
    }

    /** Sends a whole request, and waits for all of its answer, which must be a short success. */
    void exchange(byte[] request) throws IOException {
      socket.getOutputStream().write(request);
      String answer = "";
      for (int length = 0; !isWhole(answer); answer = new String(buffer, 0, length, ISO_8859_1)) {
        int more = socket.getInputStream().read(buffer, length, buffer.length - length);
        if (more <= 0) {
          throw new IOException("the answer was cut short: " + answer);
        }
        length += more;
      }
      if (!answer.startsWith("HTTP/1.1 200")) {
        throw new IOException("the service answered " + answer);
      }
    }

    private static boolean isWhole(String answer) {
      int headersEnd = answer.indexOf("\r\n\r\n");
      int stated = answer.indexOf(LENGTH);
      if (headersEnd < 0 || stated < 0) {
        return answer.endsWith("\r\n0\r\n\r\n"); // The last chunk.
      }
      int length =
          Integer.parseInt(answer, stated + LENGTH.length(), answer.indexOf('\r', stated), 10);
      return answer.length() >= headersEnd + "\r\n\r\n".length() + length;
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }
}
