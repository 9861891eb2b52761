import type { BoardLimits } from "../contracts/board.js";
import { shortenToFit } from "../markdown/fit.js";
import { digest } from "../thread/fingerprint.js";
import { type Footer, withFooter } from "../thread/footer.js";
import { pauseComment } from "./comments.js";
import { type ColumnNames, sameName, type TagNames, type Workflow } from "./options.js";
import type { Outcome } from "./outcome.js";
import { PAUSE_REASONS } from "./reasons.js";
import type { Snapshot } from "./snapshot.js";
import type { Note } from "./step.js";

/** One write to a task. Columns and tags go by name. */
export type Write =
  | { type: "put-document"; name: string; content: string }
  | { type: "add-comment"; body: string; idempotencyKey: string }
  | { type: "set-description"; description: string }
  | { type: "move"; column: string }
  | { type: "remove-tag"; tag: string }
  | { type: "add-tag"; tag: string };

/** What a step does to a task. Whichever write is the last to land, the next step is the rest. */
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
  workflow: Workflow;
  limits: BoardLimits;
  documents: "readable" | "write-only" | "none";
  /** Whether Joan's approval tag exists here. */
  hasApprovalTag: boolean;
}

/** Without its `items`, which grow with the plan. */
const LONGEST_FOOTER = 300;

/** How long a comment may be before its footer. Trackers add escapes, so a little is left over. */
export function commentRoom(
  { limits }: Pick<BoardProfile, "limits">,
  footer?: Pick<Footer, "items">,
): number {
  return Math.floor(limits.commentLength * 0.97) - LONGEST_FOOTER - (footer?.items?.length ?? 0);
}

/** Derived from the thread, so that two attempts at one step bear the same id, and no two steps do. */
export function newFooter({ task, thread }: Snapshot, footer: Omit<Footer, "id">): Footer {
  const earlier = thread.flatMap((entry) => (entry.footer && entry.kind !== "part" ? entry.footer.id : []));
  return { ...footer, id: digest(task.id, footer.kind, footer.input, footer.doc, earlier.join()) };
}

export function comment(
  { comments }: Snapshot,
  markdown: string,
  footer: Footer,
  profile: BoardProfile,
): Write {
  const text = shortenToFit(
    markdown,
    commentRoom(profile, footer),
    "(Shortened to fit this board's limit on comments.)",
  );
  // Not the id alone: a comment whose footer a person has edited away must be able to come again.
  const idempotencyKey = digest(footer.id, comments.at(-1)?.id);
  return { type: "add-comment", body: withFooter(text, footer), idempotencyKey };
}

export function move({ column }: Snapshot, to: keyof ColumnNames, { workflow }: BoardProfile): Write[] {
  return column === to ? [] : [{ type: "move", column: workflow.columns[to] }];
}

/** By the names that the task bears, since a board can have both `Ready` and `ready`. */
export function tagsOff({ task }: Snapshot, tags: (keyof TagNames)[], { workflow }: BoardProfile): Write[] {
  const names = tags.flatMap((tag) => task.tags.filter((name) => sameName(name, workflow.tags[tag])));
  return [...new Set(names)].map((tag) => ({ type: "remove-tag", tag }));
}

export function tagOn({ has }: Snapshot, tag: keyof TagNames, { workflow }: BoardProfile): Write[] {
  return has(tag) ? [] : [{ type: "add-tag", tag: workflow.tags[tag] }];
}

export function noteChange(snapshot: Snapshot, { text, key, doc }: Note, profile: BoardProfile): Change {
  const footer = newFooter(snapshot, { kind: "reply", input: key, doc });
  return { outcome: "replied", report: "got a reply", writes: [comment(snapshot, text, footer, profile)] };
}

/** The tag goes on first: a stop in between loses the explanation, but never runs up a bill. */
export function pauseChange(snapshot: Snapshot, reason: string, profile: BoardProfile): Change {
  // Not the usual fingerprint, which an oversized task does not have.
  const footer = newFooter(snapshot, { kind: "pause", input: digest(snapshot.comments.at(-1)?.id) });
  const notice = pauseComment(reason, profile.workflow, commentRoom(profile));
  const writes = [...tagOn(snapshot, "paused", profile), comment(snapshot, notice, footer, profile)];
  return { outcome: "paused", writes, reason };
}

/** The pause after a write that the board keeps refusing. A hand-over that could not move the task is taken back. */
export function refusedChange(snapshot: Snapshot, message: string, profile: BoardProfile): Change {
  const pause = pauseChange(snapshot, PAUSE_REASONS.writeRefused(message), profile);
  if (snapshot.column !== "analyse" || !snapshot.has("planned")) return pause;
  const undo = [
    ...tagOn(snapshot, "planPendingApproval", profile),
    ...tagsOff(snapshot, ["planned"], profile),
  ];
  // After the tag that pauses, which must land even if these are refused too.
  return { ...pause, writes: pause.writes.toSpliced(-1, 0, ...undo) };
}
