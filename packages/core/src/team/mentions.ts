// Whom a comment notifies. Only code writes a mention, because `markdown/safe.ts` disarms any in a model's text.
import type { Connection } from "../board/connection.js";
import { unlessRefused } from "../errors.js";
import { Dependencies } from "../related/dependencies.js";
import type { TaskState } from "../workflow/state.js";
import { reviewersOf } from "./people.js";

/** Each can cost a request, and a longer list is a group in all but name. */
const MAX_MENTIONS = 10;

async function accountsFor(connection: Connection, state: TaskState, need: Need): Promise<string[]> {
  if (need === "review") return reviewersOf(state).map(({ id }) => id);
  const { reporter, reporterId } = await new Dependencies(connection, state).originOf(state.task);
  const approvers = need === "split" ? connection.workflow.approvers : [];
  return [reporter?.id ?? reporterId ?? "", ...approvers];
}

/** What the comment asks for. A proposed split asks the reporter a question, and the approvers for their approval. */
type Need = "answer" | "split" | "review";

/** The Markdown that notifies each person, once, even one who is listed by both id and address. */
export async function mentionsFor(connection: Connection, state: TaskState, need: Need): Promise<string[]> {
  const { board, access, workflow } = connection;
  if (!workflow.mentions || !board.mention) return [];
  const accounts = new Set((await accountsFor(connection, state, need)).filter(Boolean));
  const mentions = new Set<string>();
  for (const account of [...accounts].slice(0, MAX_MENTIONS)) {
    const mention = await unlessRefused(access.read(async (options) => board.mention?.(account, options)));
    if (mention) mentions.add(mention);
  }
  return [...mentions];
}
