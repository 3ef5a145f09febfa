package dev.boostyard.agent;

/** The service will not have this agent, and dialling again would not change that. */
public final class AgentRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  AgentRefusedException(String reason) {
    super("the service refused this agent: " + reason);
  }
}
