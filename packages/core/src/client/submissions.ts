import type { Connection } from "../board/connection.js";
import { type Look, lookUp } from "../board/look.js";
import type { Agent } from "../contracts/agent.js";
import { BoardError } from "../errors.js";
import { type Checked, checkPlan, checkVerdict } from "../runner/checks.js";
import { runJob } from "../runner/job.js";
import type { ConnectionOptions } from "../runner/options.js";
import { report } from "../runner/report.js";
import { createRunner } from "../runner/runner.js";
import { briefOf, planBriefOf } from "../workflow/brief.js";
import { versionOf } from "../workflow/snapshot.js";
import { isJudgement } from "../workflow/step.js";
import type { Assignment, Submission, SubmissionResult } from "./types.js";

export function assignmentOf({ snapshot, step }: Look): Assignment | undefined {
  if (!isJudgement(step)) return undefined;
  const version = versionOf(snapshot);
  return step.agent === "ba"
    ? { agent: "ba", version, brief: briefOf(snapshot) }
    : { agent: "architect", version, brief: planBriefOf(snapshot) };
}

/** An agent whose mind is made up. */
async function agentFor(submission: Submission, assignment: Assignment): Promise<Checked<Agent>> {
  const { method } = submission;
  if ("verdict" in submission && assignment.agent === "ba") {
    const { value, faults } = checkVerdict(submission.verdict);
    return value ? { value: { role: "ba", method, analyse: async () => value } } : { faults };
  }
  if ("plan" in submission && assignment.agent === "architect") {
    const { repository } = submission;
    const { value, faults } = await checkPlan(submission.plan, assignment.brief.criteria, repository);
    return value ? { value: { role: "architect", method, repository, plan: async () => value } } : { faults };
  }
  return { faults: [`This task needs a ${assignment.agent === "ba" ? "verdict" : "plan"}.`] };
}

/** Takes a judgement made elsewhere through the same job as any other. */
export async function submit(
  options: ConnectionOptions,
  connection: Connection,
  id: string,
  submission: Submission,
): Promise<SubmissionResult> {
  const look = await lookUp(connection, id);
  const assignment = look && assignmentOf(look);
  if (!look || assignment?.version !== submission.version) return { status: "stale" };
  const { value: agent, faults } = await agentFor(submission, assignment);
  if (!agent) return { status: "faulty", faults };

  // A limit of one keeps the judgement from being used again on a task that changes between two attempts.
  const runner = { ...createRunner({ ...options, agents: [agent], limit: 1 }), ...connection };
  const startedAt = runner.clock.now();
  const ending = await runJob({ runner, agent, id: look.snapshot.task.id }, look);
  if (ending.outcome === "failed") throw new BoardError("unavailable", ending.detail ?? "The board failed.");
  if (!ending.wrote) return { status: "stale" };
  return { status: "accepted", result: report(runner, agent.role, look.snapshot.task, ending, startedAt) };
}
