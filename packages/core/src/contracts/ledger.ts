import type { Usage } from "./model.js";

/** Caps on model spend. The token caps count only models that have no price. */
export interface Budget {
  perTaskUsd: number;
  perDayUsd: number;
  perTaskTokens: number;
  perDayTokens: number;
}

/** One model call, as it is billed. */
export interface ModelCall extends Omit<Usage, "costUsd"> {
  /** ISO 8601, in UTC. */
  at: string;
  model: string;
  /** `null` for a model that has no price and reports no cost. */
  costUsd: number | null;
  failed: boolean;
  /** What the task's budget is counted under. It changes when the task is paused, which grants a fresh try. */
  account: string;
}

/** A sum of model calls. */
export interface Spend {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
  /** The tokens of models that have no price, which `costUsd` leaves out. */
  unpricedTokens: number;
}

/** Remembers spend, so that budgets hold across restarts and processes. */
export interface Ledger {
  record(call: ModelCall): Promise<void>;
  /** Asked before each model call. Throws when a call could not be recorded, so that none is made uncounted. */
  checkWritable?(): Promise<void>;
  /** `day` is `YYYY-MM-DD`, in UTC. */
  spentOn(day: string): Promise<Spend>;
  spentBy(account: string): Promise<Spend>;
}
