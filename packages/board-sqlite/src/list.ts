import { setImmediate as nextTurn } from "node:timers/promises";
import type { Task, TaskQuery } from "@joan-agents/core";
import type { BoardFile } from "./file.js";
import { type Place, type TaskRow, tagsOf, threadOf, toTask } from "./rows.js";

const PAGE = 500;
const BATCH = 25;

function matches(place: Place, { columns, tag }: TaskQuery): boolean {
  const inColumn = columns?.some(({ name }) => name === place.column_name) ?? true;
  return inColumn && (!tag || tagsOf(place).includes(tag.name));
}

/** Holds few tasks' text at a time, and no transaction while the caller works. */
export async function* listTasks(file: BoardFile, query: TaskQuery): AsyncIterable<Task> {
  const load = (positions: number[]): Task[] =>
    file.read((database) =>
      database
        .all<TaskRow>(
          "SELECT * FROM tasks WHERE position IN (SELECT value FROM json_each(?)) ORDER BY position",
          JSON.stringify(positions),
        )
        .filter((row) => !row.closed_at && matches(row, query))
        .map((row) =>
          query.withComments ? { ...toTask(row), comments: threadOf(database, row) } : toTask(row),
        ),
    );

  for (let after = 0; ; ) {
    const page = file.read((database) =>
      database.all<Place>(
        "SELECT position, column_name, tags FROM tasks WHERE position > ? ORDER BY position LIMIT ?",
        after,
        PAGE,
      ),
    );
    const wanted = page.filter((place) => matches(place, query)).map(({ position }) => position);
    for (let at = 0; at < wanted.length; at += BATCH) yield* load(wanted.slice(at, at + BATCH));
    after = page.at(-1)?.position ?? after;
    if (page.length < PAGE) return;
    // The driver is synchronous, so let signals and requests in between pages.
    await nextTurn();
  }
}
