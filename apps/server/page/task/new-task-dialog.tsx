import type { VNode } from "preact";
import { newIdempotencyKey, send, sendOnce, taskPath } from "../api.js";
import { Dialog } from "../components/dialog.js";
import { ErrorNote } from "../components/placeholders.js";
import { useAction } from "../hooks/use-action.js";
import { useDraft } from "../hooks/use-draft.js";
import { taskLink } from "../hooks/use-route.js";
import { PriorityChoice, TextFields, type Texts } from "./fields.js";
import { FilePicker, useUploads } from "./file-picker.js";

interface NewTask extends Texts {
  priority: string;
  /** The first attempt that may have reached the board. Sending it again finds its task, and makes no second. */
  attempt?: Texts & { priority: string; idempotencyKey: string };
}

const BLANK: NewTask = { title: "", description: "", priority: "none" };

export function NewTaskDialog({ canAttach, onClose }: { canAttach: boolean; onClose(): void }): VNode {
  const draft = useDraft<NewTask>("new");
  const task = draft.value ?? BLANK;
  const action = useAction();
  const uploads = useUploads("new", canAttach);

  function finish(): void {
    draft.set(undefined);
    uploads.set([]);
    onClose();
  }

  async function add(): Promise<void> {
    const { attempt: earlier, ...fields } = task;
    const files = await uploads.encode();
    const attempt = earlier ?? { ...fields, idempotencyKey: newIdempotencyKey() };
    draft.set({ ...fields, attempt });
    const response = await sendOnce("tasks", { ...attempt, files }).catch((error) => {
      // A request that was refused as invalid created no task, so there is nothing to retry.
      if (error.status === 400 || error.status === 413) draft.set(fields);
      throw error;
    });
    const { id }: { id: string } = await response.json();
    const since = Object.entries(fields).filter(([name, value]) => value !== attempt[name as keyof Texts]);
    if (since.length > 0) await send(taskPath(id), Object.fromEntries(since), "PATCH");
    finish();
    location.assign(taskLink(id));
  }

  const footer = (
    <>
      <ErrorNote error={action.error} />
      <div class="buttons end">
        <button type="button" class="button" onClick={finish}>
          Discard
        </button>
        <button type="submit" class="button primary" aria-busy={action.busy}>
          Add task
        </button>
      </div>
    </>
  );
  return (
    <Dialog
      heading="New task"
      footer={footer}
      onSubmit={() => action.run(add)}
      onPaste={uploads.onPaste}
      onClose={onClose}
    >
      <TextFields
        texts={task}
        readOnly={action.busy}
        onInput={(field, value) => draft.set({ ...task, [field]: value })}
      />
      <div class="fields">
        <PriorityChoice value={task.priority} onChange={(priority) => draft.set({ ...task, priority })} />
      </div>
      {canAttach && <FilePicker uploads={uploads} />}
    </Dialog>
  );
}
