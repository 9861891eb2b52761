import type { Priority } from "@joan-agents/core";
import type { VNode } from "preact";
import type { TaskSummary } from "../api.js";
import { taskLink } from "../hooks/use-route.js";
import { badgeOf, type Tone } from "../states.js";

export function StateBadge({ task }: { task: TaskSummary }): VNode {
  const { label, tone } = badgeOf(task);
  return (
    <span class="badge" data-tone={tone}>
      {label}
    </span>
  );
}

/** How many sub-tasks are ticked, once any is. */
export function Ticks({ task: { build } }: { task: TaskSummary }): VNode | null {
  if (!build?.progress.ticked) return null;
  return (
    <span>
      {build.progress.ticked} of {build.progress.total} done
    </span>
  );
}

/** Only the priorities that should catch the eye. */
export function PriorityMark({ priority }: { priority: Priority }): VNode | null {
  if (priority !== "urgent" && priority !== "high") return null;
  return (
    <span class="priority" data-tone={priority === "urgent" ? "problem" : "question"}>
      {priority === "urgent" ? "Urgent" : "High"}
    </span>
  );
}

export function TaskLinks({
  label,
  keys,
  tone,
}: {
  label: string;
  keys: string[];
  tone?: Tone;
}): VNode | null {
  if (keys.length === 0) return null;
  return (
    <p class={tone ? "note" : "meta"} data-tone={tone}>
      {label}
      {keys.map((key) => (
        <a key={key} href={taskLink(key)}>
          {key}
        </a>
      ))}
    </p>
  );
}
