import { randomUUID } from "node:crypto";
import type { Board, TaskQuery } from "../contracts/board.js";
import type { Column, Comment, Tag, Task, TaskDraft } from "../contracts/task.js";
import { type ColumnNames, resolveWorkflow, sameName, type Workflow } from "../workflow/options.js";
import { ensure, show } from "./check.js";
import type { CheckBoardOptions } from "./options.js";
import { asComment, asLayout, asTask, asThread } from "./shapes.js";

/** A board that is set up for the checks, with calls that validate what the adapter returns. */
export interface Harness {
  board: Board;
  options: CheckBoardOptions;
  workflow: Workflow;
  columns: Record<keyof ColumnNames, Column>;
  /** Two tags that mean nothing to the workflow or the tracker. */
  tags: [Tag, Tag];
  /** Creates a tag that no task has yet. */
  newTag(): Promise<Tag>;
  add(draft?: Partial<TaskDraft>): Promise<Task>;
  read(id: string): Promise<Task>;
  list(query: TaskQuery): Promise<Task[]>;
  say(id: string, body: string): Promise<Comment>;
  thread(id: string): Promise<Comment[]>;
}

/** One behaviour that the workflow relies on. */
export interface Check {
  name: string;
  /** Left out once another check has failed, since it would only repeat that failure less clearly. */
  needsWorkingBoard?: boolean;
  run(harness: Harness): Promise<void>;
}

/** A word that no earlier run on the same board has used. */
export const uniqueWord = (): string => `k${randomUUID().slice(0, 8)}`;

/** Creates the names that the board lacks, and returns a way to look each one up. */
async function provide(
  board: Board,
  kind: "columns" | "tags",
  names: string[],
): Promise<(name: string) => Column | Tag> {
  const look = async (): Promise<(Column | Tag)[]> => asLayout("describe", await board.describe())[kind];
  let known = await look();
  const find = (name: string): Column | Tag | undefined => known.find((item) => sameName(item.name, name));
  const missing = names.filter((name) => !find(name));
  if (missing.length > 0) {
    await board.create({ columns: [], tags: [], [kind]: missing });
    known = await look();
  }
  const lookUp = (name: string): Column | Tag => {
    const found = find(name);
    ensure(
      found,
      `After create, the ${kind} in describe still lack '${name}'.`,
      `Create every name that is asked for, and have describe read all pages of ${kind} afresh.`,
    );
    return found;
  };
  for (const name of names) lookUp(name);
  return lookUp;
}

export async function setUpHarness(board: Board, options: CheckBoardOptions): Promise<Harness> {
  const workflow = resolveWorkflow({ columns: options.columns });
  const column = await provide(board, "columns", Object.values(workflow.columns));
  const tag = await provide(board, "tags", [...Object.values(workflow.tags), "Kit-One", "Kit Two"]);
  const todo = column(workflow.columns.todo);

  return {
    board,
    options,
    workflow,
    columns: {
      todo,
      analyse: column(workflow.columns.analyse),
      development: column(workflow.columns.development),
    },
    tags: [tag("Kit-One"), tag("Kit Two")],

    async newTag() {
      const name = `Kit-${uniqueWord()}`;
      return (await provide(board, "tags", [name]))(name);
    },
    async add(draft) {
      const defaults = { title: "Conformance check", description: "Safe to delete", column: todo };
      return asTask("createTask", await board.createTask({ ...defaults, ...draft }));
    },
    async read(id) {
      const task = await board.getTask(id);
      ensure(
        task !== undefined,
        `getTask found nothing for ${show(id)}, an id that the adapter gave out.`,
        "Accept the ids that createTask and listTasks return, and return undefined only for a task that is gone.",
      );
      return asTask("getTask", task);
    },
    async list(query) {
      const tasks = new Map<string, Task>();
      for await (const item of board.listTasks(query)) {
        const task = asTask("listTasks", item);
        ensure(
          !tasks.has(task.id),
          `listTasks yielded task ${task.id} twice.`,
          "Move on to the next page each time, and do not let pages or columns overlap.",
        );
        tasks.set(task.id, task);
      }
      return [...tasks.values()];
    },
    async say(id, body) {
      return asComment("addComment", await board.addComment(id, { body, idempotencyKey: randomUUID() }));
    },
    thread: async (id) => asThread("listComments", await board.listComments(id)),
  };
}
