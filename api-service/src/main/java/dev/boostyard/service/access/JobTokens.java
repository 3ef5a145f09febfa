package dev.boostyard.service.access;

import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import dev.boostyard.store.access.TokenStore;
import dev.boostyard.store.jobs.JobEntity;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Tokens for the agents of one job. They end with it. */
@Component
public class JobTokens {
  /** Long enough for an agent to hear of the end, and to send what a failed node has left. */
  private static final Duration AFTER_THE_END = Duration.ofMinutes(1);

  private final TokenStore store;
  private final Clock clock;

  JobTokens(TokenStore store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  /** Needs the job's lock, or the token could miss the job's end. */
  public Token create(JobEntity job) {
    String secret = Tokens.newSecret();
    Token token =
        new Token(
            UUID.randomUUID().toString(),
            job.name(),
            job.team(),
            Role.AGENT,
            List.of(job.team()),
            0,
            clock.instant(),
            null,
            null,
            secret,
            false,
            job.id().toString());
    store.add(token, Authenticator.hashOf(secret));
    return token;
  }

  public void jobEnded(UUID job) {
    store.expireThoseOfJob(job, clock.instant().plus(AFTER_THE_END));
  }

  public void forgetEnded() {
    store.forgetThoseOfEndedJobs(clock.instant());
  }
}
