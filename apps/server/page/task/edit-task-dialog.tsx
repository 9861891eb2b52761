import type { VNode } from "preact";
import { send, type TaskDetail, taskPath } from "../api.js";
import { useAction } from "../hooks/use-action.js";
import { useDraft } from "../hooks/use-draft.js";
import { Choice, TaskDialog } from "./task-dialog.js";

interface Props {
  task: TaskDetail;
  columns: string[];
  onClose(): void;
}

/** Sends only what was edited, and never replaces someone else's newer text unseen. */
export function EditTaskDialog({ task, columns, onClose }: Props): VNode {
  const current = { title: task.title, description: task.description, column: task.column };
  const [draft, setDraft] = useDraft(`edit:${task.id}`, { ...current, base: current });
  const action = useAction();

  const edited = (["title", "description"] as const).filter((field) => draft[field] !== draft.base[field]);
  const clashes = edited.filter((field) => current[field] !== draft.base[field]);
  const refused = action.error?.status === 409;

  async function save(): Promise<void> {
    const pick = (from: typeof current): object =>
      Object.fromEntries(edited.map((field) => [field, from[field]]));
    const column = draft.column === draft.base.column ? undefined : draft.column;
    await send(
      taskPath(task.id),
      { ...pick(draft), column, expected: pick(refused ? current : draft.base) },
      "PATCH",
    );
  }

  return (
    <TaskDialog
      heading={`Edit ${task.key}`}
      submitLabel={refused ? "Replace with mine" : "Save"}
      {...{ draft, action, onClose }}
      onDraft={setDraft}
      onSave={save}
    >
      <Choice
        label="Column"
        options={[...new Set([...columns, draft.column])]}
        value={draft.column}
        onChange={(column) => setDraft({ ...draft, column })}
      />
      {!action.busy &&
        clashes.map((field) => (
          <div key={field} class="note" data-tone="question">
            The {field} on the board now reads:
            <pre>{current[field]}</pre>
          </div>
        ))}
    </TaskDialog>
  );
}
