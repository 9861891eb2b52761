import type { Agent, AgentRole, Brief, Planner } from "../contracts/agent.js";
import { ModelError } from "../errors.js";
import { buildBrief, explainBriefOf } from "../judge/brief.js";
import { getAnswer, getPlanOrPushback, getVerdict, type JudgeOptions } from "../judge/judge.js";
import { safeLine } from "../markdown/safe.js";
import { withLinkedSignal } from "../signals.js";
import { digest } from "../thread/fingerprint.js";
import { type Entry, newest } from "../thread/thread.js";
import { budgetAccount } from "../workflow/caps.js";
import { NO_MODEL } from "../workflow/explain.js";
import { PAUSE_REASONS } from "../workflow/reasons.js";
import type { Snapshot } from "../workflow/snapshot.js";
import type { Judgement } from "../workflow/step.js";
import type { Decision } from "./compose.js";
import { deferredBy, type JobResult, OVER_LIMIT } from "./job-result.js";
import { judgeOptions, noteAnswer } from "./model-calls.js";
import { afterModelFailure } from "./model-failure.js";
import { preparePlanDocument } from "./plan-document.js";
import type { Job, Runner } from "./runner.js";

/** Identifies what a judgement rests on, so that a decision is reused only while that is unchanged. */
export function inputOf(role: AgentRole, snapshot: Snapshot): string {
  const { record, thread, attachment } = snapshot;
  const ours = [record, newest(thread, "reply")].map((entry) => entry?.comment.id);
  return digest(role, snapshot.everything(), ...ours, attachment?.content);
}

function pauseFor({ failure, faults }: { failure: string; faults?: string[] }): Decision {
  return { pause: faults ? PAUSE_REASONS.faultyResult(faults) : safeLine(failure) };
}

async function answerOf(
  planner: Planner,
  snapshot: Snapshot,
  question: Entry,
  options: JudgeOptions,
): Promise<Decision> {
  const { method } = planner;
  if (!planner.explain) return { question, answer: NO_MODEL, method };
  const result = await getAnswer(planner.explain.bind(planner), explainBriefOf(snapshot, question), options);
  return result.failure === undefined ? { question, answer: result.value, method } : pauseFor(result);
}

/** A related task's text may be what is refused. A refusal is not billed, so the agent is asked again at once without them. */
function retryingAlone<B extends Brief, T>(brief: B, ask: (brief: B) => Promise<T>): Promise<T> {
  return ask(brief).catch((error: unknown) => {
    const isRefusal =
      error instanceof ModelError && (error.reason ? error.reason === "blocked" : error.kind === "invalid");
    if (!isRefusal || !brief.related) throw error;
    return ask({ ...brief, related: undefined });
  });
}

async function decisionOf(
  runner: Runner,
  agent: Agent,
  snapshot: Snapshot,
  step: Judgement,
  signal: AbortSignal,
): Promise<Decision> {
  const { method } = agent;
  const options = judgeOptions(runner, agent.role, budgetAccount(snapshot.task.id, snapshot.thread), signal);
  // Rules cannot weigh related tasks. After a failure they are left out too, since their text may have caused it.
  const hasFailed = runner.strikes.count(snapshot.task.id, inputOf(agent.role, snapshot)) > 0;
  const connection = method === "rules" || hasFailed ? undefined : runner;
  const origin = { connection: runner, restricted: snapshot.task.restricted, repository: runner.repository };
  if (agent.role === "ba") {
    const result = await retryingAlone(await buildBrief("ba", snapshot, connection), (each) =>
      getVerdict(agent, each, options, origin),
    );
    return result.value ? { verdict: result.value, method } : pauseFor(result);
  }
  if (step.type === "explain") return answerOf(agent, snapshot, step.question, options);
  const brief = await buildBrief("architect", snapshot, connection, agent.repository);
  const toDocument = await preparePlanDocument(snapshot, brief, agent.repository, runner.branches);
  const result = await retryingAlone(brief, (each) => getPlanOrPushback(agent, each, options, origin));
  if (!result.value) return pauseFor(result);
  return "subtasks" in result.value
    ? { plan: await toDocument(result.value), method }
    : { pushback: result.value, method };
}

/** Gets the agent's decision on a task, or the job's result when the agent cannot be asked now. */
export async function askAgent(
  { runner, role, id, lease }: Job,
  snapshot: Snapshot,
  step: Judgement,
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
  runner.pauseCauses.delete(id);

  const decision = await withLinkedSignal([runner.signal, lease?.signal], (signal) =>
    decisionOf(runner, agent, snapshot, step, signal),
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
