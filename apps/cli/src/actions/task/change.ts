import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { type Author, type Board, InputError, type Priority, type WorkflowClient } from "@joan-agents/core";
import { decodeText } from "@joan-agents/core/config";
import { messageOf } from "@joan-agents/core/internal";
import type { Context } from "../../context.js";
import { STATE_NAMES } from "../../output/names.js";
import { withClient } from "../../wiring/client.js";
import type { Project } from "../../wiring/project.js";
import { type AttachFlags, attachedNote, readAttachments } from "./attach.js";
import { requireTask } from "./show.js";

interface DescriptionFlags {
  description?: string;
  descriptionFile?: string;
}

export interface AddFlags extends DescriptionFlags, AttachFlags {
  title: string;
  priority?: Priority;
}

export interface EditFlags extends DescriptionFlags {
  title?: string;
  column?: string;
  addTag?: string[];
  removeTag?: string[];
}

export interface AuthorFlags {
  as?: string;
}

export type CommentFlags = AuthorFlags & AttachFlags;

async function readDescription({ cwd }: Context, flags: DescriptionFlags): Promise<string | undefined> {
  if (flags.descriptionFile === undefined) return flags.description;
  try {
    return decodeText(await readFile(resolve(cwd, flags.descriptionFile)));
  } catch (cause) {
    throw new InputError(`Cannot read --description-file: ${messageOf(cause)}`, { cause });
  }
}

function authorOption({ config }: Project, board: Board, flags: AuthorFlags): { author?: Author } {
  const name = flags.as?.trim();
  if (name === undefined) return {};
  if (name === "") throw new InputError("--as needs a name or an e-mail address.");
  const { type } = config.board;
  if (type && !board.local) {
    throw new InputError(
      `--as works only on the local board. On ${type}, comments are posted as the owner of the token.`,
    );
  }
  return {
    author: { id: name, name, email: name.includes("@") ? name : undefined, bot: false, trusted: true },
  };
}

export async function add(context: Context, flags: AddFlags): Promise<void> {
  const description = await readDescription(context, flags);
  const files = await readAttachments(context.cwd, flags);
  const { title, priority } = flags;
  const { id, key, url, column } = await withClient(context, (client) =>
    client.add({ title, description, priority, files }),
  );
  context.out.result(
    { id, key, url },
    () => `Added ${key} to ${column}.${attachedNote(files)}${url ? ` ${url}` : ""}`,
  );
}

export async function edit(context: Context, id: string, flags: EditFlags): Promise<void> {
  if (Object.keys(flags).length === 0) {
    throw new InputError("Say what to change: --title, --description, --column, --add-tag or --remove-tag.");
  }
  const { title, column, addTag: addTags, removeTag: removeTags } = flags;
  const description = await readDescription(context, flags);
  await withClient(context, (client) => client.edit(id, { title, description, column, addTags, removeTags }));
  context.out.result({ id }, () => `Updated ${id}.`);
}

export async function comment(
  context: Context,
  id: string,
  text: string,
  flags: CommentFlags,
): Promise<void> {
  const files = await readAttachments(context.cwd, flags);
  await withClient(context, (client, project, board) =>
    client.comment(id, text, { ...authorOption(project, board, flags), files }),
  );
  context.out.result({ id }, () => `Commented on ${id}.${attachedNote(files)}`);
}

/** Posts a reviewer's command whatever the task's state, and says so when the Architect will not act on it. */
async function review(
  context: Context,
  id: string,
  done: string,
  post: (client: WorkflowClient, project: Project, board: Board) => Promise<unknown>,
): Promise<void> {
  const { out } = context;
  const { task, plan, state } = await withClient(context, async (client, project, board) => {
    await post(client, project, board);
    return requireTask(client, id);
  });
  const isQueued = state === "to-finish" || state === "to-plan";
  const planPending = plan !== undefined && (isQueued || state === "needs-review");
  if (!planPending)
    out.notice(`No plan is pending on ${task.key}, so this has no effect now. ${STATE_NAMES[state]}.`);
  const next = planPending && isQueued ? " The Architect acts on it in its next pass." : "";
  out.result({ id: task.id, planPending }, () => `${done} ${task.key}.${next}`);
}

export function approve(context: Context, id: string, flags: AuthorFlags): Promise<void> {
  return review(context, id, "Posted the approval on", (client, project, board) =>
    client.approve(id, authorOption(project, board, flags)),
  );
}

export async function approveSplit(context: Context, id: string, flags: AuthorFlags): Promise<void> {
  const { out } = context;
  const { task, state } = await withClient(context, async (client, project, board) => {
    const { revision } = (await requireTask(client, id)).recommendation ?? {};
    if (revision && (await client.approveSplit(id, { ...authorOption(project, board, flags), revision })))
      return requireTask(client, id);
    throw new InputError(
      `No split of ${id} waits for approval. \`joan-agents task show ${id}\` tells where it stands.`,
    );
  });
  const next = state === "to-finish" ? " The Business Analyst acts on it in its next pass." : "";
  out.result({ id: task.id }, () => `Posted the approval of the split on ${task.key}.${next}`);
}

export function revise(context: Context, id: string, text: string, flags: AuthorFlags): Promise<void> {
  return review(context, id, "Asked for changes on", (client, project, board) =>
    client.revise(id, text, authorOption(project, board, flags)),
  );
}
