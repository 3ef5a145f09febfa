package dev.boostyard.service.jobs.api;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.JobCode;
import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.access.JobTokens;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.jobs.Jobs;
import dev.boostyard.store.jobs.AgentSource;
import dev.boostyard.store.jobs.JobEntity;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Submit training jobs and watch them. */
@RestController
@Tag(name = "Jobs")
class AgentTokenController {
  private final Jobs jobs;
  private final JobTokens tokens;
  private final TransactionTemplate transaction;

  AgentTokenController(Jobs jobs, JobTokens tokens, TransactionTemplate transaction) {
    this.jobs = jobs;
    this.tokens = tokens;
    this.transaction = transaction;
  }

  /**
   * Creates a token for the agents of a job whose agents are "own". They get no other job, and exit
   * when this one has ended.
   */
  @PostMapping("/api/v1/jobs/{name}/agent-token")
  @ResponseStatus(HttpStatus.CREATED)
  Token createAgentToken(@RequestAttribute Caller caller, @PathVariable String name) {
    return transaction.execute(
        _ -> {
          JobEntity job = jobs.lockUnfinished(caller, name);
          if (job.agentSource() != AgentSource.OWN) {
            throw new ApiException(
                ErrorCode.AGENTS_NOT_OWN,
                "the agents of job '%s' are %s; submit it with agents set to own"
                    .formatted(name, job.agentSource().word()));
          }
          if (!mayHaveSecrets(caller, job)) {
            throw ApiException.forbidden(
                "the agents of job '%s' are sent its env and credentials; use the token that submitted it, or an admin's"
                    .formatted(name));
          }
          return tokens.create(job);
        });
  }

  private static boolean mayHaveSecrets(Caller caller, JobEntity job) {
    JobCode code = job.spec().code();
    return code == null
        || code.equals(code.masked())
        || caller.role() == Role.ADMIN
        || caller.tokenId().equals(job.submittedBy());
  }
}
