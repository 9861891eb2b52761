// What a person can do to a task as a whole.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { type BoardSummary, read, send, type TaskDetail, taskPath } from "../api.js";
import { ActionButton } from "../components/action-button.js";
import { Dialog } from "../components/dialog.js";
import { ErrorNote } from "../components/placeholders.js";
import { useAction } from "../hooks/use-action.js";
import { useShortcut } from "../hooks/use-shortcut.js";
import { EditTaskDialog } from "./edit-task-dialog.js";
import type { Screen } from "./screen.js";

interface ConfirmedProps {
  label: string;
  class?: string;
  /** The dialog's heading, and the label of the button that confirms. */
  actionName: string;
  act(): Promise<unknown>;
  children: ComponentChildren;
}

/** A button that asks for confirmation. It acts on the task as it was when the dialog opened. */
function Confirmed({ label, class: style = "", actionName, act, children }: ConfirmedProps): VNode {
  const [asked, setAsked] = useState<Pick<ConfirmedProps, "act">>();
  const action = useAction();
  const close = (): void => setAsked(undefined);
  const footer = asked && (
    <>
      <ErrorNote error={action.error} />
      <div class="buttons end">
        <button type="button" class="button" onClick={close}>
          Cancel
        </button>
        <ActionButton
          class="primary"
          meaning={actionName}
          busy={action.busy}
          onClick={() => action.run(() => asked.act().then(close))}
        >
          {actionName}
        </ActionButton>
      </div>
    </>
  );
  return (
    <>
      <button type="button" class={`button ${style}`} onClick={() => setAsked({ act })}>
        {label}
      </button>
      {asked && (
        <Dialog heading={`${actionName}?`} footer={footer} onClose={close}>
          <p>{children}</p>
        </Dialog>
      )}
    </>
  );
}

export function CloseButton({ task, label }: { task: TaskDetail; label: string }): VNode {
  return (
    <Confirmed label={label} actionName={`Close ${task.key}`} act={() => send(`${taskPath(task.id)}/close`)}>
      It leaves the board, and keeps its text and its thread. This page cannot reopen it.
    </Confirmed>
  );
}

/** As the main button, it stands in for Approve when the code has moved on since the plan. */
export function PlanButton({
  screen: { task, seen, plan },
  isMain,
}: {
  screen: Screen;
  isMain?: boolean;
}): VNode {
  const label = isMain ? "Plan from the current code" : task.plan ? "Plan again" : "Plan now";
  const act = (): Promise<void> => send(`${taskPath(task.id)}/plan`, { seen }).then(plan.release);
  return (
    <Confirmed label={label} class={isMain ? "primary wide" : ""} actionName={`Plan ${task.key}`} act={act}>
      {task.plan
        ? "The architect writes a new revision from the task and the code as they are now. It needs your approval."
        : "The analyst's questions are skipped, and the architect plans the task as it stands."}
    </Confirmed>
  );
}

export function CopyBrief({ task }: { task: TaskDetail }): VNode {
  const action = useAction();
  const [brief, setBrief] = useState<{ text: string; copied: boolean }>();

  async function copy(): Promise<void> {
    const text = (await read<{ markdown: string }>(`${taskPath(task.id)}/brief`))?.data.markdown ?? "";
    try {
      await navigator.clipboard.writeText(text);
      setBrief({ text, copied: true });
    } catch {
      // A page that is served by plain HTTP from another machine has no clipboard.
      setBrief({ text, copied: false });
    }
  }

  return (
    <>
      <p class="buttons">
        <button type="button" class="button" aria-busy={action.busy} onClick={() => action.run(copy)}>
          Copy the brief
        </button>
        <span class="hint" role="status">
          {brief?.copied && !action.busy && "Copied."}
        </span>
      </p>
      {brief?.copied === false && (
        <label>
          The browser allows no copying here. Select the brief, and copy it.
          <textarea rows={6} readOnly value={brief.text} onFocus={(event) => event.currentTarget.select()} />
        </label>
      )}
      <ErrorNote error={action.error} />
    </>
  );
}

export function Commands({ screen, board }: { screen: Screen; board: BoardSummary }): VNode {
  const { task } = screen;
  const [editing, setEditing] = useState(false);
  const pausing = useAction();
  const edit = (): void => setEditing(true);
  useShortcut("e", edit);

  const paused = task.state === "paused";
  const route = paused ? "resume" : "pause";
  const mayPlan = ["needs-answer", "needs-review", "stranded", "handed-over"].includes(task.state);
  return (
    <div class="commands">
      <div class="buttons">
        <button type="button" class="button" aria-keyshortcuts="e" onClick={edit}>
          Edit
        </button>
        {mayPlan && <PlanButton screen={screen} />}
        {board.can.close && !task.closed && <CloseButton task={task} label="Close" />}
        {task.state !== "outside" && (
          <ActionButton
            class={paused ? "primary" : ""}
            meaning={route}
            busy={pausing.busy}
            onClick={() => pausing.run(() => send(`${taskPath(task.id)}/${route}`))}
          >
            {paused ? "Resume" : "Pause"}
          </ActionButton>
        )}
      </div>
      <ErrorNote error={pausing.error} />
      {editing && <EditTaskDialog task={task} board={board} onClose={() => setEditing(false)} />}
    </div>
  );
}
