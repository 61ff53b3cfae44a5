export const OUTCOMES = ["allow", "warn", "require_approval", "block"] as const;
export type Outcome = (typeof OUTCOMES)[number];
