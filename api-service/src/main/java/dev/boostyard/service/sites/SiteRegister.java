package dev.boostyard.service.sites;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.JobError;
import dev.boostyard.api.Page;
import dev.boostyard.api.Site;
import dev.boostyard.api.SiteCredentials;
import dev.boostyard.api.SiteRequest;
import dev.boostyard.api.Token;
import dev.boostyard.federated.Authority;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.access.SiteTokens;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.jobs.lifecycle.JobLedger;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.NameSet;
import dev.boostyard.store.agents.SiteStore;
import dev.boostyard.store.agents.SiteStore.StoredSite;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** What operators do with sites. */
@Service
class SiteRegister {
  private static final int USUAL_SECONDS = (int) Duration.ofDays(365).toSeconds();

  private final SiteStore sites;
  private final SiteTokens tokens;
  private final Certificates certificates;
  private final JobLedger ledger;
  private final TransactionTemplate transaction;
  private final Clock clock;

  SiteRegister(
      SiteStore sites,
      SiteTokens tokens,
      Certificates certificates,
      JobLedger ledger,
      TransactionTemplate transaction,
      Clock clock) {
    this.sites = sites;
    this.tokens = tokens;
    this.certificates = certificates;
    this.ledger = ledger;
    this.transaction = transaction;
    this.clock = clock;
  }

  SiteCredentials add(Caller operator, SiteRequest request) {
    String name = Names.require("name", request.name());
    int seconds = requireNonNullElse(request.expiresInSeconds(), USUAL_SECONDS);
    if (seconds < 1) {
      throw ApiException.invalid("expires_in_seconds is %d; choose 1 or more", seconds);
    }
    Instant now = clock.instant();
    Instant expiry = now.plusSeconds(seconds);
    Authority authority = certificates.authority();
    String certificate;
    try {
      certificate = authority.certifySite(name, request.publicKey(), expiry);
    } catch (IllegalArgumentException e) {
      throw ApiException.invalid("%s", e.getMessage());
    }
    try {
      return transaction.execute(
          _ -> {
            sites.find(name, now).filter(earlier -> !earlier.isValid(now)).ifPresent(sites::forget);
            Token token = tokens.create(operator, name, expiry);
            sites.add(name, UUID.fromString(token.id()), certificate);
            return new SiteCredentials(
                sites.find(name, now).orElseThrow().site(),
                certificate,
                authority.certificate(),
                requireNonNull(token.secret()));
          });
    } catch (DuplicateKeyException _) {
      throw new ApiException(
          ErrorCode.SITE_NAME_IN_USE,
          "there is already a site '%s'; revoke it to issue a new kit".formatted(name));
    }
  }

  Page<Site> list(Caller caller, PageRequest page) {
    String team = caller.isOperator() ? NameSet.ANY_TEAM : caller.team();
    return page.page(
        sites.list(team, page.lastName(), page.limit().max(), clock.instant()),
        stored -> stored.site().name(),
        StoredSite::site);
  }

  /** A relay knows its sites' certificates from its start, so those that know this one must end. */
  void revoke(Caller operator, String name) {
    StoredSite site =
        Optional.of(name)
            .filter(Names::isValid)
            .flatMap(valid -> sites.find(valid, clock.instant()))
            .orElseThrow(() -> ApiException.notFound(ErrorCode.SITE_NOT_FOUND, name));
    tokens.revoke(operator, site.tokenId());
    var error = JobError.of(ErrorCode.SITE_REVOKED, "site '%s' was revoked".formatted(name));
    sites.unfinishedJobsOf(name).forEach(job -> ledger.fail(job, error));
  }
}
