import type { Agent, AgentRole, Analyst, JobContext, PlanBrief, Planner } from "../contracts/agent.js";
import type { ModelCall } from "../contracts/ledger.js";
import { isTaskFailure, ModelError } from "../errors.js";
import { safeLine } from "../markdown/safe.js";
import { isValidBranch } from "../plan/branch.js";
import type { Plan } from "../plan/schema.js";
import { withLinkedController } from "../signals.js";
import { createMeter } from "../spend/meter.js";
import { plusCall } from "../spend/spend.js";
import { newest } from "../thread/thread.js";
import { briefOf, planBriefOf } from "../workflow/brief.js";
import { budgetAccount } from "../workflow/caps.js";
import { readBranchLine } from "../workflow/comments.js";
import { PAUSE_REASONS } from "../workflow/reasons.js";
import type { Snapshot } from "../workflow/snapshot.js";
import { checkPlan, checkVerdict, type Judged } from "./checks.js";
import { EarlyEnd } from "./ending.js";
import { type Runner, warnOnce } from "./runner.js";

const MOST_REJECTIONS = 3;

async function askAnalyst(analyst: Analyst, snapshot: Snapshot, context: JobContext): Promise<Judged> {
  const { value, faults } = checkVerdict(await analyst.analyse(briefOf(snapshot), context));
  return value ? { verdict: value } : { gaveUp: PAUSE_REASONS.faultyResult(faults) };
}

function whatChanged(revision: NonNullable<PlanBrief["revision"]>, { changes }: Plan): string {
  if (revision.plan) return changes || "The plan was written again.";
  return `The earlier plan could not be read, so this one replaces it and needs its own approval. ${changes ?? ""}`;
}

async function askPlanner(
  runner: Runner,
  planner: Planner,
  snapshot: Snapshot,
  context: JobContext,
): Promise<Judged> {
  const { task, thread } = snapshot;
  const { repository } = planner;
  const brief = planBriefOf(snapshot);
  const kept = brief.revision?.plan?.branch ?? readBranchLine(newest(thread, "plan")?.text ?? "");
  const branch = kept && isValidBranch(kept) ? kept : await runner.branches.name(task, repository);
  const commit = await repository.head();

  const { value, faults } = await checkPlan(await planner.plan(brief, context), brief.criteria, repository);
  if (!value) return { gaveUp: PAUSE_REASONS.faultyResult(faults) };
  const changes = brief.revision && whatChanged(brief.revision, value);
  return { plan: { ...value, changes, title: task.title, branch, criteria: brief.criteria, commit } };
}

function reportCall(runner: Runner, role: AgentRole, call: ModelCall): void {
  runner.spend = plusCall(runner.spend, call);
  if (!call.failed) runner.rejections.set(role, { hasAnswered: true, since: new Set() });
  if (call.costUsd === null) {
    const caps = "budget.perTaskTokens and budget.perDayTokens";
    warnOnce(
      runner,
      `${call.model} has no price, so ${caps} cap it. To count dollars, price it under llm.prices.`,
    );
  }
  const cost = call.costUsd === null ? "" : `, $${call.costUsd.toFixed(4)}`;
  const message = `${call.model}: ${call.inputTokens} tokens in, ${call.outputTokens} out${cost}`;
  runner.emit({ type: "model-call", ...call, message });
}

/**
 * A provider rejects a request for one task's text, or for a wrong set-up, in words that do not tell which. Right after
 * an answer, it is the task. When it rejects one task after another, it is the set-up.
 */
function afterRejection(runner: Runner, { role }: Agent, { task }: Snapshot, error: ModelError): Judged {
  const { rejections } = runner;
  const { hasAnswered, since } = rejections.get(role) ?? { hasAnswered: false, since: new Set<string>() };
  rejections.set(role, { hasAnswered, since: since.add(task.key) });
  if (hasAnswered && since.size === 1) {
    // The provider's words can name a private server, so they stay off the board.
    warnOnce(runner, error.message);
    return { gaveUp: PAUSE_REASONS.rejected };
  }
  if (since.size < MOST_REJECTIONS) throw new EarlyEnd({ outcome: "failed", detail: error.message });
  const message = `${error.message} This happened for each of ${[...since].join(", ")}.`;
  throw new ModelError("invalid", message, { cause: error });
}

/** Asks an agent about a task, within the budget, and checks what it returns. */
export async function judge(
  runner: Runner,
  agent: Agent,
  snapshot: Snapshot,
  lost?: AbortSignal,
): Promise<Judged> {
  const { budget, ledger, clock } = runner;
  const account = budgetAccount(snapshot.task.id, snapshot.thread);
  const meter = createMeter({
    account,
    budget,
    ledger,
    clock,
    onCall: (call) => reportCall(runner, agent.role, call),
  });
  try {
    return await withLinkedController([runner.signal, lost], ({ signal }) => {
      const context: JobContext = { signal, meter, clock, warn: (message) => warnOnce(runner, message) };
      return agent.role === "ba"
        ? askAnalyst(agent, snapshot, context)
        : askPlanner(runner, agent, snapshot, context);
    });
  } catch (error) {
    if (error instanceof ModelError && error.kind === "invalid") {
      return afterRejection(runner, agent, snapshot, error);
    }
    if (isTaskFailure(error)) return { gaveUp: safeLine(error.message) };
    throw error;
  } finally {
    meter.release();
  }
}
