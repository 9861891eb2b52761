import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { send, type TaskDetail, type TaskSummary, taskPath } from "../api.js";
import { PageHeading } from "../components/heading.js";
import { PriorityMark, StateBadge } from "../components/labels.js";
import { Markdown, OutsideLink } from "../components/markdown.js";
import { ErrorNote, Failure, Loading, Placeholder } from "../components/placeholders.js";
import { useAction } from "../hooks/use-action.js";
import { useLive } from "../hooks/use-live.js";
import { BOARD_LINK, taskLink } from "../hooks/use-route.js";
import { useShortcut } from "../hooks/use-shortcut.js";
import { PlanPanel } from "../plan/plan-panel.js";
import { useShownPlan } from "../plan/use-shown-plan.js";
import { titleOf } from "../states.js";
import { EditTaskDialog } from "./edit-task-dialog.js";
import { lastWord, NextStep } from "./next-step.js";
import { Thread } from "./thread.js";

interface Props {
  id: string;
  columns: string[];
  /** Another task that waits for a person. */
  next: TaskSummary | undefined;
}

export function TaskPage({ id, columns, next }: Props): VNode {
  const { data: task, error } = useLive<TaskDetail>(taskPath(id));
  useLayoutEffect(() => scrollTo(0, 0), []);
  useShortcut("Escape", () => location.assign(BOARD_LINK));

  if (!task && error?.status === 404) {
    return (
      <Placeholder title="There is no such task">
        <p>It may have been deleted, or the link may be for another board.</p>
        <a class="button" href={BOARD_LINK}>
          Back to the board
        </a>
      </Placeholder>
    );
  }
  if (!task)
    return error ? <Failure title="The task could not be read" error={error} /> : <Loading what="the task" />;

  return (
    <>
      <nav class="crumbs" aria-label="Tasks">
        <a href={BOARD_LINK}>← Board</a>
        {next && <a href={taskLink(next.id)}>Next waiting: {next.key} →</a>}
      </nav>
      {/* The header already says when the whole server is out of reach. */}
      <ErrorNote error={error?.status === 0 ? undefined : error} />
      <TaskBody task={task} columns={columns} />
    </>
  );
}

function TaskBody({ task, columns }: { task: TaskDetail; columns: string[] }): VNode {
  const [editing, setEditing] = useState(false);
  const shown = useShownPlan(task.plan);
  const pausing = useAction();
  const edit = (): void => setEditing(true);
  useShortcut("e", edit);

  const paused = task.state === "paused";
  const togglePause = (): Promise<void> =>
    pausing.run(() => send(`${taskPath(task.id)}/${paused ? "resume" : "pause"}`));

  return (
    <>
      <div class="page-top task-top">
        <div>
          <PageHeading>{titleOf(task)}</PageHeading>
          <p class="meta">
            <span class="key">{task.key}</span>
            <StateBadge state={task.state} />
            <span>{task.closed ? "Closed" : `in ${task.column}`}</span>
            <PriorityMark priority={task.priority} />
            {task.tags.map((tag) => (
              <span key={tag} class="tag">
                {tag}
              </span>
            ))}
            {task.url && <OutsideLink href={task.url}>Open in the tracker</OutsideLink>}
          </p>
        </div>
        <div class="buttons">
          <button type="button" class="button" aria-keyshortcuts="e" onClick={edit}>
            Edit
          </button>
          {task.state !== "outside" && (
            <button
              type="button"
              class={paused ? "button primary" : "button"}
              aria-busy={pausing.busy}
              onClick={togglePause}
            >
              {paused ? "Resume" : "Pause"}
            </button>
          )}
        </div>
      </div>
      <ErrorNote error={pausing.error} />
      <div class={shown.plan ? "task-layout with-plan" : "task-layout"}>
        <div class="task-side">
          <NextStep task={task} shown={shown} />
        </div>
        <div class="task-main">
          {shown.plan && <PlanPanel plan={shown.plan} />}
          <section class="panel padded" aria-label="Description">
            <h2>Description</h2>
            {task.description.trim() ? (
              <Markdown text={task.description} />
            ) : (
              <p class="hint">No description.</p>
            )}
          </section>
          <Thread comments={task.comments} quoted={lastWord(task)} />
        </div>
      </div>
      {editing && <EditTaskDialog task={task} columns={columns} onClose={() => setEditing(false)} />}
    </>
  );
}
