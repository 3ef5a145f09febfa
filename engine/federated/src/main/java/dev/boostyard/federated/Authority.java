package dev.boostyard.federated;

import java.io.IOException;
import java.math.BigInteger;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.Locale;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.CertIOException;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/**
 * Issues the certificates of sites and relays, as PEM. A site's is good only for dialling and a
 * relay's only for listening, so that neither can pose as the other.
 */
public record Authority(String certificate, String privateKey) {
  /** The end of every relay's name. No host has it. */
  static final String RELAY_DOMAIN = ".relay.invalid";

  private static final String NAME = "Boostyard federation";
  private static final Duration LIFE = Duration.ofDays(30 * 365);
  private static final Duration RELAY_LIFE = Duration.ofDays(365);
  private static final Duration CLOCK_SKEW = Duration.ofDays(1);
  private static final SecureRandom SERIALS = new SecureRandom();

  private interface Extensions {
    void addTo(X509v3CertificateBuilder certificate) throws CertIOException;
  }

  public static Authority create() {
    Keys keys = Keys.generate();
    Extensions signsCertificates =
        root ->
            root.addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
    return new Authority(
        sign(NAME, keys.publicKey(), Instant.now().plus(LIFE), signsCertificates, keys),
        keys.privateKey());
  }

  /** Throws {@link IllegalArgumentException} for what is no public key. */
  public String certifySite(String site, String publicKey, Instant expiry) {
    return sign(
        site, publicKey, expiry, leaf -> limit(leaf, KeyPurposeId.id_kp_clientAuth), keys());
  }

  /** Stock clients look for the host that they dial, and ours for the relay's name. */
  public String certifyRelay(String name, String host, String publicKey) {
    if (!host.matches("[\\w.:-]{1,253}") || host.toLowerCase(Locale.ROOT).contains(RELAY_DOMAIN)) {
      throw new IllegalArgumentException("'%s' is not a host's name or address".formatted(host));
    }
    GeneralName[] names = {
      new GeneralName(GeneralName.dNSName, name),
      new GeneralName(IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host)
    };
    Extensions listens =
        leaf ->
            limit(leaf, KeyPurposeId.id_kp_serverAuth)
                .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
    return sign("relay", publicKey, Instant.now().plus(RELAY_LIFE), listens, keys());
  }

  private Keys keys() {
    return new Keys(
        Pem.of("PUBLIC KEY", Pem.certificate(certificate).getPublicKey().getEncoded()), privateKey);
  }

  private static X509v3CertificateBuilder limit(X509v3CertificateBuilder leaf, KeyPurposeId use)
      throws CertIOException {
    return leaf.addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
        .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(use));
  }

  private static String sign(
      String subject, String publicKey, Instant expiry, Extensions extensions, Keys issuer) {
    var certificate =
        new JcaX509v3CertificateBuilder(
            named(NAME),
            new BigInteger(128, SERIALS),
            Date.from(Instant.now().minus(CLOCK_SKEW)),
            Date.from(expiry),
            named(subject),
            Pem.publicKey(publicKey));
    try {
      extensions.addTo(certificate);
      // Every service's authority has the same name, so a client that trusts two goes by these.
      var ids = new JcaX509ExtensionUtils();
      certificate
          .addExtension(
              Extension.subjectKeyIdentifier,
              false,
              ids.createSubjectKeyIdentifier(Pem.publicKey(publicKey)))
          .addExtension(
              Extension.authorityKeyIdentifier,
              false,
              ids.createAuthorityKeyIdentifier(Pem.publicKey(issuer.publicKey())));
      var signer =
          new JcaContentSignerBuilder("SHA256withECDSA").build(Pem.privateKey(issuer.privateKey()));
      return Pem.of("CERTIFICATE", certificate.build(signer).getEncoded());
    } catch (IOException | NoSuchAlgorithmException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static X500Name named(String name) {
    return new X500NameBuilder().addRDN(BCStyle.CN, name).build();
  }

  /** Leaves out the private key. */
  @Override
  public String toString() {
    return certificate;
  }
}
