import type { Connection } from "../board/connection.js";
import { readTask } from "../board/inspect.js";
import { byKey, normalKey } from "../board/open-tasks.js";
import type { Task } from "../contracts/task.js";
import { unlessRefused } from "../errors.js";
import { withoutRetracted } from "../markdown/retracted.js";
import { counts } from "../thread/events.js";
import { requirementsIn } from "../workflow/requirements.js";
import type { TaskState } from "../workflow/state.js";
import { type References, readReferences } from "./references.js";

/** The other tasks that a task's title, its description and the team's comments name. */
export type WrittenLinks = References;

/** Reads the texts in order, so that a comment can withdraw a blocker and a later one can name it again. */
export function writtenLinksOf({ task, thread }: TaskState): WrittenLinks {
  const comments = thread.events.filter(counts).filter(({ role }) => role === "team");
  const texts = thread.oversized
    ? []
    : [task.title, requirementsIn(task.description), ...comments.map(({ text }) => withoutRetracted(text))];
  const written = texts.map((text) => readReferences(text, task));
  const latest = new Map<string, { link: string; blocks: boolean }>();
  for (const { blockers, withdrawn } of written) {
    for (const link of blockers) latest.set(normalKey(link), { link, blocks: true });
    for (const link of withdrawn) latest.set(normalKey(link), { link, blocks: false });
  }
  return {
    parents: [...new Set(written.flatMap(({ parents }) => parents))],
    mentions: [...new Set(written.flatMap(({ mentions }) => mentions))],
    blockers: [...latest.values()].flatMap(({ link, blocks }) => (blocks ? link : [])),
    withdrawn: [...latest.values()].flatMap(({ link, blocks }) => (blocks ? [] : link)),
  };
}

/** A fresh read of the task that a link names. Only a board that cannot find tasks by key is listed for it. */
export async function readLinked(connection: Connection, link: string): Promise<Task | undefined> {
  const task = await unlessRefused(readTask(connection, link));
  if (task) return task;
  const [id] = (await connection.openTasks.lookup(byKey)).idsOf(normalKey(link));
  return id === undefined || id === link ? undefined : unlessRefused(readTask(connection, id));
}

/** Where tasks cannot be read by key, a blocker or a task of a split that is newer than the listing would not be found. */
export async function renewListingFor(connection: Connection, state: TaskState): Promise<void> {
  const listed = await connection.openTasks.lookup(byKey);
  const keys = [...(state.split?.done ?? []), ...writtenLinksOf(state).blockers];
  const missing = keys.findLast((key) => listed.idsOf(normalKey(key)).length === 0);
  if (missing && !(await unlessRefused(readTask(connection, missing)))) connection.openTasks.expire();
}
