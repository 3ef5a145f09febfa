import { createContext } from "react";

/** Whether the service failed to answer the page's last check, and when it last did answer. */
export const Contact = createContext({ isLost: false, answeredAt: 0 });
