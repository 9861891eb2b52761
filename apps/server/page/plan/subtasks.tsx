import type { Subtask } from "@joan-agents/core";
import type { VNode } from "preact";
import { send, taskPath } from "../api.js";
import { FileLink } from "../components/file-link.js";
import { InlineMarkdown } from "../components/markdown.js";
import { ErrorNote } from "../components/placeholders.js";
import { useAction } from "../hooks/use-action.js";
import type { Screen } from "../task/screen.js";
import { Chip } from "./chip.js";
import type { Focus } from "./highlight.js";
import { Note } from "./note.js";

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

/** The box of the task's checklist, once the plan on screen is handed over. */
function Tick({ screen: { task, plan }, id }: { screen: Screen; id: string }): VNode | null {
  const action = useAction();
  const isTicked = plan.newer ? undefined : task.plan?.ticks?.[id];
  if (isTicked === undefined) return null;
  return (
    <>
      <ErrorNote error={action.error} />
      <input
        type="checkbox"
        class="tick"
        aria-label={`${id} is done`}
        title={isTicked ? "To undo the tick, edit the description." : undefined}
        checked={isTicked || action.busy}
        disabled={isTicked || task.closed}
        onChange={() => action.run(() => send(`${taskPath(task.id)}/tick`, { subtask: id }))}
      />
    </>
  );
}

export function Subtasks({
  subtasks,
  focus,
  screen,
}: {
  subtasks: Subtask[];
  focus: Focus;
  screen: Screen;
}): VNode {
  return (
    <ul class="plan-list" aria-label="Sub-tasks">
      {subtasks.map(({ id, text, files, dependsOn, covers }) => (
        <li key={id} data-lit={focus.isLit(id)}>
          <Chip id={id} focus={focus} />
          <div>
            <Tick screen={screen} id={id} />
            <InlineMarkdown text={text} />
            <p class="meta">
              {files.map(({ path, action }) => (
                <code key={path}>
                  <FileLink place={{ path }}>{path}</FileLink>
                  {action === "create" && <b class="new-file"> new</b>}
                </code>
              ))}
              {dependsOn.length > 0 && <span>after {dependsOn.join(", ")}</span>}
              {covers.length > 0 && <span>covers {covers.join(", ")}</span>}
            </p>
          </div>
          <Note screen={screen} name={id} subject={`${id}: ${text}`} />
        </li>
      ))}
    </ul>
  );
}
