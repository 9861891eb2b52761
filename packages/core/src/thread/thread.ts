import type { CommentKind } from "../contracts/agent.js";
import type { Author, Comment, Task } from "../contracts/task.js";
import { type Node, parseBlocks } from "../markdown/tree.js";
import { digest, essence, isNoise } from "./fingerprint.js";
import { type Footer, splitFooter } from "./footer.js";
import { kindByOpening } from "./openings.js";
import { ownComment } from "./own-text.js";

/** A comment, with who or what it is from. */
export interface Entry {
  /** Its position in the thread. */
  index: number;
  comment: Comment;
  /** `part` is a numbered piece of a long plan. `noise` is a bare `+1`, an automatic reply or a passer-by's comment. */
  kind: CommentKind | "part" | "person" | "noise" | "bot" | "newer";
  /** Absent on all but our own comments. */
  footer?: Footer;
  /** Without the footer. */
  text: string;
  blocks: Node[];
  /** On a person's comment: what they wrote now, without quoted mail, a signature or what they took back. */
  own?: { text: string; blocks: Node[] };
}

/** A task's comments, oldest first. */
export type Thread = readonly Entry[];

const NUDGE =
  /^(?:(?:hi|hello|hey)\W+)?(?:(?:is there |are there )?any (?:news|updates?|progress|eta)(?: on th(?:is|at)(?: one| issue)?| here| yet)?|same here|me too|ping)(?:\W+(?:please|thanks))?\W*$/i;

/** The team and the reporter answer. On a board that does not name the reporter, anyone may be them. */
function mayAnswer({ id, trusted }: Author, { reporterId }: Task): boolean {
  return trusted || !reporterId || id === reporterId;
}

/** The part of a person's comment that counts, if any does. */
function ownPart({ author, body }: Comment, whole: Node[], task: Task): Entry["own"] {
  if (!mayAnswer(author, task)) return undefined;
  const text = ownComment(body);
  const blocks = text === body ? whole : parseBlocks(text);
  return isNoise(blocks) || (!author.trusted && NUDGE.test(text.trim())) ? undefined : { text, blocks };
}

export function readThread(task: Task, comments: readonly Comment[]): Thread {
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
    const own = footerless || bot ? undefined : ownPart(comment, whole, task);
    const kind = footerless ?? (bot ? "bot" : own ? "person" : "noise");
    return { index, comment, kind, text: comment.body, blocks: whole, own };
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

const readMark = (people: Thread): string =>
  `${people.length}/${digest(...people.map(({ blocks }) => essence(blocks))).slice(0, 8)}`;

/** The `read` field of a verdict or plan that has read all of this thread. */
export function lastRead(thread: Thread): string {
  return readMark(byPeople(thread));
}

/** The comments from before `entry` whose last edit came after it, by the board's clock. */
export function editedSince(thread: Thread, entry: Entry): Thread {
  const postedAt = Date.parse(entry.comment.createdAt);
  return thread.slice(0, entry.index).filter(({ comment }) => Date.parse(comment.editedAt ?? "") >= postedAt);
}

/** Whether a person has edited a comment that this verdict or plan read. One that is only gone is no correction. */
export function wasCorrected(thread: Thread, entry: Entry): boolean {
  const read = entry.footer?.read;
  if (!read) return false;
  const count = Number.parseInt(read, 10);
  const people = byPeople(thread.slice(0, entry.index)).slice(0, count);
  if (people.length === count) return readMark(people) !== read;
  return editedSince(thread, entry).some(
    ({ kind, comment }) => kind === "person" || (kind === "noise" && comment.author.trusted),
  );
}
