import type { VNode } from "preact";
import { type BoardSummary, send, type TaskDetail, taskPath } from "../api.js";
import { ActionButton } from "../components/action-button.js";
import { Dialog } from "../components/dialog.js";
import { Difference } from "../components/difference.js";
import { ErrorNote } from "../components/placeholders.js";
import { useAction } from "../hooks/use-action.js";
import { keyFor, useDraft } from "../hooks/use-draft.js";
import { conflictingFields, type Edits, type Field, fieldsOf, patchFor } from "./edits.js";
import { ColumnChoice, PriorityChoice, TextFields } from "./fields.js";

interface Props {
  task: TaskDetail;
  board: BoardSummary;
  onClose(): void;
}

/** Sends only what was edited. If someone else has changed a text meanwhile, the person sees the difference and must confirm replacing it. */
export function EditTaskDialog({ task, board, onClose }: Props): VNode {
  const draft = useDraft<Edits>(keyFor("edit", task));
  const action = useAction();
  const edits = draft.value ?? {};
  const current = fieldsOf(task);
  const shown = (field: Field): string => edits[field]?.mine ?? current[field];
  const clashes = action.busy ? [] : conflictingFields(edits, task);

  function keep(next: Edits): void {
    const changed = Object.entries(next).filter(([, { base, mine }]) => mine !== base);
    draft.set(changed.length > 0 ? Object.fromEntries(changed) : undefined);
  }
  function edit(field: Field, mine: string): void {
    keep({ ...edits, [field]: { base: edits[field]?.base ?? current[field], mine } });
  }
  function keepTheirs(): void {
    keep(Object.fromEntries(Object.entries(edits).filter(([field]) => !clashes.some((it) => it === field))));
  }
  function finish(): void {
    draft.set(undefined);
    onClose();
  }
  const save = (): Promise<void> =>
    action.run(() => send(taskPath(task.id), patchFor(edits, task), "PATCH").then(finish));

  const footer = (
    <>
      {clashes.map((field) => (
        <div key={field} class="note stacked clash" data-tone="question" role="alert">
          <p>
            <strong>Someone else changed the {field}. Yours is not saved.</strong> Replacing theirs undoes
            their change:
          </p>
          {/* One's own edits of a description are left out, so that they cannot push what would be lost out of view. */}
          <Difference
            before={current[field]}
            after={edits[field]?.[field === "title" ? "mine" : "base"] ?? ""}
          />
        </div>
      ))}
      <ErrorNote error={clashes.length > 0 ? undefined : action.error} />
      {clashes.length > 0 ? (
        <div key="clash" class="buttons end">
          <ActionButton meaning="keep" onClick={keepTheirs}>
            Keep theirs
          </ActionButton>
          <ActionButton meaning={clashes.map((field) => current[field]).join()} onClick={save}>
            Replace with mine
          </ActionButton>
        </div>
      ) : (
        <div key="save" class="buttons end">
          <button type="button" class="button" onClick={finish}>
            Discard
          </button>
          <button type="submit" class="button primary" aria-busy={action.busy}>
            Save
          </button>
        </div>
      )}
    </>
  );
  return (
    <Dialog
      heading={`Edit ${task.key}`}
      footer={footer}
      onSubmit={() => clashes.length > 0 || save()}
      onClose={onClose}
    >
      <TextFields
        texts={{ title: shown("title"), description: shown("description") }}
        readOnly={action.busy}
        onInput={edit}
      />
      <div class="fields">
        <ColumnChoice
          columns={board.columns}
          value={shown("column")}
          onChange={(name) => edit("column", name)}
        />
        {board.can.setPriority && (
          <PriorityChoice value={shown("priority")} onChange={(name) => edit("priority", name)} />
        )}
        <label class="wide">
          Tags
          <input
            placeholder="With commas between them"
            value={shown("tags")}
            onInput={(event) => edit("tags", event.currentTarget.value)}
          />
        </label>
      </div>
    </Dialog>
  );
}
