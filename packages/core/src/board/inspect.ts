import type { Comment, Document, Task } from "../contracts/task.js";
import { BoardError, InputError } from "../errors.js";
import { planFileName } from "../plan/render.js";
import type { TaskData } from "../thread/decode.js";
import { decide } from "../workflow/decide.js";
import { READ_ATTACHMENT } from "../workflow/decide-plan.js";
import { stateOf, type TaskState } from "../workflow/state.js";
import type { Step } from "../workflow/step.js";
import type { Connection } from "./connection.js";
import { byKey, normalKey } from "./open-tasks.js";

/** A task as it was just read, and its next step. */
export interface Inspection {
  state: TaskState;
  step: Step;
}

/** The state of a task from what has been fetched of it. */
export function stateOnBoard({ board, workflow }: Connection, data: TaskData): TaskState {
  return stateOf(data, workflow, board.keepsMarkdown);
}

export async function readDocument(
  { board, access }: Connection,
  id: string,
  name: string,
): Promise<Document | undefined> {
  return board.documents?.get && access.read(async (options) => board.documents?.get?.(id, name, options));
}

/** The same state, with the attached plan fetched. */
export async function withAttachment(connection: Connection, state: TaskState): Promise<TaskState> {
  if (state.attachment !== undefined) return state;
  const { task, comments } = state;
  const attachment = await readDocument(connection, task.id, planFileName(task.id));
  return stateOnBoard(connection, { task, comments, attachment: attachment ?? null });
}

/** Makes no request, so it returns `undefined` when the step depends on the attached plan. */
export function inspectOffline(
  connection: Connection,
  task: Task,
  comments: Comment[],
): Inspection | undefined {
  const state = stateOnBoard(connection, { task, comments });
  const step = decide(state);
  return step === READ_ATTACHMENT ? undefined : { state, step };
}

/** Reads as much more of a task as its step depends on. */
export async function inspect(connection: Connection, task: Task): Promise<Inspection> {
  const { board, access } = connection;
  const comments = task.comments ?? (await access.read((options) => board.listComments(task.id, options)));
  let state = stateOnBoard(connection, { task, comments });
  for (;;) {
    const step = decide(state);
    if (step !== READ_ATTACHMENT) return { state, step };
    state = await withAttachment(connection, state);
  }
}

function isGone(error: unknown): boolean {
  return error instanceof BoardError && (error.kind === "not-found" || error.kind === "forbidden");
}

export function readTask({ board, access }: Connection, id: string): Promise<Task | undefined> {
  return access.read((options) => board.getTask(id, options));
}

/** `undefined` also when the board answers that the task is gone, or no longer ours to see. */
export function readIfPresent(connection: Connection, id: string): Promise<Task | undefined> {
  return readTask(connection, id).catch((error: unknown) => {
    if (isGone(error)) return undefined;
    throw error;
  });
}

/** A task by its id, or else the one open task that has this key, with or without its `#`. */
export async function findTask(connection: Connection, reference: string): Promise<Task | undefined> {
  const byId = await readTask(connection, reference);
  if (byId) return byId;
  connection.openTasks.expire();
  const [only, ...others] = (await connection.openTasks.lookup(byKey)).idsOf(normalKey(reference));
  return only === undefined || others.length > 0 ? undefined : readTask(connection, only);
}

/** The task that a user named. */
export async function requireTask(connection: Connection, id: string): Promise<Task> {
  const task = await findTask(connection, id);
  if (!task) throw new InputError(`There is no task "${id}". \`joan-agents task list\` shows the ids.`);
  return task;
}

/** A fresh read. Only the task itself can be gone: a thread or plan that cannot be read is a failure. */
export async function inspectById(connection: Connection, id: string): Promise<Inspection | undefined> {
  const task = await readIfPresent(connection, id);
  return task && inspectIfPresent(connection, task);
}

/** Like `inspect`, for a task that may have gone since it was read. */
export async function inspectIfPresent(connection: Connection, task: Task): Promise<Inspection | undefined> {
  try {
    return await inspect(connection, task);
  } catch (error) {
    if (isGone(error) && !(await readIfPresent(connection, task.id))) return undefined;
    throw error;
  }
}
