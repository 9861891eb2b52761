import { randomUUID } from "node:crypto";
import type { Board } from "../../contracts/board.js";
import { BoardError, type FailureKind } from "../../errors.js";
import type { Bench, Check } from "../bench.js";
import { demand, failureOf, show, skip } from "../check.js";

type Calls = Record<string, () => Promise<unknown>>;

/** The calls about one task that must fail when the task or the tracker is not there. */
function callsOn(board: Board, id: string, { columns, tags }: Bench): Calls {
  return {
    listComments: () => board.listComments(id),
    addComment: () => board.addComment(id, { body: "Hello", idempotencyKey: randomUUID() }),
    editTask: () => board.editTask(id, { description: "Changed" }),
    moveTask: () => board.moveTask(id, columns.analyse),
    addTag: () => board.addTag(id, tags[0]),
  };
}

async function demandKind(calls: Calls, kind: FailureKind, when: string, remedy: string): Promise<void> {
  for (const [method, call] of Object.entries(calls)) {
    const failure = await failureOf(call);
    const got = failure instanceof BoardError ? `a BoardError of kind "${failure.kind}"` : show(failure);
    demand(
      failure instanceof BoardError && failure.kind === kind,
      `${when}, ${method} ${failure ? `threw ${got}` : "succeeded"}.`,
      `Throw new BoardError("${kind}", message). ${remedy}`,
    );
  }
}

/** An id of the same form, since a tracker may refuse a malformed one in another way. */
function unusedLike(id: string): string {
  if (/^[\da-f-]{24,}$/i.test(id)) return `${id.slice(0, -8)}${randomUUID().slice(0, 8)}`;
  return /\d$/.test(id) ? `${id}99999` : `${id.slice(0, -4)}zzzz`;
}

export const missingTasks: Check = {
  name: "missing tasks",
  async run(bench) {
    const id = bench.options.missingId ?? unusedLike((await bench.add()).id);
    const found = await bench.board.getTask(id).catch((error: unknown) => error);
    demand(
      found === undefined,
      `For ${show(id)}, which no task has, getTask ${found instanceof Error ? "threw" : "returned"} ${show(found)}.`,
      "Return undefined for a task that is gone. If that id is malformed for this tracker, pass the missingId option.",
    );
    await demandKind(
      callsOn(bench.board, id, bench),
      "not-found",
      "For a task that does not exist",
      "The runner then skips the task, and does not wait for the tracker to recover.",
    );
  },
};

const KINDS = ["auth", "forbidden", "rate-limited", "unavailable"] as const;

/** These may break the tracker for good, so they come last and share one task that is made first. */
export function failureChecks(): Check[] {
  let taskId: string | undefined;
  return KINDS.map((kind) => ({
    name: `${kind} errors`,
    async run(bench) {
      const open = bench.options.failures?.[kind];
      if (!open) skip(`the failures option has no "${kind}" board`);
      taskId ??= (await bench.add({ tags: [bench.tags[1]] })).id;
      const id = taskId;
      const board = await open();
      const { documents } = board;
      const calls: Calls = {
        listTasks: () => board.listTasks({})[Symbol.asyncIterator]().next(),
        getTask: () => board.getTask(id),
        ...callsOn(board, id, bench),
        removeTag: () => board.removeTag(id, bench.tags[1]),
        ...(documents && { "documents.put": () => documents.put(id, { name: "plan.md", content: "Plan" }) }),
        ...(documents?.get && { "documents.get": async () => documents.get?.(id, "plan.md") }),
      };
      await demandKind(
        calls,
        kind,
        `On the "${kind}" board`,
        "A failure must never read as an empty board, a missing task or a write that was made.",
      );
    },
  }));
}
