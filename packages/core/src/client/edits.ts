// What a person writes to a board.
import { randomUUID } from "node:crypto";
import { priorityLabels } from "../adapter/label-columns.js";
import type { Connection } from "../board/connection.js";
import { requireTask } from "../board/inspect.js";
import type { FileDraft, Priority, Tag, Task, TaskDraft } from "../contracts/task.js";
import { BoardError, InputError } from "../errors.js";
import { sameName } from "../workflow/options.js";
import type { CommentOptions, TaskEdit } from "./types.js";

function requireFits(what: string, text: string | undefined, limit: number): void {
  if (text === undefined || text.length <= limit) return;
  throw new InputError(
    `The ${what} has ${text.length} characters, and this board holds ${limit}. Shorten it.`,
  );
}

function requireStorable({ board }: Connection, files: FileDraft[] | undefined): void {
  if (!files?.length || board.storesFiles) return;
  throw new InputError(
    "Files can be attached from here only on the local board, so nothing was added. Attach them in the tracker itself.",
  );
}

/** A write that must not be repeated unless it surely did not apply. */
async function writeOnce<T>({ access }: Connection, what: string, request: () => Promise<T>): Promise<T> {
  return access.writeUntilDone(request, { onlyIfRefused: true }).catch((error: unknown) => {
    if (!(error instanceof BoardError) || error.kind !== "unavailable") throw error;
    const message = `${error.message} The ${what} may have been added all the same: look before you try again.`;
    throw new BoardError("unavailable", message, { cause: error });
  });
}

export async function addTask(
  connection: Connection,
  {
    title,
    description = "",
    priority,
    parentId,
    files,
    idempotencyKey,
  }: Partial<Pick<TaskDraft, "description" | "priority" | "parentId" | "files" | "idempotencyKey">> & {
    title: string;
  },
): Promise<Task> {
  const { board, layout, workflow } = connection;
  requireFits("description", description, board.limits.descriptionLength);
  requireStorable(connection, files);
  const column = await layout.column(workflow.columns.todo);
  const tags = workflow.onlyTag ? [await layout.ensureTag(workflow.onlyTag)] : [];
  return writeOnce(connection, "task", () =>
    board.createTask({
      title,
      description,
      column,
      tags,
      priority,
      ...(parentId && { parentId }),
      ...(files && { files }),
      ...(idempotencyKey && { idempotencyKey }),
    }),
  );
}

export async function addComment(
  connection: Connection,
  id: string,
  body: string,
  { author, files, idempotencyKey = randomUUID() }: CommentOptions = {},
): Promise<void> {
  const { board } = connection;
  if (!body.trim()) throw new InputError("The comment is empty. Give it some text.");
  requireFits("comment", body, board.limits.commentLength);
  requireStorable(connection, files);
  const task = await requireTask(connection, id);
  const draft = { body, idempotencyKey, author, ...(files && { files }) };
  await writeOnce(connection, "comment", () => board.addComment(task.id, draft));
}

/** The changes of tags that set a priority, on a board that keeps it in them. */
async function tagsForPriority(
  { board, layout }: Connection,
  currentTags: string[],
  priority: Priority | undefined,
): Promise<{ add: string[]; remove: string[] }> {
  if (!priority || board.setPriority) return { add: [], remove: [] };
  if (board.priorityInTags) return priorityLabels(priority, currentTags, (await layout.describe()).tags);
  throw new InputError("This board's adapter cannot change a priority. Change it in the tracker itself.");
}

async function removableTag({ layout }: Connection, name: string): Promise<Tag> {
  const tag = await layout.findTag(name);
  if (tag) return tag;
  throw new InputError(`The tag "${name}" is not one of this board's own. Remove it in the tracker itself.`);
}

/** Everything is checked before the first write. Tags come off before others go on, as Joan requires. */
export async function editTask(connection: Connection, reference: string, edit: TaskEdit): Promise<void> {
  const { board, layout, access } = connection;
  const { title, description, priority } = edit;
  requireFits("description", description, board.limits.descriptionLength);
  if (edit.addTags?.some((name) => !name.trim())) throw new InputError("A tag needs a name.");
  const { id, tags } = await requireTask(connection, reference);
  layout.forget();
  const column = edit.column === undefined ? undefined : await layout.column(edit.column);
  const forPriority = await tagsForPriority(connection, tags, priority);
  const addTags = [...(edit.addTags ?? []), ...forPriority.add];
  const unwanted = [...(edit.removeTags ?? []), ...forPriority.remove];
  const namesToRemove = tags.filter((name) => unwanted.some((other) => sameName(name, other)));
  const removeTags = await Promise.all(namesToRemove.map((name) => removableTag(connection, name)));

  const text = { ...(title !== undefined && { title }), ...(description !== undefined && { description }) };
  if (Object.keys(text).length > 0) await access.writeUntilDone(() => board.editTask(id, text));
  if (priority && board.setPriority)
    await access.writeUntilDone(async () => board.setPriority?.(id, priority));
  if (column) await access.writeUntilDone(() => board.moveTask(id, column));
  for (const tag of removeTags) await access.writeUntilDone(() => board.removeTag(id, tag));
  for (const name of addTags) {
    const tag = await layout.ensureTag(name);
    await access.writeUntilDone(() => board.addTag(id, tag));
  }
}

export async function closeTask(connection: Connection, reference: string): Promise<void> {
  const { board, access } = connection;
  const close = board.closeTask?.bind(board);
  if (!close)
    throw new InputError("This board's adapter cannot close tasks. Close it in the tracker itself.");
  const { id, closed } = await requireTask(connection, reference);
  if (!closed) await access.writeUntilDone(() => close(id));
}
