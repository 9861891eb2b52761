import type { TaskFailure } from "@joan-agents/core";
import type { VNode } from "preact";
import { send, type TaskDetail, taskPath } from "../api.js";
import { ErrorNote } from "../components/placeholders.js";
import { Ago, duration, NextTry, useElapsed } from "../components/time.js";
import { useAction } from "../hooks/use-action.js";

const USUAL_MS = 20_000;

function AtWork({ task, since }: { task: TaskDetail; since: string }): VNode {
  const action = useAction();
  const pause = (): Promise<void> => action.run(() => send(`${taskPath(task.id)}/pause`));
  const elapsed = useElapsed(since);
  if (elapsed < USUAL_MS) return <p class="hint">At work on it for {duration(elapsed)}.</p>;
  return (
    <div class="note" data-tone="question">
      <p>
        This try has run for {duration(elapsed)} with no result. The model may be slow, or not answering: a
        call is given up after <code>llm.timeoutSeconds</code>. If it lasts, check the model's server.
      </p>
      <button type="button" class="button small" aria-busy={action.busy} onClick={pause}>
        Cancel the call and pause
      </button>
      <ErrorNote error={action.error} />
    </div>
  );
}

function Failed({ task, failure }: { task: TaskDetail; failure: TaskFailure }): VNode {
  const { message, remedy, at, attempts, nextTryAt, mustWait } = failure;
  const action = useAction();
  const retry = (): Promise<void> => action.run(() => send(`${taskPath(task.id)}/retry`));
  return (
    <div class="note stacked" data-tone="problem" role="status">
      <p>
        <strong>
          {attempts === 0
            ? "It had to wait"
            : attempts === 1
              ? "The last try failed"
              : `${attempts} tries failed, the last`}{" "}
          <Ago time={at} />.
        </strong>{" "}
        {message}
      </p>
      <p>{remedy}</p>
      {!task.workingSince && (
        <p class="buttons">
          {!mustWait && (
            <button type="button" class="button small" aria-busy={action.busy} onClick={retry}>
              Try now
            </button>
          )}
          <NextTry time={nextTryAt} />
        </p>
      )}
      <ErrorNote error={action.error} />
    </div>
  );
}

/** Shows the agents' progress on a task that waits for them. */
export function Progress({ task }: { task: TaskDetail }): VNode | null {
  if (!task.state.startsWith("to-") && !task.hasQuestion && !task.failure) return null;
  return (
    <>
      {task.failure && <Failed task={task} failure={task.failure} />}
      {task.workingSince && <AtWork task={task} since={task.workingSince} />}
    </>
  );
}
