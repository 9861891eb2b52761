import type { RelatedTask, Relation } from "@joan-agents/core";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type ApiError, asApiError, read, type TaskDetail, taskPath } from "../api.js";
import { taskLink } from "../hooks/use-route.js";
import { titleOf } from "../states.js";

const RELATIONS: Record<Relation, string> = {
  parent: "Part of",
  blocker: "Blocked by",
  child: "Has the part",
  mentioned: "Mentions",
  similar: "Worded like",
};

interface Neighbours {
  tasks: RelatedTask[];
  error?: ApiError;
}

export const isOpenBlocker = ({ relation, closed }: RelatedTask): boolean =>
  relation === "blocker" && !closed;

/** Read when the task is opened or its text changes, and not every second: it takes several requests to a tracker. */
export function useRelated(task: TaskDetail): Neighbours {
  const [result, setResult] = useState<Neighbours>({ tasks: [] });
  useEffect(() => {
    read<RelatedTask[]>(`${taskPath(task.id)}/related`).then(
      (reply) => setResult({ tasks: reply?.data ?? [] }),
      (thrown) => setResult({ tasks: [], error: asApiError(thrown) }),
    );
  }, [task.id, task.description]);
  return result;
}

export function Related({ tasks, error }: Neighbours): VNode | null {
  if (tasks.length === 0 && !error) return null;
  return (
    <section class="panel padded" aria-label="Related tasks">
      <h2>Related tasks</h2>
      {error && <p class="hint">They could not be read when this task was opened. {error.message}</p>}
      <ul class="related">
        {tasks.map((other) => (
          <li key={other.id} class="meta">
            <span class="badge" data-tone={isOpenBlocker(other) ? "problem" : "quiet"}>
              {RELATIONS[other.relation]}
            </span>
            <a href={taskLink(other.id)} dir="auto">
              {other.key} {titleOf(other)}
            </a>
            {other.closed ? "closed" : `in ${other.column}`}
          </li>
        ))}
      </ul>
    </section>
  );
}
