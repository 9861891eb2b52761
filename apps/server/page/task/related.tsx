import type { RelatedTask, Relation } from "@joan-agents/core";
import type { VNode } from "preact";
import type { Live } from "../hooks/use-live.js";
import { taskLink } from "../hooks/use-route.js";
import { titleOf } from "../states.js";

const RELATIONS: Record<Relation, string> = {
  parent: "Part of",
  blocker: "Blocked by",
  child: "Has the part",
  mentioned: "Mentions",
  similar: "Worded like",
};

export const isOpenBlocker = ({ relation, closed }: RelatedTask): boolean =>
  relation === "blocker" && !closed;

export function Related({ data: tasks = [], error }: Live<RelatedTask[]>): VNode | null {
  // The header already says when the whole server is out of reach.
  const failure = error?.status ? error.message : undefined;
  if (tasks.length === 0 && !failure) return null;
  return (
    <section class="panel padded" aria-label="Related tasks">
      <h2>Related tasks</h2>
      {failure && <p class="hint">They could not be read. {failure}</p>}
      <ul class="related">
        {tasks.map((other) => (
          <li key={other.id} class="meta">
            <span class="badge" data-tone={isOpenBlocker(other) ? "problem" : "quiet"}>
              {other.relation === "blocker" && other.closed ? "Waited for" : RELATIONS[other.relation]}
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
