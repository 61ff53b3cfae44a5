import type { runAsOperator } from "@/lib/server/operator/operate";

/** Loads the server's code only for the commands that need it. */
export const operate: typeof runAsOperator = async (name, input) =>
  (await import("@/lib/server/operator/operate")).runAsOperator(name, input);
