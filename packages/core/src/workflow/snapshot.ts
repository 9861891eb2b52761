import type { Comment, Document, Task } from "../contracts/task.js";
import { listedCriteria } from "../markdown/sections.js";
import { parseBlocks } from "../markdown/tree.js";
import { withoutBlock } from "../plan/description-block.js";
import { digest, essence, isNoise, withoutSpace } from "../thread/fingerprint.js";
import { saysNothingNew } from "../thread/stance.js";
import {
  after,
  byPeople,
  type Entry,
  readThread,
  recordOf,
  type Thread,
  wasCorrected,
} from "../thread/thread.js";
import { exceedsLimits } from "./limits.js";
import { type ColumnNames, sameName, type TagNames, type Workflow } from "./options.js";

/** A task's place in the workflow, from its column and tags. */
export interface Position {
  column: keyof ColumnNames | undefined;
  has(tag: keyof TagNames): boolean;
}

export function positionOf(task: Task, workflow: Workflow): Position {
  const columns = Object.keys(workflow.columns) as (keyof ColumnNames)[];
  return {
    column: columns.find((key) => sameName(workflow.columns[key], task.column)),
    has: (tag) => task.tags.some((name) => sameName(name, workflow.tags[tag])),
  };
}

/** All that the next step follows from. */
export interface Snapshot extends Position {
  task: Task;
  comments: readonly Comment[];
  /** The text is past the limit and was not parsed: `thread` is empty. */
  oversized: boolean;
  thread: Thread;
  record: Entry | undefined;
  /** The attached plan: `null` when there is none, and `undefined` until someone needs it. */
  attachment?: Document | null;
  /** The Architect's fingerprint: the title and the description. */
  requirements(): string;
  /** The Business Analyst's fingerprint: those, and people's comments. */
  everything(): string;
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

/** Of whole comments, so that no change to how mail is cut makes a stored fingerprint differ. */
function fingerprint(requirements: string, comments: Thread): string {
  return digest(requirements, JSON.stringify(comments.map(({ blocks }) => essence(blocks))));
}

export function takeSnapshot(task: Task, comments: readonly Comment[], workflow: Workflow): Snapshot {
  const texts = [task.title, task.description, ...comments.map(({ body }) => body)];
  const oversized = exceedsLimits(texts);
  const thread = oversized ? [] : readThread(task, comments);
  const requirements = once(() =>
    digest(withoutSpace(task.title), essence(parseBlocks(withoutBlock(task.description)))),
  );
  const everything = once(() => fingerprint(requirements(), byPeople(thread)));
  const record = recordOf(thread);
  return {
    ...positionOf(task, workflow),
    task,
    comments,
    oversized,
    thread,
    record,
    requirements,
    everything,
  };
}

/** Whether anything has changed since a verdict. Without a footer, news is a later comment by a person. */
export function hasNews(snapshot: Snapshot, verdict: Entry): boolean {
  const { thread } = snapshot;
  if (!verdict.footer) return byPeople(after(thread, verdict)).length > 0;
  if (verdict.footer.input === snapshot.everything()) return false;
  const { rec } = verdict.footer;
  if (rec) {
    const news = byPeople(thread).filter(
      (entry) => entry.index < verdict.index || !saysNothingNew(entry, rec),
    );
    return verdict.footer.input !== fingerprint(snapshot.requirements(), news);
  }
  // Version 0.1 also took passers-by's comments and automatic replies into its fingerprints.
  const asFirstCounted = thread.filter(
    ({ kind, index, blocks }) =>
      kind === "person" || (kind === "noise" && index < verdict.index && !isNoise(blocks)),
  );
  return verdict.footer.input !== fingerprint(snapshot.requirements(), asFirstCounted);
}

/** Whether the title, the description or a comment that a plan read has changed. Without a footer, none has. */
export function requirementsChanged(snapshot: Snapshot, plan: Entry): boolean {
  if (!plan.footer) return false;
  return plan.footer.input !== snapshot.requirements() || wasCorrected(snapshot.thread, plan);
}

/**
 * Whether the newest verdict is a Ready one that took criteria from answers, and must be made again: an answer was
 * edited, or a description that lists criteria was. Only the analyst can tell which answers hold beside that list.
 */
export function answersNeedJudging({ thread, task, requirements }: Snapshot): boolean {
  const verdict = thread.findLast(
    ({ kind }) => kind === "ready" || kind === "questions" || kind === "invalid",
  );
  if (verdict?.kind !== "ready" || !verdict.footer?.read) return false;
  if (wasCorrected(thread, verdict)) return true;
  const isOutdated = verdict.footer.req !== requirements() && thread.some(({ kind }) => kind === "questions");
  return isOutdated && listedCriteria(withoutBlock(task.description)).length > 0;
}

/** Trackers sign links to uploads anew on each read. All other bytes count, since a hand-over writes them back. */
const unsigned = (text = ""): string => text.replace(/(\]\([^\s)?\]]*)\?[^\s)]*/g, "$1");

const contentOf = ({ id, body }: Comment): string => id + unsigned(body);

/**
 * Changes when a step in progress must be dropped. Unlike a fingerprint, it is never stored. People's new comments are
 * not in it: the judgement stands, and its fingerprint shows that it did not see them.
 */
export function stateOf({ task, thread, attachment }: Snapshot): string {
  const ours = thread.filter(({ footer }) => footer).map(({ comment }) => contentOf(comment));
  const texts = [task.description, attachment?.content].map(unsigned);
  return digest(task.title, task.column, JSON.stringify([texts, task.tags.toSorted(), ours]));
}

/** The state with all comments: what a brief for a judge outside the runner was made from. */
export function versionOf(snapshot: Snapshot): string {
  return digest(stateOf(snapshot), JSON.stringify(snapshot.comments.map(contentOf)));
}
