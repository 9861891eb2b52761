// Writes are data. A dry run prints them, and `board/apply.ts` is the only code that makes them.
import type { BoardLimits, TaskLink } from "../contracts/board.js";
import type { Priority } from "../contracts/task.js";
import { shortenToFit } from "../markdown/fit.js";
import { markOf } from "../thread/basis.js";
import { digest, fingerprint } from "../thread/fingerprint.js";
import { type Footer, renderFooter } from "../thread/footer.js";
import type { Outcome } from "./outcome.js";
import type { TaskState } from "./state.js";

/** One write to a task. Columns and tags go by name. */
export type Write =
  | { type: "put-document"; name: string; content: string }
  | { type: "add-comment"; body: string; idempotencyKey: string }
  | { type: "set-description"; description: string }
  /** Ticks sub-tasks in the description as it reads when the write is made. `key` names the task in an error. */
  | { type: "tick"; key: string; subtasks: string[] }
  | { type: "move"; column: string }
  | { type: "remove-tag"; tag: string }
  | { type: "add-tag"; tag: string }
  /** Creates one task of a split, as a child of this task. */
  | {
      type: "create-task";
      title: string;
      description: string;
      column: string;
      tags: string[];
      priority: Priority;
      idempotencyKey: string;
    }
  /** Links one task of a split to its parent or to a blocker. */
  | { type: "link-task"; id: string; link: TaskLink };

/** What a step does to a task. If a crash interrupts these writes, the next step makes the remaining ones. */
export interface Change {
  outcome: Outcome;
  writes: Write[];
  /** Why the task is paused, or what was recommended, in Markdown. */
  reason?: string;
  /** What happened to the task, such as "got an answer", where the outcome's own line would mislead. */
  report?: string;
}

/** What a change must know of the board that it is made for. */
export interface BoardProfile {
  limits: BoardLimits;
  documents: "readable" | "write-only" | "none";
  hidesHtmlComments: boolean;
  canSearch: boolean;
  canLink: boolean;
  /** Whether Joan's approval tag exists here. */
  hasApprovalTag: boolean;
  /** The paragraphs that go below this change's questions or plan, if the comment has room for them. */
  postscript?: string[];
}

/** Enough for a footer without its lists, which grow with the plan and the thread. */
const FOOTER_ROOM = 300;

/** How long a comment may be before its footer. Trackers add escapes, so a little is left over. */
export function commentRoom({ limits }: Pick<BoardProfile, "limits">, footer: Partial<Footer> = {}): number {
  const lists = (footer.items?.length ?? 0) + (footer.skipped?.length ?? 0);
  return Math.floor(limits.commentLength * 0.97) - FOOTER_ROOM - lists;
}

export const postscriptLength = ({ postscript = [] }: BoardProfile): number =>
  ["", ...postscript].join("\n\n").length;

/** The id comes from the thread, so that two attempts at one step have the same id, and no two steps do. */
export function newFooter({ task, thread }: TaskState, fields: Omit<Footer, "id">): Footer {
  const { kind, text, doc, to, split, part } = fields;
  return {
    id: fingerprint(task.id, JSON.stringify([kind, text, doc, to, split, part]), ...thread.footerIds),
    ...fields,
  };
}

/** For the footer of a comment that answers all the comments so far. */
export function markOfLastComment({ comments }: TaskState): string | undefined {
  const last = comments.at(-1);
  return last && markOf(last);
}

const MAX_VISIBLE_FOOTER = 120;

/** A footer that people can see stays one short line, so it has the plan's `items` only if no attachment has them and they fit. */
function footerLine(footer: Footer, { hidesHtmlComments }: BoardProfile): string {
  const line = renderFooter(footer, hidesHtmlComments);
  const fits = footer.parts !== undefined && line.length <= MAX_VISIBLE_FOOTER;
  return !hidesHtmlComments && !fits ? renderFooter({ ...footer, items: undefined }, false) : line;
}

/** The write that posts a comment with its footer. */
export function post(
  state: TaskState,
  markdown: string,
  fields: Footer | Omit<Footer, "id">,
  profile: BoardProfile,
): Write {
  const footer = "id" in fields ? fields : newFooter(state, fields);
  const text = shortenToFit(
    markdown,
    commentRoom(profile, footer),
    "(Shortened to fit this board's limit on comments.)",
  );
  // The key includes the last comment, so that a comment whose footer a person has edited away can be posted again.
  const idempotencyKey = digest(footer.id, state.comments.at(-1)?.id);
  const hasRoom = text.length + postscriptLength(profile) <= commentRoom(profile, footer);
  const postscript = hasRoom && ["questions", "plan"].includes(footer.kind) ? (profile.postscript ?? []) : [];
  const line = footerLine({ ...footer, ps: postscript.length || undefined }, profile);
  return { type: "add-comment", body: [text, ...postscript, line].join("\n\n"), idempotencyKey };
}
