import type { VNode } from "preact";
import { send } from "../api.js";
import { useAction } from "../hooks/use-action.js";
import { useDraft } from "../hooks/use-draft.js";
import { taskLink } from "../hooks/use-route.js";
import { Choice, TaskDialog } from "./task-dialog.js";

export function NewTaskDialog({ onClose }: { onClose(): void }): VNode {
  const [draft, setDraft] = useDraft("new", { title: "", description: "", priority: "None" });
  const action = useAction();

  async function add(): Promise<void> {
    const response = await send("tasks", { ...draft, priority: draft.priority.toLowerCase() });
    const { id }: { id: string } = await response.json();
    location.hash = taskLink(id);
  }

  return (
    <TaskDialog
      heading="New task"
      submitLabel="Add task"
      {...{ draft, action, onClose }}
      onDraft={setDraft}
      onSave={add}
    >
      <Choice
        label="Priority"
        options={["None", "Low", "Medium", "High", "Urgent"]}
        value={draft.priority}
        onChange={(priority) => setDraft({ ...draft, priority })}
      />
    </TaskDialog>
  );
}
