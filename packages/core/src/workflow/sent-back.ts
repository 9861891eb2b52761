// `@revise-plan` after a hand-over returns the task for a revision.
import { parseBlocks } from "../markdown/tree.js";
import { type Command, nearlyAsksForRevision, REVISE, readCommand } from "../thread/commands.js";
import { digest } from "../thread/fingerprint.js";
import { after, byPeople, type Entry, type Thread } from "../thread/thread.js";
import { mayApprove, replyWith } from "./approval.js";
import { type BoardProfile, type Change, move, tagOn, tagsOff } from "./change.js";
import type { Workflow } from "./options.js";
import type { Snapshot } from "./snapshot.js";
import type { Note } from "./step.js";

/** Tells a request from those that version 0.1 passed over, which an upgrade must not act on. */
const MARK = "<!-- send back -->";
const MARKED = /!--\s*send back\s*--/;

const commandOf = ({ own, comment }: Entry): Command | undefined =>
  comment.author.trusted ? readCommand(own?.blocks ?? []) : undefined;

/** Version 0.1 wrote no `doc` on its closing comments, and no reply after them. */
const takesRequests = ({ footer }: Entry): boolean =>
  footer?.kind === "closing" ? footer.doc !== undefined : footer?.kind === "reply";

/** The newest closing comment, unless a plan has followed it. */
export function standingHandOver(thread: Thread): Entry | undefined {
  const last = thread.findLast(({ kind }) => kind === "closing" || kind === "plan");
  return last?.kind === "closing" ? last : undefined;
}

/** Whether the team asked for a revision between this closing comment and the next plan. */
export function wasSentBack(thread: Thread, closing: Entry): boolean {
  const next = after(thread, closing).find((entry) => entry.kind === "plan" || commandOf(entry) === "revise");
  return next?.kind === "person";
}

/**
 * Whether a revision of the handed-over plan is due. A later approval takes the request back, until the task has left
 * Development. `unheard` is a request that may be older than this version.
 */
export function sendBackRequest(
  { thread, column }: Snapshot,
  workflow: Workflow,
): "due" | "unheard" | undefined {
  const closing = standingHandOver(thread);
  if (!closing) return undefined;
  const theirs = byPeople(after(thread, closing)).filter(({ comment }) =>
    mayApprove(comment.author, workflow),
  );
  const request = theirs.findLast((entry) => commandOf(entry) === "revise");
  if (!request) return undefined;
  if (column === "development" && after(theirs, request).some((entry) => commandOf(entry) === "approve"))
    return undefined;
  const isHeard =
    MARKED.test(request.comment.body) || thread.slice(closing.index, request.index).some(takesRequests);
  return isHeard ? "due" : "unheard";
}

/** The one reply that a hand-over gives to near misses such as `/revise-plan`. */
export function nearMissReply(snapshot: Snapshot, workflow: Workflow): Note | undefined {
  const closing = standingHandOver(snapshot.thread);
  if (!closing || !takesRequests(closing)) return undefined;
  const key = digest("near-miss", closing.comment.id);
  const isNearMiss = (entry: Entry): boolean =>
    entry.comment.author.trusted &&
    mayApprove(entry.comment.author, workflow) &&
    !commandOf(entry) &&
    nearlyAsksForRevision(entry.own?.blocks ?? []);
  if (replyWith(snapshot, key) || !byPeople(after(snapshot.thread, closing)).some(isNearMiss))
    return undefined;
  const text = `That did not read as a command, so the plan stands. To send it back, comment \`${REVISE}\` followed by the reason.`;
  return { type: "note", agent: "architect", key, text };
}

export function asksForRevision(body: string): boolean {
  return readCommand(parseBlocks(body)) === "revise";
}

/** A request as it must be posted to count: with the mark, under a hand-over by version 0.1. */
export function markedIfNeeded({ thread }: Snapshot, body: string): string {
  const closing = standingHandOver(thread);
  return !closing || thread.slice(closing.index).some(takesRequests) ? body : `${body}\n\n${MARK}`;
}

/**
 * The writes that come before a plan is made. Joan's approval tag cannot be meant for a plan that is not written yet.
 * A task that is sent back leaves Development before the model is asked, so that nobody starts on it meanwhile.
 */
export function beforePlanning(snapshot: Snapshot, profile: BoardProfile): Change | undefined {
  const isReturning = snapshot.record?.kind === "closing";
  const writes = [
    ...tagsOff(snapshot, ["planApproved"], profile),
    ...(isReturning
      ? [
          ...move(snapshot, "analyse", profile),
          ...tagsOff(snapshot, ["planned"], profile),
          ...tagOn(snapshot, "ready", profile),
        ]
      : []),
  ];
  return writes.length > 0
    ? { outcome: "plan-revised", report: "goes back for a revision", writes }
    : undefined;
}
