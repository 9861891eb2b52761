import type { CommentKind } from "../contracts/agent.js";
import type { Comment } from "../contracts/task.js";
import { type Node, parseBlocks } from "../markdown/tree.js";
import { digest, isNoise } from "./fingerprint.js";
import { type Footer, splitFooter } from "./footer.js";
import { kindByOpening } from "./openings.js";

/** A comment, with who or what it is from. */
export interface Entry {
  /** Its position in the thread. */
  index: number;
  comment: Comment;
  /** `part` is a numbered piece of a long plan. `noise` is a person's bare `+1`. */
  kind: CommentKind | "part" | "person" | "noise" | "bot" | "newer";
  /** Absent on all but our own comments. */
  footer?: Footer;
  /** Without the footer. */
  text: string;
  blocks: Node[];
}

/** A task's comments, oldest first. */
export type Thread = readonly Entry[];

export function readThread(comments: readonly Comment[]): Thread {
  const footerIds = new Set<string>();
  return comments.map((comment, index): Entry => {
    const { footer, text, blocks } = splitFooter(comment.body);
    const { trusted, bot } = comment.author;
    if (trusted && footer === "newer") return { index, comment, kind: "newer", text, blocks };
    if (trusted && typeof footer === "object" && !footerIds.has(footer.id)) {
      footerIds.add(footer.id);
      return { index, comment, kind: footer.kind, footer, text, blocks };
    }
    const whole = footer ? parseBlocks(comment.body) : blocks;
    const footerless = trusted && footerIds.size === 0 ? kindByOpening(whole) : undefined;
    const kind = footerless ?? (bot ? "bot" : isNoise(whole) ? "noise" : "person");
    return { index, comment, kind, text: comment.body, blocks: whole };
  });
}

const RECORD_KINDS: readonly Entry["kind"][] = ["ready", "questions", "invalid", "plan", "closing"];

/** The newest verdict, plan or closing comment. */
export function recordOf(thread: Thread): Entry | undefined {
  return thread.findLast(({ kind }) => RECORD_KINDS.includes(kind));
}

export function newest(thread: Thread, kind: Entry["kind"]): Entry | undefined {
  return thread.findLast((entry) => entry.kind === kind);
}

/** What follows `entry`, or the whole thread when there is none. */
export function after(thread: Thread, entry: Entry | undefined): Thread {
  return entry ? thread.filter(({ index }) => index > entry.index) : thread;
}

export function byPeople(thread: Thread): Thread {
  return thread.filter(({ kind }) => kind === "person");
}

const mark = ({ comment }: Entry): string => digest(comment.id).slice(0, 6);

/** The `saw` field of a plan that has read all of this thread. */
export function lastSeen(thread: Thread): string {
  const last = thread.findLast(({ kind }) => kind !== "part");
  return last ? `${last.index + 1}/${mark(last)}` : "0/000000";
}

/** The comments that a plan has not seen, those posted while it was being written among them. */
export function unseenBy(thread: Thread, plan: Entry): Thread {
  const [count, seenMark] = plan.footer?.saw?.split("/") ?? [];
  if (count === undefined) return after(thread, plan);
  const seen = thread.findLast((entry) => entry.index < plan.index && mark(entry) === seenMark);
  // If that comment was deleted, what followed it has moved up to its place.
  return seen ? after(thread, seen) : thread.slice(Math.max(0, Math.min(Number(count) - 1, plan.index)));
}
