import { stored } from "../kit/stored";

/** Empty while signed out. The session's other half is a cookie that scripts cannot read. */
export const csrfToken = stored("boostyard.csrf-token");
