import { randomUUID } from "node:crypto";
import type { Board } from "../../contracts/board.js";
import { BoardError, type FailureKind } from "../../errors.js";
import { ensure, failureOf, show, skip } from "../check.js";
import type { Check, Harness } from "../harness.js";

type Calls = Record<string, () => Promise<unknown>>;

/** The calls about one task that must fail when the task or the tracker is not there. */
function callsOn(board: Board, id: string, { columns, tags }: Harness): Calls {
  return {
    listComments: () => board.listComments(id),
    addComment: () => board.addComment(id, { body: "Hello", idempotencyKey: randomUUID() }),
    editTask: () => board.editTask(id, { description: "Changed" }),
    moveTask: () => board.moveTask(id, columns.analyse),
    addTag: () => board.addTag(id, tags[0]),
  };
}

async function ensureKind(calls: Calls, kind: FailureKind, when: string, remedy: string): Promise<void> {
  for (const [method, call] of Object.entries(calls)) {
    const failure = await failureOf(call);
    const got = failure instanceof BoardError ? `a BoardError of kind "${failure.kind}"` : show(failure);
    ensure(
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
  async run(harness) {
    const id = harness.options.missingId ?? unusedLike((await harness.add()).id);
    const found = await harness.board.getTask(id).catch((error: unknown) => error);
    ensure(
      found === undefined,
      `For ${show(id)}, which no task has, getTask ${found instanceof Error ? "threw" : "returned"} ${show(found)}.`,
      "Return undefined for a task that is gone. If that id is malformed for this tracker, pass the missingId option.",
    );
    await ensureKind(
      callsOn(harness.board, id, harness),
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
    async run(harness) {
      const open = harness.options.failures?.[kind];
      if (!open) skip(`the failures option has no "${kind}" board`);
      taskId ??= (await harness.add({ tags: [harness.tags[1]] })).id;
      const id = taskId;
      const board = await open();
      const { documents } = board;
      const calls: Calls = {
        listTasks: () => board.listTasks({})[Symbol.asyncIterator]().next(),
        getTask: () => board.getTask(id),
        ...callsOn(board, id, harness),
        removeTag: () => board.removeTag(id, harness.tags[1]),
        ...(documents && { "documents.put": () => documents.put(id, { name: "plan.md", content: "Plan" }) }),
        ...(documents?.get && { "documents.get": async () => documents.get?.(id, "plan.md") }),
      };
      await ensureKind(
        calls,
        kind,
        `On the "${kind}" board`,
        "A failure must never read as an empty board, a missing task or a write that was made.",
      );
    },
  }));
}
