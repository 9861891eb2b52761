import type { Write } from "../workflow/change.js";
import type { Outcome } from "../workflow/outcome.js";
import type { AgentRole } from "./agent.js";
import type { ModelCall, Spend } from "./ledger.js";

/** What one agent did about one task. */
export interface TaskResult {
  agent: AgentRole;
  id: string;
  key: string;
  title: string;
  outcome: Outcome;
  /** One line for a person. */
  message: string;
  /** In a dry run: the writes that would have been made. */
  writes?: Write[];
}

/** The Business Analyst's totals. Tasks that only wait are not `processed`. */
export interface AnalystCounts {
  processed: number;
  ready: number;
  needsClarification: number;
  awaitingResponse: number;
  invalid: number;
  paused: number;
  skipped: number;
  deferred: number;
  failed: number;
}

/** The Architect's totals. */
export interface ArchitectCounts {
  plansCreated: number;
  plansApproved: number;
  /** The plans that wait for a review after the last pass, new and revised ones included. */
  awaitingApproval: number;
  plansRevised: number;
  replied: number;
  /** The tasks that got questions or a recommendation in place of a plan. Absent when there were none. */
  asked?: number;
  paused: number;
  skipped: number;
  deferred: number;
  failed: number;
}

/** What a run did. For a loop, the counts and the spend cover all passes, and the rest the last one. */
export interface Summary {
  /** False when a task or a service failed. */
  ok: boolean;
  /** Present when that agent ran. */
  ba?: AnalystCounts;
  architect?: ArchitectCounts;
  tasks: TaskResult[];
  spend: Spend;
  /** The service failure that cut the pass short, and when the service asked to be tried again. */
  outage?: { message: string; retryAt?: string };
}

/** Something that happened in a run. Each has a `message`: one line for a person, which can hold a task's text. */
export type AgentEvent = { message: string } & (
  | { type: "queue"; agent: AgentRole; count: number }
  /** `durationMs` is absent for a task that only waits. */
  | ({ type: "task"; durationMs?: number } & TaskResult)
  | ({ type: "model-call" } & ModelCall)
  | { type: "idle"; agent: AgentRole; count: number; max: number | null }
  | { type: "backoff"; until: string }
  | { type: "shutdown"; agent: AgentRole }
  | { type: "warning" }
);
