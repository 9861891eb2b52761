import type { Comment, Task } from "../contracts/task.js";
import { BoardError, InputError } from "../errors.js";
import { planFileName } from "../plan/render.js";
import { nextStep, READ_ATTACHMENT } from "../workflow/next-step.js";
import { type Snapshot, takeSnapshot } from "../workflow/snapshot.js";
import type { Step } from "../workflow/step.js";
import type { Connection } from "./connection.js";
import { byKey, normalKey } from "./open-tasks.js";

/** A task as it was just read, and its next step. */
export interface Inspection {
  snapshot: Snapshot;
  step: Step;
}

export async function withAttachment({ board, access }: Connection, snapshot: Snapshot): Promise<Snapshot> {
  if (snapshot.attachment !== undefined) return snapshot;
  const { id } = snapshot.task;
  const { documents } = board;
  const attachment =
    documents?.get && (await access.read(async (options) => documents.get?.(id, planFileName(id), options)));
  return { ...snapshot, attachment: attachment ?? null };
}

/** Makes no request, so it returns `undefined` when the step depends on the attached plan. */
export function inspectOffline(
  { workflow }: Connection,
  task: Task,
  comments: Comment[],
): Inspection | undefined {
  const snapshot = takeSnapshot(task, comments, workflow);
  const step = nextStep(snapshot, workflow);
  return step === READ_ATTACHMENT ? undefined : { snapshot, step };
}

/** Reads as much more of a task as its step depends on. */
export async function inspect(connection: Connection, task: Task): Promise<Inspection> {
  const { board, access, workflow } = connection;
  const comments = task.comments ?? (await access.read((options) => board.listComments(task.id, options)));
  let snapshot = takeSnapshot(task, comments, workflow);
  for (;;) {
    const step = nextStep(snapshot, workflow);
    if (step !== READ_ATTACHMENT) return { snapshot, step };
    snapshot = await withAttachment(connection, snapshot);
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
