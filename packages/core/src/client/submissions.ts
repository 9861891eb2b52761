import type { Connection } from "../board/connection.js";
import { type Inspection, inspectById } from "../board/inspect.js";
import type { ExplainBrief, Repository } from "../contracts/agent.js";
import { BoardError } from "../errors.js";
import { withFiles } from "../judge/attachments.js";
import { boardView } from "../judge/board-view.js";
import { buildBrief, explainBriefOf } from "../judge/brief.js";
import {
  answerSpec,
  checkResult,
  planSpec,
  pushbackSpec,
  type ResultSpec,
  verdictSpec,
} from "../judge/result-specs.js";
import { inputOf } from "../runner/ask-agent.js";
import { runJob } from "../runner/job.js";
import { preparePlanDocument } from "../runner/plan-document.js";
import { report } from "../runner/report.js";
import { createRunner, type Runner } from "../runner/runner.js";
import { versionOf } from "../workflow/changes-since.js";
import type { TaskState } from "../workflow/state.js";
import { isJudgement, type Judgement } from "../workflow/step.js";
import type { Decision } from "../workflow/writes-for.js";
import type { Assignment, Submission, SubmissionResult } from "./types.js";

type Refusal = { faults: string[] };

export async function assignmentOf(
  connection: Connection,
  { state, step }: Inspection,
  repository?: Repository,
): Promise<Assignment | undefined> {
  if (!isJudgement(step) || step.type === "explain") return undefined;
  const version = versionOf(state);
  if (step.agent === "ba") {
    const brief = await buildBrief("ba", state, connection);
    return { agent: "ba", version, brief: await withFiles(brief, connection, state) };
  }
  const brief = await buildBrief("architect", state, connection, repository);
  return { agent: "architect", version, brief: await withFiles(brief, connection, state) };
}

export async function questionOf(
  connection: Connection,
  { state, step }: Inspection,
): Promise<{ version: string; brief: ExplainBrief } | undefined> {
  if (step.type !== "explain") return undefined;
  const brief = await explainBriefOf(state, step.question, connection);
  return { version: versionOf(state), brief: await withFiles(brief, connection, state) };
}

/** A client can always try again, so it is asked to fix what is only a warning too. */
async function decide<T>(
  spec: ResultSpec<T>,
  candidate: unknown,
  toDecision: (value: T) => Decision | Promise<Decision>,
): Promise<Decision | Refusal> {
  const { value, errors, warnings } = await checkResult(spec, candidate);
  return value === undefined || warnings.length > 0
    ? { faults: [...errors, ...warnings] }
    : toDecision(value);
}

async function decisionFrom(
  runner: Runner,
  state: TaskState,
  step: Judgement,
  submission: Submission,
): Promise<Decision | Refusal> {
  const { method, repository } = submission;
  if (step.type === "explain") {
    if (!("answer" in submission))
      return { faults: ["This task needs an answer to a question about its plan."] };
    const { question } = step;
    const spec = answerSpec(await explainBriefOf(state, question), repository);
    return decide(spec, submission.answer, (answer) => ({ answer, method }));
  }

  const sources = {
    repository,
    board: boardView({ connection: runner, restricted: state.task.restricted }),
  };
  if (step.agent === "ba") {
    if (!("verdict" in submission)) return { faults: ["This task needs a verdict."] };
    const spec = verdictSpec(await buildBrief("ba", state), sources);
    return decide(spec, submission.verdict, (verdict) => ({ verdict, method }));
  }

  const brief = await buildBrief("architect", state);
  if ("plan" in submission) {
    return decide(planSpec(brief, submission.repository), submission.plan, async (plan) => {
      const toDocument = await preparePlanDocument(state, brief, submission.repository, runner);
      return { plan: await toDocument(plan), method };
    });
  }
  const isUnclear = "verdict" in submission && Object(submission.verdict).verdict === "unclear";
  if (!isUnclear || brief.mustPlan) return { faults: ["This task needs a plan."] };
  return decide(pushbackSpec(brief, sources), submission.verdict, (pushback) => ({ pushback, method }));
}

/** Checks a judgement that was made outside the runner, and posts it through the same job as any other. */
export async function submit(
  connection: Connection,
  id: string,
  submission: Submission,
): Promise<SubmissionResult> {
  const inspection = await inspectById(connection, id);
  if (!inspection) return { status: "stale" };
  const { state, step } = inspection;
  if (!isJudgement(step) || versionOf(state) !== submission.version) return { status: "stale" };

  const [role, { task }] = [step.agent, state];
  const runner = createRunner(connection, { roles: [role], repository: submission.repository });
  const decision = await decisionFrom(runner, state, step, submission);
  if ("faults" in decision) return { status: "faulty", faults: decision.faults };

  // This runner has no agent, so the job posts this decision or, if the task has changed, nothing.
  runner.unposted.set(task.id, { input: inputOf(role, state), decision });
  const startedAt = runner.clock.now();
  const result = await runJob({ runner, role, id: task.id }, inspection);
  if (result.outcome === "failed") throw new BoardError("unavailable", result.detail ?? "The board failed.");
  if (!result.wrote) return { status: "stale" };
  return { status: "accepted", result: report(runner, role, task, result, startedAt) };
}
