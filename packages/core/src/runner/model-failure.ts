// A time-out, a 400, a 403 or a 5xx can be caused by one task's text or by the service, and the reply does not say which.
// A task that meets one goes to the back of the queue. It is paused if it keeps failing while other tasks succeed.
import type { AgentRole } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import { isFatal, ModelError } from "../errors.js";
import { maskSecrets } from "../secrets.js";
import { PAUSE_REASONS } from "../workflow/reasons.js";
import type { Decision } from "../workflow/writes-for.js";
import { modelOutage } from "./failures.js";
import type { JobResult } from "./job-result.js";
import type { Runner } from "./runner.js";

/** When a model refuses this many tasks and has answered none, its set-up is wrong. */
const REFUSALS_TO_END_RUN = 3;

/** How many failures of each kind pause a task, and the reason that is posted. */
const PAUSE_AFTER = {
  rejected: [1, PAUSE_REASONS.rejected],
  blocked: [3, PAUSE_REASONS.blocked],
  "time-out": [3, PAUSE_REASONS.timedOut],
  oversized: [3, PAUSE_REASONS.modelFails],
  // An overloaded service fails some requests and answers others, so this takes more failures.
  "server-error": [5, PAUSE_REASONS.modelFails],
  // The server's context is too short, which is not the task's doing.
  "cut-prompt": [Number.POSITIVE_INFINITY, ""],
} as const;

const TASK_REMEDY =
  "If only this task fails, shorten or reword it. It is paused if it keeps failing while the model answers others.";
const CUT_PROMPT_REMEDY = "Give the model's server a longer context, or shorten the task.";

/** Returns `undefined` for a failure that no task can cause, such as a bad key or a rate limit. */
function symptomOf({ kind, reason, retryAfterMs }: ModelError): keyof typeof PAUSE_AFTER | undefined {
  if (retryAfterMs !== undefined || reason === "billing") return undefined;
  if (reason && reason in PAUSE_AFTER) return reason as keyof typeof PAUSE_AFTER;
  return kind === "invalid" ? "rejected" : kind === "unavailable" ? "server-error" : undefined;
}

/** One try at having a task judged. */
export interface Attempt {
  role: AgentRole;
  task: Task;
  /** Identifies the text that was judged. */
  input: string;
  /** Whether the model answered another task during this try. */
  othersSucceeded: boolean;
}

/** The model would fail for any task. A wrong set-up ends a run, but a service waits for it to be fixed. */
function afterOutage(runner: Runner, { role, task }: Attempt, error: ModelError): JobResult {
  const outage = modelOutage(error, role, runner.clock.now());
  // An ordinary rate limit may let the next request through.
  if (!isFatal(error) && error.reason !== "billing") runner.breakers[role].failed(outage, task.key);
  else runner.breakers[role].open(outage);
  if (isFatal(error) && !runner.isService) throw error;
  return { outcome: "failed", detail: error.message, outage };
}

/** Decides what becomes of a task whose judgement failed at the model: another try later, or a pause. */
export function afterModelFailure(runner: Runner, attempt: Attempt, error: ModelError): Decision | JobResult {
  const symptom = symptomOf(error);
  if (!symptom) return afterOutage(runner, attempt, error);
  const { role, task, input } = attempt;
  const { failures, clock } = runner;
  const breaker = runner.breakers[role];
  // The other jobs have waited out one time-out or round of retries, and must not queue up behind another.
  if (error.kind === "unavailable") breaker.letAllThrough();

  const record = failures.get(task.id);
  const earlier = record?.atModel?.input === input ? record : undefined;
  // If the model answered just before it refused this task, the task is the cause. That does not follow for a time-out
  // or a 5xx, because an outage may have begun since.
  const followsAnswer =
    error.kind !== "unavailable" && breaker.successes > 0 && breaker.failedTasks.size === 0;
  const failsAlone = earlier?.othersSucceeded && failures.unexplainedAt(role).length === 0;
  const othersSucceeded = Boolean(attempt.othersSucceeded || followsAnswer || failsAlone);
  // The first failure always counts towards a pause. Later ones count only while the model is known to work.
  const count = othersSucceeded ? (earlier?.atModel?.count ?? 0) + 1 : (earlier?.atModel?.count ?? 1);

  const outage = modelOutage(error, role, clock.now());
  if (!attempt.othersSucceeded && !failsAlone) breaker.failed({ ...outage, mayBeTask: error }, task.key);

  const [limit, pause] = PAUSE_AFTER[symptom];
  if (othersSucceeded && count >= limit) {
    // The provider's words can name a private server, so they stay off the board.
    runner.warnOnce(error.message);
    failures.set(task.id, {
      message: maskSecrets(error.message),
      at: clock.now(),
      attempts: count,
      isPaused: true,
    });
    return { pause };
  }
  const mayBeOutage = !othersSucceeded && (error.kind === "unavailable" || breaker.openBecause !== undefined);
  return {
    outcome: "failed",
    detail: error.message,
    ...(mayBeOutage && { outage }),
    failure: {
      service: role,
      remedy: symptom === "cut-prompt" ? CUT_PROMPT_REMEDY : TASK_REMEDY,
      othersSucceeded: othersSucceeded || earlier?.othersSucceeded,
      atModel: { input, count },
    },
  };
}

/** Ends a run whose model has refused several tasks and answered none. */
export function throwIfModelRefusesAll(runner: Runner, role: AgentRole): void {
  const { successes, failedTasks, outage } = runner.breakers[role];
  const error = outage?.mayBeTask;
  if (!error || !isFatal(error) || successes > 0 || failedTasks.size < REFUSALS_TO_END_RUN) return;
  const message = `${error.message} This happened for each of ${[...failedTasks].join(", ")}.`;
  throw new ModelError(error.kind, message, { cause: error });
}
