import { parseBlocks, textOf } from "../markdown/tree.js";
import type { Change, Write } from "../workflow/change.js";
import type { Outcome } from "../workflow/outcome.js";
import type { Outage } from "./failures.js";

/** How a job ended. */
export interface Ending {
  outcome: Outcome;
  detail?: string;
  /** In a dry run: what would have been written. */
  writes?: Write[];
  /** Whether the whole change reached the board. */
  wrote?: boolean;
  outage?: Outage;
}

export const SKIPPED: Ending = { outcome: "skipped" };
export const STOPPED: Ending = { outcome: "deferred", detail: "the run was stopped" };
export const OVER_LIMIT: Ending = { outcome: "deferred", detail: "this run's limit is reached" };

export function deferredBy(outage: Outage): Ending {
  return { outcome: "deferred", detail: outage.message, outage };
}

export function endingOf({ outcome, reason }: Change): Ending {
  const detail = reason && parseBlocks(reason).map(textOf).join("").trim();
  return { outcome, detail };
}

/** Ends a job from deep within it, with nothing more written. */
export class EarlyEnd extends Error {
  constructor(readonly ending: Ending) {
    super(ending.detail);
  }
}
