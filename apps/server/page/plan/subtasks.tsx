import type { Subtask } from "@joan-agents/core";
import type { VNode } from "preact";
import { InlineMarkdown } from "../components/markdown.js";
import { Chip } from "./chip.js";
import type { Focus } from "./highlight.js";

/** Each sub-task after those that it depends on, and otherwise as the plan has them. */
export function inDependencyOrder(subtasks: Subtask[]): Subtask[] {
  const unplaced = new Map(subtasks.map((subtask) => [subtask.id, subtask]));
  function place(id: string): Subtask[] {
    const subtask = unplaced.get(id);
    unplaced.delete(id);
    return subtask ? [...subtask.dependsOn.flatMap(place), subtask] : [];
  }
  return subtasks.flatMap(({ id }) => place(id));
}

export function Subtasks({ subtasks, focus }: { subtasks: Subtask[]; focus: Focus }): VNode {
  return (
    <ul class="plan-list" aria-label="Sub-tasks">
      {subtasks.map(({ id, text, files, dependsOn, covers }) => (
        <li key={id} data-lit={focus.isLit(id)}>
          <Chip id={id} focus={focus} />
          <div>
            <InlineMarkdown text={text} />
            <p class="meta">
              {files.map(({ path, action }) => (
                <code key={path}>
                  {path}
                  {action === "create" && <b class="new-file"> new</b>}
                </code>
              ))}
              {dependsOn.length > 0 && <span>after {dependsOn.join(", ")}</span>}
              {covers.length > 0 && <span>covers {covers.join(", ")}</span>}
            </p>
          </div>
        </li>
      ))}
    </ul>
  );
}
