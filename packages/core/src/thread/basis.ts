// Records what a verdict or plan was made from, and compares that with the task later. Comments are recorded by id
// and content, so the record does not depend on who has access today or on how a comment is classified.
import type { Comment, Task } from "../contracts/task.js";
import { withoutIdLinks } from "../markdown/tree.js";
import { withoutBlock } from "../plan/description-block.js";
import type { Basis, PersonEvent } from "./events.js";
import { contentOf, fingerprint } from "./fingerprint.js";
import { type Footer, matches } from "./footer.js";

/** A task's text, with the fingerprints of its current content. */
export interface Reading {
  task: Task;
  /** The comments that can be in a record: those that have no footer and are not from a bot. */
  comments: { index: number; comment: Comment; isFromOutsider: boolean }[];
  /** The fingerprint of the title and the description, without the hand-over checklist. */
  textFingerprint(): string;
  fingerprintOf(markdown: string): string;
}

export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

export function readingOf(task: Task, comments: Reading["comments"], keepsMarkdown: boolean): Reading {
  const content = (markdown: string): string =>
    contentOf(keepsMarkdown ? markdown : withoutIdLinks(markdown), keepsMarkdown);
  return {
    task,
    comments,
    textFingerprint: once(() => fingerprint(task.title.trim(), content(withoutBlock(task.description)))),
    fingerprintOf: (markdown) => fingerprint(content(markdown)),
  };
}

/** Stands for a comment's id in a footer. */
export const markOf = ({ id }: Comment): string => fingerprint(id).slice(0, 5);

function fingerprintOfComments({ fingerprintOf }: Reading, comments: Reading["comments"]): string {
  return fingerprint(...comments.flatMap(({ comment }) => [comment.id, fingerprintOf(comment.body)]));
}

/** Keeps a footer short. Further comments by outsiders are recorded as if they had been read. */
const MAX_SKIPPED = 500;

/** The footer fields that record the task as it reads now. */
export function recordBasis(reading: Reading): Pick<Footer, "text" | "read" | "skipped"> {
  const skipped = reading.comments.filter(({ isFromOutsider }) => isFromOutsider).slice(0, MAX_SKIPPED);
  const read = reading.comments.filter((each) => !skipped.includes(each));
  return {
    text: reading.textFingerprint(),
    read: read.length > 0 ? `${read.length}/${fingerprintOfComments(reading, read)}` : undefined,
    skipped: skipped.map(({ comment }) => markOf(comment)).join("-") || undefined,
  };
}

/** Whether a comment was last edited after another was posted, by the board's clock. */
export const wasEditedAfter = (edited: Comment, other: Comment): boolean =>
  Date.parse(edited.editedAt ?? "") > Date.parse(other.createdAt);

/** Compares the record in the footer of the comment at `index` with the task as it reads now. */
export function basisOf(reading: Reading, footer: Footer, index: number, own: Comment): Basis {
  const [count = "0", stored] = footer.read?.split("/") ?? [];
  const skipped = new Set(footer.skipped?.split("-"));
  const earlier = reading.comments.filter(
    (each) => each.index < index && (skipped.size === 0 || !skipped.has(markOf(each.comment))),
  );
  const read = earlier.slice(0, Number(count));
  const missed = new Set(earlier.slice(Number(count)).map((each) => each.index));
  return {
    textChanged: () => !matches(footer.text, reading.textFingerprint()),
    commentEdited: once(() => {
      // Deleting a comment is not an edit, but it breaks the fingerprint, so only the clock is left to go by.
      if (read.length < Number(count)) return read.some(({ comment }) => wasEditedAfter(comment, own));
      return read.length > 0 && !matches(stored, fingerprintOfComments(reading, read));
    }),
    hasSeen: (event: PersonEvent) => event.index < index && !missed.has(event.index),
  };
}
