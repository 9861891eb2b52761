import type { Budget } from "./contracts/ledger.js";

export const DEFAULT_CONCURRENCY = 4;
export const DEFAULT_INTERVAL_MS = 600_000;
export const DEFAULT_MAX_IDLE_POLLS = 6;
export const DEFAULT_SETTLE_MS = 5000;

export const DEFAULT_BUDGET: Budget = {
  perTaskUsd: 2,
  perDayUsd: 25,
  perTaskTokens: 1_000_000,
  perDayTokens: 10_000_000,
};

/** Unlike a spread, a key that is given as `undefined` keeps its default. */
export function withDefaults<T extends object>(defaults: T, given: Partial<T> = {}): T {
  return {
    ...defaults,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}
