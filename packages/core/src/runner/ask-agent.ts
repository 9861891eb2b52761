import type { Agent, AgentRole } from "../contracts/agent.js";
import type { ModelCall } from "../contracts/ledger.js";
import { ModelError } from "../errors.js";
import { buildBrief } from "../judge/brief.js";
import { type JudgeOptions, judge } from "../judge/judge.js";
import { safeLine } from "../markdown/safe.js";
import { withLinkedSignal } from "../signals.js";
import { plusCall } from "../spend/spend.js";
import { digest } from "../thread/fingerprint.js";
import { budgetAccount } from "../workflow/caps.js";
import { PAUSE_REASONS } from "../workflow/reasons.js";
import type { Snapshot } from "../workflow/snapshot.js";
import type { Decision } from "./compose.js";
import { deferredBy, type JobResult, OVER_LIMIT } from "./job-result.js";
import { preparePlanDocument } from "./plan-document.js";
import { type Job, type Runner, warnOnce } from "./runner.js";

const MOST_REJECTIONS = 3;

/** Identifies what a judgement rests on, so that a decision is reused only while that is unchanged. */
export function inputOf(role: AgentRole, snapshot: Snapshot): string {
  return digest(role, snapshot.everything(), snapshot.record?.comment.id, snapshot.attachment?.content);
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
function afterRejection(
  runner: Runner,
  { role }: Agent,
  { task }: Snapshot,
  error: ModelError,
): Decision | JobResult {
  const { rejections } = runner;
  const { hasAnswered, since } = rejections.get(role) ?? { hasAnswered: false, since: new Set<string>() };
  rejections.set(role, { hasAnswered, since: since.add(task.key) });
  if (hasAnswered && since.size === 1) {
    // The provider's words can name a private server, so they stay off the board.
    warnOnce(runner, error.message);
    return { pause: PAUSE_REASONS.rejected };
  }
  if (since.size < MOST_REJECTIONS) return { outcome: "failed", detail: error.message };
  const message = `${error.message} This happened for each of ${[...since].join(", ")}.`;
  throw new ModelError("invalid", message, { cause: error });
}

function pauseFor({ failure, faults }: { failure: string; faults?: string[] }): Decision {
  return { pause: faults ? PAUSE_REASONS.faultyResult(faults) : safeLine(failure) };
}

async function decisionOf(
  runner: Runner,
  agent: Agent,
  snapshot: Snapshot,
  signal: AbortSignal,
): Promise<Decision> {
  const { budget, ledger, clock } = runner;
  const { method } = agent;
  const options: JudgeOptions = {
    account: budgetAccount(snapshot.task.id, snapshot.thread),
    budget,
    ledger,
    clock,
    signal,
    onCall: (call) => reportCall(runner, agent.role, call),
    warn: (message) => warnOnce(runner, message),
  };
  if (agent.role === "ba") {
    const result = await judge(agent, await buildBrief("ba", snapshot, runner), options);
    return result.value ? { verdict: result.value, method } : pauseFor(result);
  }
  const brief = await buildBrief("architect", snapshot, runner);
  const toDocument = await preparePlanDocument(snapshot, brief, agent.repository, runner.branches);
  const result = await judge(agent, brief, options);
  return result.value ? { plan: toDocument(result.value), method } : pauseFor(result);
}

/** Gets the agent's decision on a task, or the job's result when the agent cannot be asked now. */
export async function askAgent(
  { runner, role, id, lease }: Job,
  snapshot: Snapshot,
): Promise<Decision | JobResult> {
  const { breakers, unposted, clock } = runner;
  const input = inputOf(role, snapshot);
  const earlier = unposted.get(id);
  if (earlier?.input === input) return earlier.decision;

  const agent = runner.agents.find((each) => each.role === role);
  const outage = breakers.blocking(role, clock.now());
  if (outage) return deferredBy(outage);
  if (!agent || runner.judgementsLeft <= 0) return OVER_LIMIT;
  runner.judgementsLeft--;

  const decision = await withLinkedSignal([runner.signal, lease?.signal], (signal) =>
    decisionOf(runner, agent, snapshot, signal),
  ).catch((error: unknown) => {
    if (error instanceof ModelError && error.kind === "invalid")
      return afterRejection(runner, agent, snapshot, error);
    throw error;
  });
  if ("outcome" in decision) return decision;
  unposted.set(id, { input, decision });
  breakers.succeeded(role, clock.now());
  return decision;
}
