package dev.boostyard.collective;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.X509EncodedKeySpec;
import javax.crypto.KeyAgreement;

/** X25519 with keys that last for one connection, so that no secret learnt later decrypts it. */
final class KeyExchange {
  private static final String ALGORITHM = "X25519";

  private KeyExchange() {}

  /** Both ends call this, and get the same bytes. It proves nothing about who the other is. */
  static byte[] run(Socket socket) throws IOException {
    try {
      KeyPair own = KeyPairGenerator.getInstance(ALGORITHM).generateKeyPair();
      byte[] mine = own.getPublic().getEncoded();
      socket.getOutputStream().write(mine);
      byte[] theirs = new byte[mine.length];
      new DataInputStream(socket.getInputStream()).readFully(theirs);
      KeyAgreement agreement = KeyAgreement.getInstance(ALGORITHM);
      agreement.init(own.getPrivate());
      agreement.doPhase(
          KeyFactory.getInstance(ALGORITHM).generatePublic(new X509EncodedKeySpec(theirs)), true);
      return agreement.generateSecret();
    } catch (GeneralSecurityException e) {
      throw new IOException("no key could be agreed on", e);
    }
  }
}
