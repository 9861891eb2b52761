import type { Priority } from "@joan-agents/core";
import type { VNode } from "preact";
import type { TaskSummary } from "../api.js";
import { FAILING, STATES } from "../states.js";

export function StateBadge({ task }: { task: TaskSummary }): VNode {
  const { label, tone } = task.failure ? FAILING : STATES[task.state];
  return (
    <span class="badge" data-tone={tone}>
      {label}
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
