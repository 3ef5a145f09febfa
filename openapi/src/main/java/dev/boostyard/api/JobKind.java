package dev.boostyard.api;

import java.util.List;
import java.util.Objects;

/** What a job runs, and on whose data. */
public sealed interface JobKind {
  /** Starts the name of data that lies at the agents. That of sites needs no prefix. */
  String LOCAL_PREFIX = "local:";

  /** Our own engine trains. */
  sealed interface Training extends JobKind {
    JobData data();
  }

  /** The service never sees the rows. */
  sealed interface TrainingAtAgents extends Training {}

  /** Sites meet at a relay. */
  sealed interface Federated extends JobKind {
    /** By rank. */
    List<String> sites();

    /** Where the relay stands among the job's steps: after any nodes. */
    int relayRank();
  }

  /** On datasets of the service. */
  record OnDatasets(JobData data) implements Training {}

  /** On files that the job's own agents hold, as those of Dask do. */
  record OnLocalData(JobData data) implements TrainingAtAgents {}

  /** On the files of sites, with a node at each. */
  record OnSites(JobData data, List<String> sites) implements TrainingAtAgents, Federated {
    @Override
    public int relayRank() {
      return sites.size();
    }
  }

  /** Sites run their own XGBoost, so the relay is the only step. */
  record RelayOnly(List<String> sites) implements Federated {
    @Override
    public int relayRank() {
      return 0;
    }
  }

  /** The user's function or command. */
  record Code(JobCode code) implements JobKind {}

  /** A stored model scores a dataset of the service. */
  record Scoring(JobScoring scoring) implements JobKind {}

  /** The kind of a spec that the service has accepted. */
  static JobKind of(JobSpec spec) {
    if (spec.scoring() != null) {
      return new Scoring(spec.scoring());
    }
    JobData data = spec.data();
    if (spec.sites() != null) {
      return data == null ? new RelayOnly(spec.sites()) : new OnSites(data, spec.sites());
    }
    if (data == null) {
      return new Code(Objects.requireNonNull(spec.code()));
    }
    return data.train().startsWith(LOCAL_PREFIX) ? new OnLocalData(data) : new OnDatasets(data);
  }

  /** What agents call a dataset that they hold. */
  static String localName(String dataset) {
    return dataset.startsWith(LOCAL_PREFIX) ? dataset.substring(LOCAL_PREFIX.length()) : dataset;
  }
}
