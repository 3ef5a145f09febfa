import { stored } from "../kit/stored";

/** Empty while signed out. The session's other half is a cookie that scripts cannot read. */
export const csrfToken = stored("boostyard.csrf-token");

/** Why the last session ended, unless its user signed out. */
export const endReason = stored("boostyard.session-end");

export function endSession(reason: string) {
  if (csrfToken.get()) {
    endReason.set(reason);
    csrfToken.set("");
  }
}
