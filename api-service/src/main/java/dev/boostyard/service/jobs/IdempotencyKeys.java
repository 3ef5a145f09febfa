package dev.boostyard.service.jobs;

import com.google.common.hash.Hashing;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobSpec;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobRepository;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.node.ObjectNode;

/** Recognises a submission that has been accepted before. A key lasts as long as its job. */
@Component
class IdempotencyKeys {
  private static final Pattern KEY = Pattern.compile("[!-~]{1,255}");

  private final JobRepository jobs;
  private final TransactionTemplate transaction;

  IdempotencyKeys(JobRepository jobs, TransactionTemplate transaction) {
    this.jobs = jobs;
    this.transaction = transaction;
  }

  /** The hash ignores spacing and the order of fields, which a client's second try may change. */
  static JobEntity.Idempotency of(String key, JobSpec submitted) {
    if (!KEY.matcher(key).matches()) {
      throw ApiException.invalid("Idempotency-Key must be 1 to 255 visible ASCII characters");
    }
    ObjectNode fields = ApiJson.mapper().valueToTree(submitted);
    // A field that a later release adds must not change the hash.
    fields.removeNulls();
    byte[] json =
        ApiJson.mapper()
            .writer(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .writeValueAsBytes(ApiJson.mapper().treeToValue(fields, Object.class));
    return new JobEntity.Idempotency(key, Hashing.sha256().hashBytes(json).toString());
  }

  Optional<Job> earlierJob(Caller caller, JobEntity.@Nullable Idempotency submission) {
    if (submission == null) {
      return Optional.empty();
    }
    return transaction.execute(
        _ ->
            jobs.findByTeamAndIdempotencyKey(caller.team(), submission.key())
                .map(job -> replay(job, submission)));
  }

  private static Job replay(JobEntity job, JobEntity.Idempotency submission) {
    if (!submission.equals(job.idempotency())) {
      throw new ApiException(
          ErrorCode.IDEMPOTENCY_KEY_REUSED,
          "job '%s' was submitted with this Idempotency-Key and another spec; use a new key"
              .formatted(job.name()));
    }
    return Jobs.describe(job);
  }
}
