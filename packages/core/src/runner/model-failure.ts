// A time-out, a 400, a 403 or a 5xx can be caused by one task's text or by the service, and the reply does not say which.
// A task that meets one goes to the back of the queue. It is paused only once the model has answered something else.
import type { Agent } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import { ModelError } from "../errors.js";
import { maskSecrets } from "../secrets.js";
import { PAUSE_REASONS } from "../workflow/reasons.js";
import type { Decision } from "./compose.js";
import { isFatal, modelOutage } from "./failures.js";
import type { JobResult } from "./job-result.js";
import { probeModel } from "./probe.js";
import { type Runner, warnOnce } from "./runner.js";

/** After this many tasks in a row, a probe tells whether they or the model are at fault. */
const TASKS_BEFORE_PROBE = 3;

/** How many failures pause a task, and the reason that is posted. A prompt that the server cuts is never the task's fault. */
const PAUSE_AFTER = {
  rejected: [1, PAUSE_REASONS.rejected],
  blocked: [3, PAUSE_REASONS.blocked],
  "time-out": [3, PAUSE_REASONS.timedOut],
  oversized: [3, PAUSE_REASONS.modelFails],
  // An overloaded service fails some requests and answers others, so this takes more.
  "server-error": [5, PAUSE_REASONS.modelFails],
  "cut-prompt": [Number.POSITIVE_INFINITY, ""],
} as const;

const TASK_REMEDY =
  "If only this task fails, shorten or reword it. It is paused if it keeps failing while the model answers others.";
const CUT_PROMPT_REMEDY = "Give the model's server a longer context, or shorten the task.";

/** `undefined` for a failure that no task can cause. */
function symptomOf({ kind, reason, retryAfterMs }: ModelError): keyof typeof PAUSE_AFTER | undefined {
  if (retryAfterMs !== undefined) return undefined;
  if (reason && reason !== "billing" && reason !== "images") return reason;
  return kind === "invalid" ? "rejected" : kind === "unavailable" ? "server-error" : undefined;
}

/** The model fails whatever it is asked. A wrong set-up ends a run, but `serve` waits for it to be mended. */
function modelIsDown(runner: Runner, { role }: Agent, error: ModelError): JobResult {
  if (isFatal(error) && !runner.isService) throw error;
  const outage = modelOutage(error, role, runner.clock.now());
  // A plain rate limit can let the next request through.
  if (error.kind === "rate-limited" && error.reason !== "billing") runner.breakers.failed(outage);
  else runner.breakers.open(outage);
  return { outcome: "failed", detail: error.message, outage };
}

function namingTasks(error: ModelError, keys: Set<string>): ModelError {
  const message = `${error.message} This happened for each of ${[...keys].join(", ")}.`;
  return isFatal(error) && keys.size > 1 ? new ModelError(error.kind, message, { cause: error }) : error;
}

/** What becomes of a task whose judgement failed at the model. `input` is what was judged. */
export async function afterModelFailure(
  runner: Runner,
  agent: Agent,
  { task, input }: { task: Task; input: string },
  error: ModelError,
): Promise<Decision | JobResult> {
  const symptom = symptomOf(error);
  if (!symptom) return modelIsDown(runner, agent, error);
  const { strikes, breakers, clock } = runner;
  const { answers, failedSinceAnswer } = runner.models[agent.role];
  const [limit, reason] = PAUSE_AFTER[symptom];
  const count = strikes.count(task.id, input) + 1;
  const followsAnswer = answers > 0 && failedSinceAnswer.size === 0;
  failedSinceAnswer.add(task.key);
  // The first failure always counts. Later ones count only if the model turns out to work.
  strikes.set(task.id, input, 1);

  let modelWorks = symptom === "rejected" && followsAnswer;
  const isRepeat = count > 1 && symptom !== "cut-prompt";
  const isOneOfMany = failedSinceAnswer.size >= TASKS_BEFORE_PROBE;
  if (!modelWorks && (isRepeat || isOneOfMany)) {
    const failure = await probeModel(runner, agent);
    if (failure) return modelIsDown(runner, agent, namingTasks(failure, failedSinceAnswer));
    modelWorks = true;
  }
  if (modelWorks && count >= limit) {
    // The provider's words can name a private server, so they stay off the board.
    warnOnce(runner, error.message);
    runner.pauseCauses.set(task.id, maskSecrets(error.message));
    return { pause: reason };
  }
  if (modelWorks) strikes.set(task.id, input, count);
  const taskRemedy = symptom === "cut-prompt" ? CUT_PROMPT_REMEDY : TASK_REMEDY;
  const failed: JobResult = { outcome: "failed", detail: error.message, taskRemedy };
  if (modelWorks || error.kind !== "unavailable") return failed;
  const outage = { ...modelOutage(error, agent.role, clock.now()), isUnconfirmed: true };
  breakers.failed(outage);
  return { ...failed, outage };
}
