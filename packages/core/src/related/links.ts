import type { Connection } from "../board/connection.js";
import { readTask } from "../board/inspect.js";
import { byKey, normalKey } from "../board/open-tasks.js";
import type { Blocker } from "../contracts/related.js";
import type { Task } from "../contracts/task.js";
import { unlessRefused } from "../errors.js";
import { withoutRetracted } from "../markdown/retracted.js";
import { counts } from "../thread/events.js";
import { requirementsIn } from "../workflow/requirements.js";
import type { TaskState } from "../workflow/state.js";
import { type References, readReferences } from "./references.js";

/** The other tasks that a task names, each by a key from its text or by an id from the tracker. */
export interface Links extends References {
  children: string[];
}

/** Bounds the requests that one task's text can cause. */
const MAX_BLOCKERS = 20;

/** The tracker's own links first, then those in the description and in the team's comments. */
export async function readLinks({ board, access }: Connection, { task, thread }: TaskState): Promise<Links> {
  const native =
    board.getRelations &&
    (await unlessRefused(access.read(async (options) => board.getRelations?.(task.id, options))));
  const comments = thread.events.filter(counts).filter(({ role }) => role === "team");
  const texts = thread.oversized
    ? []
    : [task.title, requirementsIn(task.description), ...comments.map(({ text }) => withoutRetracted(text))];
  const written = texts.map((text) => readReferences(text, task.url));
  const all = (kind: keyof References, first: string[] = []): string[] => [
    ...new Set([...first, ...written.flatMap((references) => references[kind])]),
  ];
  return {
    parents: all("parents", native?.parent === undefined ? [] : [native.parent]),
    blockers: all("blockers", native?.blockers).slice(0, MAX_BLOCKERS),
    mentions: all("mentions"),
    children: native?.children ?? [],
  };
}

/** A fresh read of the task that a link names. Only a board that cannot find tasks by key is listed for it. */
export async function readLinked(connection: Connection, link: string): Promise<Task | undefined> {
  const task = await unlessRefused(readTask(connection, link));
  if (task) return task;
  const [id] = (await connection.openTasks.lookup(byKey)).idsOf(normalKey(link));
  return id === undefined || id === link ? undefined : unlessRefused(readTask(connection, id));
}

/** The open tasks that must be finished before this one. */
export async function openBlockers(connection: Connection, state: TaskState): Promise<Blocker[]> {
  const blockers = new Map<string, Blocker>();
  for (const link of (await readLinks(connection, state)).blockers) {
    const task = await readLinked(connection, link);
    if (!task || task.closed || task.id === state.task.id) continue;
    const { id, key, title, restricted } = task;
    blockers.set(id, restricted ? { id, key } : { id, key, title });
  }
  return [...blockers.values()];
}
