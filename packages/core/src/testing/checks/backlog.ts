import { randomUUID } from "node:crypto";
import { systemClock } from "../../clock.js";
import type { Relations } from "../../contracts/board.js";
import type { Task } from "../../contracts/task.js";
import { ensure, ensureSuccess, show, skip } from "../check.js";
import { type Check, type Harness, uniqueWord } from "../harness.js";
import { asRelations, asTask } from "../shapes.js";

const LAG_TRIES = 30;
const LAG_WAIT_MS = 2000;

/** A live tracker's search and links lag behind its writes, so with `pace` they get a minute. */
async function eventually<T>(
  { options }: Harness,
  read: () => Promise<T>,
  isCurrent: (value: T) => boolean,
): Promise<T> {
  for (let left = options.pace ? LAG_TRIES : 0; ; left--) {
    const value = await read();
    if (left === 0 || isCurrent(value)) return value;
    await systemClock.sleep(LAG_WAIT_MS);
  }
}

async function ensureRelations(harness: Harness, id: string, wanted: Relations): Promise<void> {
  const form = ({ parent, children, blockers }: Relations): string => show({ parent, children, blockers });
  const found = await eventually(
    harness,
    async () => form(asRelations("getRelations", await harness.board.getRelations?.(id))),
    (text) => text === form(wanted),
  );
  ensure(
    found === form(wanted),
    `getRelations of task ${id} gave ${found}, and should give ${form(wanted)}.`,
    "Give task ids. `blockers` are the tasks that must be finished first, closed ones too, and not those that wait.",
  );
}

