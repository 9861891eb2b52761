import { ensure, show } from "../check.js";
import type { Check } from "../harness.js";

const DAY_MS = 86_400_000;

/** For a board that has `listChanges`. */
export const feedCheck: Check = {
  name: "changes",
  async run({ board, add, say, tags: [tag], columns }) {
    const changes: [string, (id: string) => Promise<unknown>][] = [
      ["a comment", (id) => say(id, "Hello")],
      ["a tag", (id) => board.addTag(id, tag)],
      ["a new description", (id) => board.editTask(id, { description: "Edited" })],
      ["another column", (id) => board.moveTask(id, columns.analyse)],
    ];
    const cases = [];
    for (const [what, change] of changes) cases.push({ what, change, id: (await add()).id });
    const start = (await board.listChanges?.(undefined))?.asOf;
    ensure(
      start && !Number.isNaN(Date.parse(start)),
      `listChanges without a time gave asOf ${show(start)}.`,
      "Give the time of the newest change, or the tracker's present time, in ISO 8601.",
    );
    for (const { change, id } of cases) await change(id);
    const expected = [...cases, { what: "created", id: (await add()).id }];
    const found = await board.listChanges?.(new Date(start).toISOString());
    for (const { what, id } of expected) {
      ensure(
        found?.taskIds.includes(id),
        `listChanges left out task ${id}, which got ${what} after ${start}.`,
        "List each task that changed at or after the time, in any column, from every page.",
      );
    }
    const later = await board.listChanges?.(
      new Date(Date.parse(found?.asOf ?? start) + DAY_MS).toISOString(),
    );
    ensure(
      !later?.taskIds.length,
      `listChanges gave ${show(later?.taskIds)} for a time after the last change.`,
      "Pass the time on to the tracker, and leave the overlap to the runner.",
    );
  },
};
