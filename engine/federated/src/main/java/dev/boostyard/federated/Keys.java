package dev.boostyard.federated;

import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;

/** A pair of P-256 keys, as PEM. Only the public one goes to the {@link Authority}. */
public record Keys(String publicKey, String privateKey) {
  public static Keys generate() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair pair = generator.generateKeyPair();
      return new Keys(
          Pem.of("PUBLIC KEY", pair.getPublic().getEncoded()),
          Pem.of("PRIVATE KEY", pair.getPrivate().getEncoded()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Leaves out the private key. */
  @Override
  public String toString() {
    return publicKey;
  }
}
