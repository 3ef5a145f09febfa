package dev.boostyard.service.agents;

import dev.boostyard.api.Capacity;
import dev.boostyard.engine.Trainer;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.Hello;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.support.Labels;
import dev.boostyard.service.support.Names;
import dev.boostyard.store.NameSet;
import dev.boostyard.store.agents.AgentEntity;
import dev.boostyard.store.agents.AgentOffer;
import dev.boostyard.store.agents.CodeSupport;
import dev.boostyard.store.agents.SiteStore;
import io.grpc.Status;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One stream of one agent process, as its Hello and its token describe it. */
public record AgentStream(UUID id, AgentOffer offer, String instanceId, UUID tokenId) {
  private static final int MOST_OF_ANYTHING = 1 << 20;
  private static final int MOST_SITE_TEAMS = 1000;

  /** Refuses an agent that cannot work for this service. */
  static AgentStream of(Hello hello, Caller caller) {
    if (hello.getProtocolVersion() != AgentProtocol.VERSION
        || hello.getArithmeticVersion() != Trainer.ARITHMETIC_VERSION) {
      throw Status.FAILED_PRECONDITION
          .withDescription(
              "the agent has protocol version %d and arithmetic version %d, but the service has %d and %d; run the same release on both"
                  .formatted(
                      hello.getProtocolVersion(),
                      hello.getArithmeticVersion(),
                      AgentProtocol.VERSION,
                      Trainer.ARITHMETIC_VERSION))
          .asRuntimeException();
    }
    require(
        Names.isValid(hello.getName()),
        "the agent's name is '%s'; %s".formatted(hello.getName(), Names.RULE));
    require(Labels.areValid(hello.getLabelsMap()), "the agent's labels: " + Labels.RULE);
    require(Names.isValid(hello.getInstanceId()), "an agent needs an instance id");
    require(
        hello.getSlots() > 0
            && hello.getCpu() > 0
            && hello.getMemoryBytes() > 0
            && hello.getGpus() >= 0,
        "an agent needs slots, CPU and memory above 0");
    require(
        Math.max(hello.getSlots(), Math.max(hello.getCpu(), hello.getGpus())) <= MOST_OF_ANYTHING,
        "an agent may have up to %d slots, CPUs and GPUs".formatted(MOST_OF_ANYTHING));
    boolean isSite = checkSite(hello, caller);
    return new AgentStream(
        UUID.randomUUID(),
        new AgentOffer(
            isSite ? SiteStore.PREFIX + hello.getSite() : nameOf(hello, caller.job()),
            new Capacity(hello.getSlots(), hello.getCpu(), hello.getMemoryBytes(), hello.getGpus()),
            hello.getOvercommitCpu(),
            NameSet.ofLabels(hello.getLabelsMap()),
            isSite ? new NameSet(Set.copyOf(hello.getSiteTeamsList())) : caller.servedTeams(),
            switch (hello.getCode()) {
              case CODE_ISOLATED -> CodeSupport.ISOLATED;
              case CODE_UNISOLATED -> CodeSupport.UNISOLATED;
              case CODE_NONE, UNRECOGNIZED -> CodeSupport.NONE;
            },
            caller.job(),
            hello.getRunsRelays()),
        hello.getInstanceId(),
        caller.tokenId());
  }

  /** Any member may start agents for a job, so their names must be unable to take another's. */
  private static String nameOf(Hello hello, @Nullable UUID job) {
    return job == null ? hello.getName() : hello.getName() + "@" + job.toString().substring(0, 8);
  }

  /** A site's token is limited to no team, so it must never serve as an ordinary agent's. */
  private static boolean checkSite(Hello hello, Caller caller) {
    String site = caller.site();
    if (site == null) {
      require(hello.getSite().isEmpty(), "a site's agent needs the token of the site's kit");
      return false;
    }
    require(
        site.equals(hello.getSite()),
        "this token is only for the agent of site '%s'".formatted(site));
    require(
        hello.getSiteTeamsCount() <= MOST_SITE_TEAMS
            && hello.getSiteTeamsList().stream().allMatch(Names::isValid),
        "a site may serve up to %d teams; for their names, %s"
            .formatted(MOST_SITE_TEAMS, Names.RULE));
    return true;
  }

  String agent() {
    return offer.name();
  }

  AgentEntity newAgent() {
    AgentEntity agent = new AgentEntity(offer, instanceId);
    agent.connect(id, tokenId);
    return agent;
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw Status.INVALID_ARGUMENT.withDescription(otherwise).asRuntimeException();
    }
  }
}
