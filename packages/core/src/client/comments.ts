// A comment means what was on screen when it was begun. One that the agents would apply to something else is refused.
import type { Connection } from "../board/connection.js";
import { requireTask } from "../board/inspect.js";
import type { Author } from "../contracts/task.js";
import { ConflictError, InputError } from "../errors.js";
import { normalisedText } from "../markdown/normalised.js";
import { parseBlocks } from "../markdown/tree.js";
import { EXPLAIN, type Intent, REVISE, readIntent } from "../thread/commands.js";
import { withMailQuoted } from "../thread/mail-quote.js";
import { mayApprove } from "../thread/people.js";
import { whoMayApprove } from "../workflow/notices.js";
import type { TaskPhase } from "../workflow/step.js";
import { addComment, editTask } from "./edits.js";
import type { CommentOptions, Seen, TaskView } from "./types.js";
import { view } from "./views.js";

/** A paused or stranded task keeps an approval for when it goes on. */
const TAKES_APPROVAL: TaskPhase[] = ["needs-review", "to-finish", "paused", "stranded"];

/** Whether an approval given now would be for this revision, and could count. */
export function isUnderReview({ plan, state }: TaskView, revision: string | undefined): boolean {
  return TAKES_APPROVAL.includes(state) && plan !== undefined && plan.revision === revision && !plan.outdated;
}

/** Throws unless whoever is about to approve may do so. `speaker` counts only on a board where people name themselves. */
export async function requireApprover(
  { board, access, workflow }: Connection,
  speaker: Author | undefined,
): Promise<void> {
  const named = board.local || !board.account ? speaker : undefined;
  const author = named ?? (await access.read(async (options) => board.account?.(options)));
  if (!author || mayApprove(author, workflow)) return;
  const who = whoMayApprove(workflow).replaceAll("`", "");
  throw new InputError(
    `${author.name} may not approve, so nothing was posted. Only ${who} can. Ask one of them, or add "${author.id}" to \`workflow.approvers\`.`,
  );
}

const intentOf = (text: string): Intent => readIntent(withMailQuoted(text));

/** Why this comment would not do what its author, who saw only `seen`, expects of it. */
function conflictOf(
  { command, asksToExplain }: Intent,
  seen: Seen | undefined,
  now: TaskView,
): string | undefined {
  if (asksToExplain && now.plan?.questionsLeft === 0)
    return "The Architect answers no more questions about this revision, so nothing was sent. It will again once the plan is revised.";
  if (!seen) return undefined;
  if (command === "approve-plan" && !isUnderReview(now, seen.plan))
    return "This comment approves, but it was not begun on the plan that is under review. Nothing was approved.";
  if ((command === "revise" || asksToExplain) && now.plan?.revision !== seen.plan)
    return "The plan changed after you began this. Nothing was sent.";
  if (now.asked && now.asked.revision !== seen.asked)
    return "The agents asked something new after you began this, and would take it for the answer. Nothing was sent.";
  return undefined;
}

/** Whether an earlier attempt posted this comment. A local board tells that exactly, by the idempotency key. */
async function wasPosted(connection: Connection, id: string, text: string, since: string): Promise<boolean> {
  const { board, access } = connection;
  if (board.local) return false;
  const account = await access.read(async (options) => board.account?.(options));
  const { comments } = await view(connection, await requireTask(connection, id));
  const wordsOf = (markdown: string): string => normalisedText(parseBlocks(markdown));
  return comments.some(
    ({ author, createdAt, body }) =>
      (author.self ?? (!account || author.id === account.id)) &&
      Date.parse(createdAt) > Date.parse(since) &&
      wordsOf(body) === wordsOf(text),
  );
}

export async function comment(
  connection: Connection,
  id: string,
  text: string,
  options: CommentOptions = {},
): Promise<void> {
  const { seen, unlessPostedSince } = options;
  if (unlessPostedSince && (await wasPosted(connection, id, text, unlessPostedSince))) return;
  const intent = intentOf(text);
  if (seen || intent.asksToExplain) {
    const conflict = conflictOf(intent, seen, await view(connection, await requireTask(connection, id)));
    if (conflict) throw new ConflictError(conflict);
  }
  await addComment(connection, id, text, options);
}

/** A list, a quote or a table is only one at the start of a line, so all but a line of prose go below the command. */
export function withCommand(command: string, text: string): string {
  const isProse = !text.trim().includes("\n") && parseBlocks(text)[0]?.type === "paragraph";
  return `${command}${isProse ? " " : "\n\n"}${text}`;
}

/** A question that holds another command is quoted, so that it only asks. */
export function asQuestion(text: string): string {
  const body = withCommand(EXPLAIN, text);
  return intentOf(body).command ? withCommand(EXPLAIN, text.trim().replace(/^/gm, "> ")) : body;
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
