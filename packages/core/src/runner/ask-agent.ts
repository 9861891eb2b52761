import type { Agent, AgentRole } from "../contracts/agent.js";
import { ModelError } from "../errors.js";
import { buildBrief } from "../judge/brief.js";
import { judge } from "../judge/judge.js";
import { safeLine } from "../markdown/safe.js";
import { withLinkedSignal } from "../signals.js";
import { digest } from "../thread/fingerprint.js";
import { budgetAccount } from "../workflow/caps.js";
import { PAUSE_REASONS } from "../workflow/reasons.js";
import type { Snapshot } from "../workflow/snapshot.js";
import type { Decision } from "./compose.js";
import { deferredBy, type JobResult, OVER_LIMIT } from "./job-result.js";
import { judgeOptions, noteAnswer } from "./model-calls.js";
import { afterModelFailure } from "./model-failure.js";
import { preparePlanDocument } from "./plan-document.js";
import type { Job, Runner } from "./runner.js";

/** Identifies what a judgement rests on, so that a decision is reused only while that is unchanged. */
export function inputOf(role: AgentRole, snapshot: Snapshot): string {
  return digest(role, snapshot.everything(), snapshot.record?.comment.id, snapshot.attachment?.content);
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
  const { method } = agent;
  const options = judgeOptions(runner, agent.role, budgetAccount(snapshot.task.id, snapshot.thread), signal);
  // Rules cannot weigh related tasks, so no request is spent on them.
  const connection = method === "rules" ? undefined : runner;
  if (agent.role === "ba") {
    const result = await judge(agent, await buildBrief("ba", snapshot, connection), options);
    return result.value ? { verdict: result.value, method } : pauseFor(result);
  }
  const brief = await buildBrief("architect", snapshot, connection);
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
    if (!(error instanceof ModelError) || runner.signal?.aborted || lease?.signal.aborted) throw error;
    return afterModelFailure(runner, agent, { task: snapshot.task, input }, error);
  });
  if ("outcome" in decision) return decision;
  unposted.set(id, { input, decision });
  runner.strikes.clear(id);
  // An agent that works by rules, or keeps its calls from the meter, has shown that it works only by its result.
  if ("method" in decision) noteAnswer(runner, role);
  return decision;
}
