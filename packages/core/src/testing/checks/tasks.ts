import type { Task } from "../../contracts/task.js";
import { ensure, ensureSuccess, show, skip, wording } from "../check.js";
import type { Check } from "../harness.js";

const sameSet = (a: string[], b: string[]): boolean => show(a.toSorted()) === show(b.toSorted());

export const taskChecks: Check[] = [
  {
    name: "new tasks",
    async run({ add, read, columns, tags }) {
      const created = await add({ title: "First", description: "", column: columns.analyse, tags });
      const names = tags.map(({ name }) => name);
      for (const [method, task] of [
        ["createTask", created],
        ["getTask", await read(created.id)],
      ] as const) {
        ensure(
          task.id === created.id && task.title === "First" && task.description === "" && !task.closed,
          `For a new task titled "First" with no description, ${method} returned ${show(task)}.`,
          'Return the task as the tracker holds it: open, under one id, and with "" for no description.',
        );
        ensure(
          task.column === columns.analyse.name,
          `For a task created in '${columns.analyse.name}', ${method} gave the column ${show(task.column)}.`,
          "Create the task in the draft's column. Task.column is the name that describe gives, not an id.",
        );
        ensure(
          sameSet(task.tags, names),
          `For a task created with the tags ${show(names)}, ${method} gave ${show(task.tags)}.`,
          "Apply the draft's tags. Task.tags holds the names that describe gives, and no ids or column labels.",
        );
      }
    },
  },
  {
    name: "edits",
    async run({ board, add, read, tags }) {
      const before = await add({ title: "Old title", description: "Old text", tags });
      async function edit(text: Partial<Task>, title: string, description: string): Promise<void> {
        await board.editTask(before.id, text);
        const after = await read(before.id);
        ensure(
          after.title === title && wording(after.description) === wording(description),
          `After editTask(${show(text)}), the title is ${show(after.title)} and the description ${show(after.description)}.`,
          "Send only the fields that are given, and do not serve reads from a cache.",
        );
        ensure(
          after.column === before.column && sameSet(after.tags, before.tags),
          `editTask changed the column or the tags: now ${show(after.column)} and ${show(after.tags)}.`,
          "Send only the fields that are given.",
        );
      }
      await edit({ title: "New title" }, "New title", "Old text");
      await edit({ description: "New text" }, "New title", "New text");
    },
  },
  {
    name: "moves",
    async run({ board, add, read, columns, tags }) {
      const before = await add({ tags });
      for (const column of [columns.analyse, columns.development, columns.development, columns.todo]) {
        await board.moveTask(before.id, column);
        const after = await read(before.id);
        ensure(
          after.column === column.name && !after.otherColumns?.length,
          `After a move to '${column.name}', the task is in ${show([after.column, ...(after.otherColumns ?? [])])}.`,
          "Take the task out of its old column, and do not serve reads from a cache.",
        );
        ensure(
          sameSet(after.tags, before.tags),
          `A move changed the tags from ${show(before.tags)} to ${show(after.tags)}.`,
          "Change only the column. If columns are labels, leave them out of Task.tags.",
        );
      }
    },
  },
  {
    name: "tags",
    async run({ board, add, read, tags: [one, two] }) {
      const { id, column } = await add();
      const steps = [
        ["addTag", one, [one], "a new tag"],
        ["addTag", two, [one, two], "a second tag"],
        ["addTag", one, [one, two], "a tag that the task already has"],
        ["removeTag", one, [two], "one of two tags"],
        ["removeTag", one, [two], "a tag that the task does not have"],
      ] as const;
      for (const [method, tag, expected, what] of steps) {
        await ensureSuccess(
          `${method} of ${what}`,
          board[method](id, tag),
          "Treat a tag that is already as asked as success: a write is repeated after an interruption.",
        );
        const after = await read(id);
        const names = expected.map(({ name }) => name);
        ensure(
          sameSet(after.tags, names) && after.column === column,
          `After ${method} of ${what}, the task is in '${after.column}' with ${show(after.tags)}, not in '${column}' with ${show(names)}.`,
          "Add or remove that one tag, once. Never replace the whole set.",
        );
      }
    },
  },
  {
    name: "filters",
    async run({ add, list, columns: { todo, analyse, development }, tags: [one, two] }) {
      const made = [
        await add({ column: todo, tags: [one] }),
        await add({ column: analyse, tags: [one, two] }),
        await add({ column: analyse }),
        await add({ column: development, tags: [two] }),
      ];
      const queries = [
        [{}, [0, 1, 2, 3]],
        [{ columns: [analyse] }, [1, 2]],
        [{ columns: [todo, development] }, [0, 3]],
        [{ tag: two }, [1, 3]],
        [{ columns: [analyse, development], tag: one }, [1]],
      ] as const;
      for (const [query, expected] of queries) {
        const found = await list({ ...query, columns: "columns" in query ? [...query.columns] : undefined });
        made.forEach((task, index) => {
          const listed = found.find(({ id }) => id === task.id);
          ensure(
            Boolean(listed) === expected.some((wanted) => wanted === index),
            `listTasks(${show(query)}) ${listed ? "gave" : "left out"} a task in '${task.column}' with ${show(task.tags)}.`,
            "Yield the tasks that are in any of the columns and have the tag. Filter in the adapter if the tracker cannot.",
          );
          ensure(
            !listed ||
              (listed.column === task.column &&
                listed.description === task.description &&
                sameSet(listed.tags, task.tags)),
            `listTasks gave ${show(listed)} for the task ${show(task)}.`,
            "Yield whole tasks, as getTask does: queues are built from the list alone.",
          );
        });
      }
    },
  },
  {
    name: "closed tasks",
    async run({ board, options, add, list, columns }) {
      if (!options.closeTask) skip("the closeTask option was not given");
      const { id } = await add();
      await options.closeTask(id);
      const task = await board.getTask(id);
      ensure(
        !task || task.closed,
        "getTask shows a closed task as open.",
        "Set Task.closed for a task that is done, cancelled, archived or in the trash.",
      );
      ensure(
        !(await list({ columns: [columns.todo] })).some((listed) => listed.id === id),
        "listTasks gave a closed task.",
        "List open tasks only.",
      );
    },
  },
];

export const taskPaging: Check = {
  name: "paging of tasks",
  async run({ options, add, list, columns }) {
    const ids: string[] = [];
    while (ids.length < (options.pageSize ?? 100) + 5)
      ids.push((await add({ title: `Task ${ids.length + 1}` })).id);
    const listed = new Set((await list({ columns: [columns.todo] })).map(({ id }) => id));
    const found = ids.filter((id) => listed.has(id)).length;
    ensure(
      found === ids.length,
      `listTasks gave ${found} of ${ids.length} new tasks.`,
      "Follow every page, even after one whose tasks were all filtered out.",
    );
  },
};
