import { setImmediate as nextTurn } from "node:timers/promises";
import type { Task, TaskQuery } from "@joan-agents/core";
import type { BoardFile } from "./file.js";
import { type Place, type TaskRow, tagsOf, threadOf, toTask } from "./rows.js";

const PAGE = 500;

function matches(place: Place, { columns, tag }: TaskQuery): boolean {
  const inColumn = columns?.some(({ name }) => name === place.column_name) ?? true;
  return inColumn && (!tag || tagsOf(place).includes(tag.name));
}

/** Holds one task's text at a time, and no transaction while the caller works. */
export async function* listTasks(file: BoardFile, query: TaskQuery): AsyncIterable<Task> {
  const load = (position: number): Task | undefined =>
    file.read((database) => {
      const row = database.get<TaskRow>("SELECT * FROM tasks WHERE position = ?", position);
      if (!row || !matches(row, query)) return undefined;
      return query.withComments ? { ...toTask(row), comments: threadOf(database, row) } : toTask(row);
    });

  for (let after = 0; ; ) {
    const page = file.read((database) =>
      database.all<Place>(
        "SELECT position, column_name, tags FROM tasks WHERE position > ? ORDER BY position LIMIT ?",
        after,
        PAGE,
      ),
    );
    for (const place of page) {
      const task = matches(place, query) && load(place.position);
      if (task) yield task;
      after = place.position;
    }
    if (page.length < PAGE) return;
    // The driver is synchronous, so let signals and requests in between pages.
    await nextTurn();
  }
}
