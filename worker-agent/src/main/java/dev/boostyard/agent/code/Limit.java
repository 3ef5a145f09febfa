package dev.boostyard.agent.code;

import java.util.Optional;

/** A bound on what one node's code uses. */
interface Limit {
  /** Measures the use now, and says why the code must end if that is too much. */
  Optional<CodeFailure> check();
}
