// A comment means what was on screen when it was begun. One that the agents would apply to something else is refused.
import type { Connection } from "../board/connection.js";
import { requireTask } from "../board/inspect.js";
import { ConflictError } from "../errors.js";
import { parseBlocks } from "../markdown/tree.js";
import { asksToExplain, REVISE, readCommand } from "../thread/commands.js";
import { addComment, editTask } from "./edits.js";
import type { CommentOptions, Seen, TaskState, TaskView } from "./types.js";
import { view } from "./views.js";

/** A paused or stranded task keeps an approval for when it goes on. */
const TAKES_APPROVAL: TaskState[] = ["needs-review", "to-finish", "paused", "stranded"];

/** Whether an approval given now would be for this revision, and could count. */
export function isUnderReview({ plan, state }: TaskView, revision: string | undefined): boolean {
  return TAKES_APPROVAL.includes(state) && plan !== undefined && plan.revision === revision && !plan.outdated;
}

/** Why this comment must not be posted by someone who saw only `seen`, if it must not. */
function conflictOf(text: string, seen: Seen, now: TaskView): string | undefined {
  const blocks = parseBlocks(text);
  const command = readCommand(blocks);
  if (command === "approve" && !isUnderReview(now, seen.plan))
    return "This comment approves, but it was not begun on the plan that is under review. Nothing was approved.";
  if ((command === "revise" || asksToExplain(blocks)) && now.plan?.revision !== seen.plan)
    return "The plan changed after you began this. Nothing was sent.";
  if (now.asked && now.asked.revision !== seen.asked)
    return "The agents asked something new after you began this, and would take it for the answer. Nothing was sent.";
  return undefined;
}

export async function comment(
  connection: Connection,
  id: string,
  text: string,
  options: CommentOptions = {},
): Promise<void> {
  const { seen } = options;
  const conflict = seen && conflictOf(text, seen, await view(connection, await requireTask(connection, id)));
  if (conflict) throw new ConflictError(conflict);
  await addComment(connection, id, text, options);
}

/** A list, a quote or a table is only one at the start of a line, so all but a line of prose go below the command. */
export function withCommand(command: string, text: string): string {
  const isProse = !text.trim().includes("\n") && parseBlocks(text)[0]?.type === "paragraph";
  return `${command}${isProse ? " " : "\n\n"}${text}`;
}

export async function requestPlan(
  connection: Connection,
  id: string,
  options?: CommentOptions,
): Promise<void> {
  const { columns, tags } = connection.workflow;
  const { task, state, comments } = await view(connection, await requireTask(connection, id));
  // The request comes first, or an approval that still stands would hand the old plan over again.
  if (comments.some(({ kind }) => kind === "plan")) {
    await comment(
      connection,
      task.id,
      `${REVISE} Plan this again, from the task and the code as they are now.`,
      options,
    );
    if (["needs-review", "handed-over", "to-plan", "to-finish"].includes(state)) return;
  }
  const removeTags = [tags.planned, tags.planPendingApproval, tags.invalid];
  await editTask(connection, task.id, { column: columns.analyse, removeTags, addTags: [tags.ready] });
}
