import type { Priority, TaskState } from "@joan-agents/core";
import type { VNode } from "preact";
import { STATES } from "../states.js";

export function StateBadge({ state }: { state: TaskState }): VNode {
  return (
    <span class="badge" data-tone={STATES[state].tone}>
      {STATES[state].label}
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
