import { parseBlocks, textOf } from "../markdown/tree.js";
import type { Change, Write } from "../workflow/change.js";
import type { Outcome } from "../workflow/outcome.js";
import type { Outage } from "./failures.js";

/** How a job ended. */
export interface JobResult {
  outcome: Outcome;
  detail?: string;
  /** What happened to the task, in place of the outcome's own words. */
  report?: string;
  /** In a dry run: what would have been written. */
  writes?: Write[];
  /** Whether the whole change reached the board. */
  wrote?: boolean;
  outage?: Outage;
  /** Present when the task's text may have caused the failure: what its author can do about that. */
  taskRemedy?: string;
}

export const SKIPPED: JobResult = { outcome: "skipped" };
export const STOPPED: JobResult = { outcome: "deferred", detail: "the run was stopped" };
export const LEASE_LOST: JobResult = { outcome: "deferred", detail: "another worker has taken it over" };
export const OVER_LIMIT: JobResult = { outcome: "deferred", detail: "this run's limit is reached" };

export function deferredBy(outage: Outage): JobResult {
  return { outcome: "deferred", detail: outage.message, outage };
}

export function resultOf({ outcome, reason, report }: Change): JobResult {
  const detail = reason && parseBlocks(reason).map(textOf).join("").trim();
  return { outcome, detail, report };
}
