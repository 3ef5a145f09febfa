package dev.boostyard.service.sites;

import static java.util.Objects.requireNonNull;

import dev.boostyard.federated.Authority;
import dev.boostyard.federated.Relay;
import dev.boostyard.protocol.v1.Federation;
import dev.boostyard.protocol.v1.RelayCertificate;
import dev.boostyard.protocol.v1.RelayKey;
import dev.boostyard.store.agents.SiteStore;
import dev.boostyard.store.agents.SiteStore.SigningKey;
import dev.boostyard.store.jobs.JobEntity;
import io.grpc.Status;
import java.time.Clock;
import java.time.Instant;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.stereotype.Component;

/** Gives an attempt's relay its own certificate, and those of its sites. */
@Component
public class Certificates {
  private final SiteStore sites;
  private final Clock clock;

  Certificates(SiteStore sites, Clock clock) {
    this.sites = sites;
    this.clock = clock;
  }

  /** The first call makes it, so that must not be within a transaction. */
  Authority authority() {
    if (sites.signingKey().isEmpty()) {
      Authority created = Authority.create();
      try {
        sites.addSigningKey(new SigningKey(created.certificate(), created.privateKey()));
      } catch (DuplicateKeyException _) {
        // Another request was quicker.
      }
    }
    SigningKey key = sites.signingKey().orElseThrow();
    return new Authority(key.certificate(), key.privateKey());
  }

  /** What the steps of a federated job's current attempt are told. */
  public Federation federationOf(JobEntity job) {
    Instant now = clock.instant();
    Federation.Builder federation =
        Federation.newBuilder()
            .setRelayName(Relay.nameOf(job.id().toString(), job.state().attempt().number()))
            .setRelayRank(requireNonNull(job.state().terms().relayRank()))
            .setPatienceSeconds(requireNonNull(job.spec().siteTimeoutSeconds()));
    for (String name : job.sites()) {
      federation
          .addSitesBuilder()
          .setName(name)
          .setCertificate(
              sites
                  .find(name, now)
                  .filter(site -> site.isValid(now))
                  .map(SiteStore.StoredSite::certificate)
                  .orElse(""));
    }
    return federation.build();
  }

  /** For a live step of the job, whose agent is the caller. */
  public RelayCertificate certifyRelay(JobEntity job, RelayKey key) {
    if (!job.state().terms().isRelay(key.getNode().getRank())) {
      throw Status.PERMISSION_DENIED.withDescription("the step is no relay").asRuntimeException();
    }
    Authority authority = authority();
    String name = Relay.nameOf(job.id().toString(), key.getNode().getAttempt());
    try {
      return RelayCertificate.newBuilder()
          .setCertificate(authority.certifyRelay(name, key.getHost(), key.getPublicKey()))
          .setAuthority(authority.certificate())
          .build();
    } catch (IllegalArgumentException e) {
      throw Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asRuntimeException();
    }
  }
}
