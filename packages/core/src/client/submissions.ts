import type { Connection } from "../board/connection.js";
import { type Inspection, inspectById } from "../board/inspect.js";
import type { Brief, ExplainBrief, Repository } from "../contracts/agent.js";
import { BoardError } from "../errors.js";
import { buildBrief, explainBriefOf } from "../judge/brief.js";
import type { Checked } from "../judge/checked.js";
import { checkAnswer, checkPlan, checkVerdict } from "../judge/checks.js";
import type { Grounds } from "../judge/recommendation.js";
import { findProseFaults } from "../plan/caveats.js";
import { findCitationFaults } from "../plan/citations.js";
import { inputOf } from "../runner/ask-agent.js";
import type { Decision } from "../runner/compose.js";
import { runJob } from "../runner/job.js";
import { preparePlanDocument } from "../runner/plan-document.js";
import { report } from "../runner/report.js";
import { createRunner, type Runner } from "../runner/runner.js";
import { type Snapshot, versionOf } from "../workflow/snapshot.js";
import { type Explain, isJudgement, type Judgement } from "../workflow/step.js";
import { findVerdictFaults } from "../workflow/verdict-faults.js";
import type { Assignment, Submission, SubmissionResult } from "./types.js";

const NEEDS_PLAN = { faults: ["This task needs a plan."] };

function groundsOf(runner: Runner, { task }: Snapshot, brief: Brief): Grounds {
  return {
    brief,
    repository: runner.repository,
    origin: { connection: runner, restricted: task.restricted },
  };
}

export async function assignmentOf(
  connection: Connection,
  { snapshot, step }: Inspection,
  repository?: Repository,
): Promise<Assignment | undefined> {
  if (!isJudgement(step) || step.type === "explain") return undefined;
  const version = versionOf(snapshot);
  return step.agent === "ba"
    ? { agent: "ba", version, brief: await buildBrief("ba", snapshot, connection) }
    : { agent: "architect", version, brief: await buildBrief("architect", snapshot, connection, repository) };
}

export function questionOf({
  snapshot,
  step,
}: Inspection): { version: string; brief: ExplainBrief } | undefined {
  if (step.type !== "explain") return undefined;
  return { version: versionOf(snapshot), brief: explainBriefOf(snapshot, step.question) };
}

async function checkAnalysts(
  runner: Runner,
  snapshot: Snapshot,
  submission: Submission,
): Promise<Checked<Decision>> {
  if (!("verdict" in submission)) return { faults: ["This task needs a verdict."] };
  const brief = await buildBrief("ba", snapshot);
  const { value, faults } = await checkVerdict(submission.verdict, groundsOf(runner, snapshot, brief));
  if (!value) return { faults };
  const dropped = findVerdictFaults(value, brief);
  return dropped.length > 0 ? { faults: dropped } : { value: { verdict: value, method: submission.method } };
}

async function checkArchitects(
  runner: Runner,
  snapshot: Snapshot,
  submission: Submission,
): Promise<Checked<Decision>> {
  const { method } = submission;
  const brief = await buildBrief("architect", snapshot);
  if ("plan" in submission) {
    const { repository } = submission;
    const { value, faults } = await checkPlan(submission.plan, brief, repository);
    if (!value) return { faults };
    const miscited = await findProseFaults(value, brief, repository);
    if (miscited.length > 0) return { faults: miscited };
    const toDocument = await preparePlanDocument(snapshot, brief, repository, runner.branches);
    return { value: { plan: await toDocument(value), method } };
  }
  if (!("verdict" in submission) || brief.mustPlan) return NEEDS_PLAN;
  const { value, faults } = await checkVerdict(submission.verdict, groundsOf(runner, snapshot, brief));
  if (!value) return { faults };
  return value.verdict === "unclear" ? { value: { pushback: value, method } } : NEEDS_PLAN;
}

async function checkReply(
  snapshot: Snapshot,
  { question }: Explain,
  submission: Submission,
): Promise<Checked<Decision>> {
  if (!("answer" in submission))
    return { faults: ["This task needs an answer to a question about its plan."] };
  const { value: answer, faults } = checkAnswer(submission.answer);
  if (faults) return { faults };
  const { repository, method } = submission;
  const miscited = repository
    ? await findCitationFaults(answer, repository, explainBriefOf(snapshot, question).plan)
    : [];
  return miscited.length > 0 ? { faults: miscited } : { value: { question, answer, method } };
}

function check(
  runner: Runner,
  snapshot: Snapshot,
  step: Judgement,
  submission: Submission,
): Promise<Checked<Decision>> {
  if (step.type === "explain") return checkReply(snapshot, step, submission);
  return (step.agent === "ba" ? checkAnalysts : checkArchitects)(runner, snapshot, submission);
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
  const runner = createRunner(connection, { roles: [role], repository: submission.repository });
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
