package dev.boostyard.federated;

import static dev.boostyard.federated.Federation.HOST;
import static dev.boostyard.federated.Federation.NAME;
import static dev.boostyard.federated.Federation.NAMES;
import static dev.boostyard.federated.Federation.SITES;

import dev.boostyard.federated.secure.KnownSites;
import dev.boostyard.federated.secure.SecureCollective;
import dev.boostyard.federated.secure.SiteKey;
import dev.boostyard.federated.secure.Terms;
import dev.boostyard.federated.secure.Uplink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The keys of a {@link Federation}'s sites, which have pinned each other. */
final class SecureSites {
  static final Terms TERMS = new Terms(NAMES, "job", "attempt");
  static final List<SiteKey> KEYS = NAMES.stream().map(_ -> SiteKey.generate()).toList();

  private final KnownSites known;

  SecureSites(Path folder) throws IOException {
    List<String> lines =
        IntStream.range(0, 3)
            .mapToObj(rank -> KnownSites.line(NAMES.get(rank), KEYS.get(rank).fingerprint()))
            .toList();
    known = new KnownSites(Files.write(folder.resolve("pinned"), lines), KnownSites.Learning.NEVER);
  }

  /** With nothing masked. */
  static RelayCollective dial(int port, int rank) {
    return new RelayCollective(new RelayLink(HOST, port, NAME, SITES.get(rank), _ -> {}));
  }

  SecureCollective join(Uplink relay) throws IOException {
    return join(relay, TERMS, KEYS.get(relay.rank()));
  }

  SecureCollective join(Uplink relay, Terms terms, SiteKey key) throws IOException {
    return SecureCollective.join(relay, terms, NAMES.get(relay.rank()), key, known::admit);
  }
}
