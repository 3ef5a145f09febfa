package dev.boostyard.federated;

import io.grpc.ChannelCredentials;
import io.grpc.ServerCredentials;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.util.AdvancedTlsX509KeyManager;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Instant;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** What one end of mutual TLS needs, as PEM: its own certificate and key, and whom it trusts. */
public record Identity(String certificate, String privateKey, String authority) {
  /**
   * Checks the text of all three, and that the authority has issued the certificate.
   *
   * @throws IllegalArgumentException if not
   */
  public void check() {
    var _ = Pem.privateKey(privateKey);
    X509Certificate own = Pem.certificate(certificate);
    try {
      own.verify(Pem.certificate(authority).getPublicKey());
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("the certificate is not from this authority", e);
    }
    if (own.getNotAfter().toInstant().isBefore(Instant.now())) {
      throw new IllegalArgumentException(
          "the certificate expired at " + own.getNotAfter().toInstant());
    }
  }

  ServerCredentials forServer() {
    return TlsServerCredentials.newBuilder()
        .keyManager(own())
        .trustManager(trusted())
        .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
        .build();
  }

  ChannelCredentials forClient() {
    return TlsChannelCredentials.newBuilder().keyManager(own()).trustManager(trusted()).build();
  }

  private KeyManager own() {
    var manager = new AdvancedTlsX509KeyManager();
    manager.updateIdentityCredentials(
        new X509Certificate[] {Pem.certificate(certificate)}, Pem.privateKey(privateKey));
    return manager;
  }

  private TrustManager[] trusted() {
    try {
      KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
      roots.load(null, null);
      for (X509Certificate root : Pem.certificates(authority)) {
        roots.setCertificateEntry("root-" + roots.size(), root);
      }
      var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(roots);
      return factory.getTrustManagers();
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Leaves out the private key. */
  @Override
  public String toString() {
    return certificate;
  }
}
