import type { Agent, AgentRole, Brief } from "../contracts/agent.js";
import { ModelError } from "../errors.js";
import { withFiles } from "../judge/attachments.js";
import { buildBrief, explainBriefOf } from "../judge/brief.js";
import { getAnswer, getPlanOrPushback, getVerdict, type JudgeOptions } from "../judge/judge.js";
import { safeLine } from "../markdown/safe.js";
import { requirePublicCode } from "../setup/public-code.js";
import { withLinkedSignal } from "../signals.js";
import { counts } from "../thread/events.js";
import { digest } from "../thread/fingerprint.js";
import { NO_MODEL } from "../workflow/explain.js";
import { PAUSE_REASONS } from "../workflow/reasons.js";
import { budgetAccount, type TaskState } from "../workflow/state.js";
import type { Judgement } from "../workflow/step.js";
import type { Decision } from "../workflow/writes-for.js";
import { deferredBy, type JobResult, OVER_LIMIT, SKIPPED } from "./job-result.js";
import { ModelCalls } from "./model-calls.js";
import { afterModelFailure } from "./model-failure.js";
import { blockingModel, refusingWrites } from "./outages.js";
import { preparePlanDocument } from "./plan-document.js";
import type { Job, Runner } from "./runner.js";

/** Identifies what a judgement rests on, so that a decision is reused only while that is unchanged. */
export function inputOf(role: AgentRole, state: TaskState): string {
  const { milestone, thread, attachment, explanations } = state;
  const comments = thread.events.filter(counts).map(({ text }) => thread.reading.fingerprintOf(text));
  const [ours, question] = [milestone, explanations.open[0]].map((event) => event?.comment.id);
  return digest(role, thread.reading.textFingerprint(), ours, question, attachment?.content, ...comments);
}

function pauseFor({ failure, faults }: { failure: string; faults?: string[] }): Decision {
  return { pause: faults ? PAUSE_REASONS.invalidResult(faults) : safeLine(failure) };
}

/**
 * A related task or an attached file may be what the provider refuses. A refusal is not billed, so the agent is asked
 * again at once without them.
 */
function retryingWithoutContext<B extends Brief, T>(brief: B, ask: (brief: B) => Promise<T>): Promise<T> {
  return ask(brief).catch((error: unknown) => {
    const isRefusal =
      error instanceof ModelError && (error.reason ? error.reason === "blocked" : error.kind === "invalid");
    if (!isRefusal || !(brief.related || brief.attachments || "openPlans" in brief)) throw error;
    const problem = "The provider refused the request that held it.";
    const attachments = brief.attachments?.map(({ name, author }) => ({ name, author, problem }));
    return ask({ ...brief, related: undefined, openPlans: undefined, attachments });
  });
}

async function decisionOf(
  runner: Runner,
  agent: Agent,
  state: TaskState,
  step: Judgement,
  options: JudgeOptions,
): Promise<Decision> {
  await requirePublicCode(runner, agent.repository);
  const { method } = agent;
  // Rules cannot weigh related tasks. After a failure they are left out too, since their text may have caused it.
  const hasFailed = runner.failures.get(state.task.id)?.atModel?.input === inputOf(agent.role, state);
  const connection = method === "rules" || hasFailed ? undefined : runner;
  const origin = { connection: runner, restricted: state.task.restricted, repository: runner.repository };
  const ask = async <B extends Brief, T>(brief: B, get: (brief: B) => Promise<T>): Promise<T> =>
    retryingWithoutContext(method === "rules" ? brief : await withFiles(brief, runner, state), get);
  if (agent.role === "ba") {
    const result = await ask(await buildBrief("ba", state, connection), (each) =>
      getVerdict(agent, each, options, origin),
    );
    return result.value ? { verdict: result.value, method } : pauseFor(result);
  }
  if (step.type === "explain") {
    const explain = agent.explain?.bind(agent);
    if (!explain) return { answer: NO_MODEL, method };
    const result = await ask(await explainBriefOf(state, step.question, connection), (each) =>
      getAnswer(explain, each, options, origin),
    );
    return result.failure === undefined ? { answer: result.value, method } : pauseFor(result);
  }
  const brief = await buildBrief("architect", state, connection, agent.repository);
  const toDocument = await preparePlanDocument(state, brief, agent.repository, runner);
  const result = await ask(brief, (each) => getPlanOrPushback(agent, each, options, origin));
  if (!result.value) return pauseFor(result);
  return "subtasks" in result.value
    ? { plan: await toDocument(result.value), method }
    : { pushback: result.value, method };
}

/** Has the agent judge the task. A person can cancel that by pausing the task. */
async function judge(
  job: Job,
  agent: Agent,
  state: TaskState,
  step: Judgement,
): Promise<Decision | JobResult> {
  const { runner, role, id, lease } = job;
  const { task } = state;
  const cancel = new AbortController();
  runner.judging.set(id, cancel);
  return withLinkedSignal([runner.signal, lease?.signal, cancel.signal], async (signal) => {
    const calls = new ModelCalls(job, signal);
    try {
      await calls.awaitModel();
      const decision = await decisionOf(runner, agent, state, step, calls.options(budgetAccount(state)));
      // An agent that uses rules, or calls its model without the meter, reports no calls. Its result counts as one.
      if ("method" in decision) calls.answered();
      return decision;
    } catch (error) {
      if (cancel.signal.aborted) return SKIPPED;
      if (!(error instanceof ModelError) || signal.aborted) throw error;
      if (calls.blockedBy) return deferredBy(calls.blockedBy);
      const { othersSucceeded } = calls;
      return afterModelFailure(runner, { role, task, input: inputOf(role, state), othersSucceeded }, error);
    } finally {
      runner.judging.delete(id);
      runner.breakers[role].endTurn(id);
    }
  });
}

/** Gets the agent's decision on a task, or the job's result when the agent cannot be asked now. */
export async function askAgent(job: Job, state: TaskState, step: Judgement): Promise<Decision | JobResult> {
  const { runner, role, id } = job;
  const { failures, unposted } = runner;
  const input = inputOf(role, state);
  const earlier = unposted.get(id) ?? failures.get(id)?.unposted;
  if (earlier?.input === input) return earlier.decision;

  const agent = runner.agents.find((each) => each.role === role);
  const mayBeWasted = agent?.method !== "rules" && !runner.isForOneTask;
  const outage = blockingModel(runner, role) ?? (mayBeWasted ? refusingWrites(runner) : undefined);
  if (outage) return deferredBy(outage);
  if (!agent || runner.judgementsLeft <= 0) return OVER_LIMIT;
  runner.judgementsLeft--;
  unposted.delete(id);

  const decision = await judge(job, agent, state, step);
  if (!("outcome" in decision)) unposted.set(id, { input, decision });
  return decision;
}
