import type { AgentRole } from "../contracts/agent.js";
import { parseBlocks, textOf } from "../markdown/tree.js";
import type { Change, Write } from "../workflow/change.js";
import type { Outcome } from "../workflow/outcome.js";
import type { Outage } from "./failures.js";

/** A failure at an agent's model that the task's text may have caused. */
interface ModelFailure {
  service: AgentRole;
  remedy: string;
  othersSucceeded?: boolean;
  atModel: { input: string; count: number };
}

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
  /** Present when the task's text may have made the model fail. It goes into the task's failure record. */
  failure?: ModelFailure;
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
