import type { AgentRole } from "../contracts/agent.js";

/** How the handling of one task ended. */
export type Outcome =
  | "ready"
  | "needs-clarification"
  | "invalid"
  | "clarified"
  | "needs-more-clarification"
  | "awaiting-clarification"
  | "plan-created"
  | "plan-revised"
  | "plan-approved"
  | "awaiting-approval"
  | "replied"
  | "paused"
  /** A person changed the task first. */
  | "skipped"
  /** Left for a later pass: the limit was reached, a service is down, or the run was stopped. */
  | "deferred"
  | "failed";

export const AGENT_NAMES: Record<AgentRole, string> = { ba: "BA", architect: "Architect" };

/** The line that reports an outcome. Other tools match on these. */
export function reportOf(
  outcome: Outcome,
  title: string,
  agent: AgentRole,
  { detail, words }: { detail?: string; words?: string },
): string {
  const task = `Task '${title}'`;
  const reports: Record<Outcome, string> = {
    ready: `${task} marked Ready`,
    "needs-clarification": `${task} needs clarification`,
    invalid: `${task} marked Invalid`,
    clarified: `${task} clarified and marked Ready`,
    "needs-more-clarification": `${task} needs more clarification`,
    "awaiting-clarification": `${task} still awaiting clarification`,
    "plan-created": `Created plan for '${title}', awaiting approval`,
    "plan-revised": `Revised plan for '${title}', awaiting approval`,
    "plan-approved": `Approved plan for '${title}', moved to Development`,
    "awaiting-approval": `${task} still awaiting @approve-plan`,
    replied: `${task} still awaiting @approve-plan, replied with how to approve`,
    paused: `${task} paused`,
    skipped: `${task} no longer needs ${AGENT_NAMES[agent]} attention, skipping`,
    deferred: `${task} left for a later pass`,
    failed: `${task} failed`,
  };
  const line = words ? `${task} ${words}` : reports[outcome];
  return (detail ? `${line}: ${detail}` : line).replace(/[\r\n]+/g, " ");
}
