import type { Connection } from "../board/connection.js";
import { type Inspection, inspectById } from "../board/inspect.js";
import { BoardError } from "../errors.js";
import { buildBrief } from "../judge/brief.js";
import { type Checked, checkPlan, checkVerdict } from "../judge/checks.js";
import { inputOf } from "../runner/ask-agent.js";
import type { Decision } from "../runner/compose.js";
import { runJob } from "../runner/job.js";
import { preparePlanDocument } from "../runner/plan-document.js";
import { report } from "../runner/report.js";
import { createRunner, type Runner } from "../runner/runner.js";
import { type Snapshot, versionOf } from "../workflow/snapshot.js";
import { isJudgement, type Judgement } from "../workflow/step.js";
import { findVerdictFaults } from "../workflow/verdict-faults.js";
import type { Assignment, Submission, SubmissionResult } from "./types.js";

export async function assignmentOf(
  connection: Connection,
  { snapshot, step }: Inspection,
): Promise<Assignment | undefined> {
  if (!isJudgement(step)) return undefined;
  const version = versionOf(snapshot);
  return step.agent === "ba"
    ? { agent: "ba", version, brief: await buildBrief("ba", snapshot, connection) }
    : { agent: "architect", version, brief: await buildBrief("architect", snapshot, connection) };
}

async function check(
  runner: Runner,
  snapshot: Snapshot,
  { agent }: Judgement,
  submission: Submission,
): Promise<Checked<Decision>> {
  const { method } = submission;
  if ("verdict" in submission && agent === "ba") {
    const { value, faults } = checkVerdict(submission.verdict);
    if (!value) return { faults };
    const dropped = findVerdictFaults(value, await buildBrief("ba", snapshot, runner));
    return dropped.length > 0 ? { faults: dropped } : { value: { verdict: value, method } };
  }
  if ("plan" in submission && agent === "architect") {
    const { repository } = submission;
    const brief = await buildBrief("architect", snapshot, runner);
    const { value, faults } = await checkPlan(submission.plan, brief, repository);
    if (!value) return { faults };
    const toDocument = await preparePlanDocument(snapshot, brief, repository, runner.branches);
    return { value: { plan: toDocument(value), method } };
  }
  return { faults: [`This task needs a ${agent === "ba" ? "verdict" : "plan"}.`] };
}

/** Checks a judgement that was made outside the runner, and posts it through the same job as any other. */
export async function submit(
  connection: Connection,
  id: string,
  submission: Submission,
): Promise<SubmissionResult> {
  const inspection = await inspectById(connection, id);
  if (!inspection) return { status: "stale" };
  const { snapshot, step } = inspection;
  if (!isJudgement(step) || versionOf(snapshot) !== submission.version) return { status: "stale" };

  const [role, { task }] = [step.agent, snapshot];
  const repository = "plan" in submission ? submission.repository : undefined;
  const runner = createRunner(connection, { roles: [role], repository });
  const { value: decision, faults } = await check(runner, snapshot, step, submission);
  if (!decision) return { status: "faulty", faults };

  // This runner has no agent, so the job posts this decision or, if the task has changed, nothing.
  runner.unposted.set(task.id, { input: inputOf(role, snapshot), decision });
  const startedAt = runner.clock.now();
  const result = await runJob({ runner, role, id: task.id }, inspection);
  if (result.outcome === "failed") throw new BoardError("unavailable", result.detail ?? "The board failed.");
  if (!result.wrote) return { status: "stale" };
  return { status: "accepted", result: report(runner, role, task, result, startedAt) };
}