/** The optional members with which people order a backlog, and the agents know a task's neighbours and split it. */
export const backlogChecks: Check[] = [
  {
    name: "closing",
    async run({ board, add, read, list, newTag }) {
      if (!board.closeTask) skip("the board has no closeTask");
      const tag = await newTag();
      const [task, other] = [await add({ tags: [tag] }), await add({ tags: [tag] })];
      await board.closeTask(task.id);
      await ensureSuccess(
        "closeTask on a closed task",
        board.closeTask(task.id),
        "Succeed when it is closed already.",
      );
      const listed = (await list({ tag })).map(({ id }) => id);
      ensure(
        (await read(task.id)).closed && show(listed) === show([other.id]),
        "After closeTask, the task is not `closed`, or listTasks does not yield exactly the open tasks.",
        "Close that one task, and keep it readable by getTask.",
      );
    },
  },
  {
    name: "priorities",
    async run({ board, add, read, tags }) {
      if (!board.setPriority) skip("the board has no setPriority");
      const [{ id }, other] = [await add({ tags }), await add()];
      const before = await read(id);
      const rest = ({ title, description, column, tags }: Task): string =>
        show({ title, description, column, tags: tags.toSorted() });
      // Not every tracker has "urgent" or "none".
      for (const priority of ["high", "low", "low"] as const) {
        await board.setPriority(id, priority);
        const after = await read(id);
        ensure(
          after.priority === priority,
          `After setPriority to ${priority}, the task's priority is ${after.priority}.`,
          "Map priorities the same way when writing and reading.",
        );
        ensure(
          rest(after) === rest(before) && (await read(other.id)).priority === other.priority,
          "setPriority changed the task's text, column or tags, or another task's priority.",
          "Change only that one task's priority. If it is kept in tags, declare `priorityInTags` instead.",
        );
      }
    },
  },
  {
    name: "repeated tasks",
    async run({ add, list, newTag }) {
      const tag = await newTag();
      const draft = { tags: [tag], idempotencyKey: randomUUID() };
      const [first, again] = [await add(draft), await add(draft)];
      const other = await add({ ...draft, idempotencyKey: randomUUID() });
      ensure(other.id !== first.id, "Two keys gave one task.", "Create a task for each idempotency key.");
      if (again.id !== first.id)
        skip("the board ignores a task's idempotency key, so the runner's read-back alone prevents repeats");
      const { length } = await list({ tag });
      ensure(
        length === 2,
        `Three calls with two keys left ${length} tasks.`,
        "Create nothing for a known key.",
      );
    },
  },
  {
    name: "relations",
    async run(harness) {
      const { board, add } = harness;
      if (!board.getRelations) skip("the board has no getRelations");
      const [parent, blocker] = [await add(), await add()];
      await ensureRelations(harness, parent.id, { children: [], blockers: [] });
      if (!board.linkTask) return;

      // As a split does it: `parentId` may have made the link already.
      const child = await add({ parentId: parent.id });
      const held = { parent: false, blocker: false };
      for (const kind of ["parent", "blocker", "parent", "blocker"] as const) {
        const link = { kind, taskId: { parent, blocker }[kind].id };
        held[kind] = await ensureSuccess(
          `linkTask with a ${kind}`,
          board.linkTask(child.id, link),
          "Succeed when the link exists, and resolve with false when the tracker cannot hold such a link.",
        );
      }
      await board.closeTask?.(blocker.id);
      await ensureRelations(harness, child.id, {
        parent: held.parent ? parent.id : undefined,
        children: [],
        blockers: held.blocker ? [blocker.id] : [],
      });
      await ensureRelations(harness, parent.id, { children: held.parent ? [child.id] : [], blockers: [] });
      await ensureRelations(harness, blocker.id, { children: [], blockers: [] });
    },
  },
  {
    name: "search",
    async run(harness) {
      const { board, add } = harness;
      if (!board.searchTasks) skip("the board has no searchTasks");
      const word = uniqueWord();
      const open = await add({ title: `About ${word}` });
      const closed = await add({ description: `It mentions ${word} once` });
      await (board.closeTask ?? harness.options.closeTask)?.(closed.id);
      const search = async (words: string[], limit: number, onlyClosed?: boolean): Promise<Task[]> =>
        ((await board.searchTasks?.({ words, limit, onlyClosed })) ?? []).map((task) =>
          asTask("searchTasks", task),
        );

      const found = await eventually(
        harness,
        async () => (await search([word, uniqueWord()], 2)).map(({ id }) => id),
        ({ length }) => length >= 2,
      );
      ensure(
        show(found.toSorted()) === show([open.id, closed.id].sort()),
        `searchTasks gave ${show(found)} for a word that only ${open.id} and ${closed.id} hold, and one that none holds.`,
        "Match any of the words, in titles and descriptions, among open and closed tasks.",
      );
      const { length } = await search([word], 1);
      ensure(length === 1, `searchTasks gave ${length} tasks for a limit of 1.`, "Keep to `limit`.");
      if (!board.closeTask && !harness.options.closeTask) return;
      const onlyClosed = await eventually(
        harness,
        async () => show((await search([word], 2, true)).map(({ id }) => id)),
        (ids) => ids === show([closed.id]),
      );
      ensure(
        onlyClosed === show([closed.id]),
        `searchTasks gave ${onlyClosed} with onlyClosed, when ${open.id} is open and ${closed.id} is closed.`,
        "With `onlyClosed`, leave out open tasks before applying the limit.",
      );
    },
  },
  {
    name: "search in comments",
    async run(harness) {
      const { board, add, say } = harness;
      if (!board.searchTasks) skip("the board has no searchTasks");
      const word = uniqueWord();
      const { id } = await add();
      await say(id, `We decided on ${word} instead`);
      await (board.closeTask ?? harness.options.closeTask)?.(id);
      const found = await eventually(
        harness,
        async () => ((await board.searchTasks?.({ words: [word], limit: 5 })) ?? []).map((task) => task.id),
        ({ length }) => length > 0,
      );
      if (found.length === 0)
        skip("searchTasks does not look in comments, so the agents miss decisions made there");
      ensure(
        show(found) === show([id]),
        `searchTasks gave ${show(found)} for a word that is only in a comment of ${id}.`,
        "Return the task that the comment belongs to, once.",
      );
    },
  },
];
