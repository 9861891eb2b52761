// The rules of approval. They hold for a proposed split too, whose comment then stands for `plan`.
import type { Author } from "../contracts/task.js";
import { writeBlocks } from "../markdown/safe.js";
import { parseBlocks } from "../markdown/tree.js";
import { maskSecrets } from "../secrets.js";
import {
  asksToExplain,
  besidesAssent,
  type Command,
  castsDoubt,
  isNearMiss,
  readCommand,
  type Subject,
} from "../thread/commands.js";
import { digest } from "../thread/fingerprint.js";
import { after, byPeople, type Entry, editedSince, unseenBy } from "../thread/thread.js";
import type { Workflow } from "./options.js";
import { type PostedPlan, planFingerprint } from "./posted-plan.js";
import { requirementsChanged, type Snapshot } from "./snapshot.js";

/** Why a mention of `@approve-plan` or `@approve-split` did not approve, or why an edit will not be used. Each objection is answered once. */
export interface Objection {
  reason: "unclear" | "not-an-approver" | "unknown-author" | "edited" | "perhaps-edited" | "summary-edited";
  /** What the reply's footer bears, so that it is known to have been given. */
  key: string;
  /** For an edit: the fingerprint of the document that is now up for approval. */
  doc?: string;
}

/** What people have said about a plan. An approval has no `comment` when a tag gave it. */
export type ApprovalState =
  | { answer: "approved"; comment?: Entry }
  | { answer: "revise" }
  | { answer: "objection"; objection: Objection }
  | { answer: "none" };

interface Mention {
  entry: Entry;
  command: Command;
}

export function mayApprove({ id, email }: Author, { approvers }: Workflow): boolean {
  const isListed = (approver: string): boolean =>
    approver !== "" && (approver === id || approver.toLowerCase() === email?.toLowerCase());
  return approvers.length === 0 || approvers.some(isListed);
}

/** The comment that last asked for approval: the plan, or a later reply that says it was edited. */
function lastRequest({ thread }: Snapshot, plan: Entry): Entry {
  return after(thread, plan).findLast(({ kind, footer }) => kind === "reply" && footer?.doc) ?? plan;
}

function unseenByTrusted({ thread }: Snapshot, plan: Entry): Entry[] {
  return byPeople(unseenBy(thread, plan)).filter(({ comment }) => comment.author.trusted);
}

const unclearKey = ({ comment }: Entry): string => digest("unclear", comment.id);

/** The reply that bears this key, so that it is given once. */
export const replyWith = ({ thread }: Snapshot, key: string): Entry | undefined =>
  thread.find(({ footer }) => footer?.input === key);

const subjectOf = ({ footer }: Entry): Subject => (footer?.rec === "split" ? "split" : "plan");

function commandOf(snapshot: Snapshot, plan: Entry, entry: Entry): Command | undefined {
  const blocks = entry.own?.blocks ?? [];
  const subject = subjectOf(plan);
  const command = readCommand(blocks, subject);
  // Version 0.1 wrote no `items`, and passed over near misses. An upgrade must not answer those now.
  if (!command)
    return (subject === "split" || plan.footer?.items) && isNearMiss(blocks) ? "unclear" : undefined;
  // Once its author has been told that a comment did not count, only their edit can make it count.
  const reply = replyWith(snapshot, unclearKey(entry));
  return reply && !editedSince(snapshot.thread, reply).includes(entry) ? "unclear" : command;
}

const isSameAuthor = ({ comment: { author: a } }: Entry, { comment: { author: b } }: Entry): boolean =>
  a.id === b.id && a.name === b.name;

/** Feedback counts from the last comment that the plan saw, and an approval only once it was asked for. */
function mentions(snapshot: Snapshot, plan: Entry): Mention[] {
  const request = lastRequest(snapshot, plan);
  const all: Mention[] = [];
  for (const entry of unseenByTrusted(snapshot, plan)) {
    const last = all.at(-1);
    const takesBack =
      last?.command === "approve" &&
      last.entry.index > request.index &&
      isSameAuthor(last.entry, entry) &&
      castsDoubt(entry.own?.blocks ?? []);
    const command = commandOf(snapshot, plan, entry) ?? (takesBack ? "unclear" : undefined);
    if (command) all.push({ entry, command });
  }
  // An approval that an edit voided had already overruled the feedback before it.
  const feedbackCountsFrom = request === plan ? -1 : request.index;
  return all.filter(
    ({ entry, command }) => entry.index > (command === "revise" ? feedbackCountsFrom : request.index),
  );
}

/** The latest mention by someone who may approve. */
export function decidingMention(snapshot: Snapshot, plan: Entry, workflow: Workflow): Mention | undefined {
  return mentions(snapshot, plan).findLast(({ entry }) => mayApprove(entry.comment.author, workflow));
}

/** The latest plain approval, even if a later mention has taken it back. */
export function latestApproval(snapshot: Snapshot, plan: Entry, workflow: Workflow): Entry | undefined {
  return mentions(snapshot, plan).findLast(
    ({ entry, command }) => command === "approve" && mayApprove(entry.comment.author, workflow),
  )?.entry;
}

export function unansweredObjection(
  snapshot: Snapshot,
  plan: Entry,
  workflow: Workflow,
): Objection | undefined {
  const deciding = decidingMention(snapshot, plan, workflow);
  const stranger = mentions(snapshot, plan).findLast(
    ({ entry, command }) => command !== "revise" && !mayApprove(entry.comment.author, workflow),
  )?.entry.comment.author;
  const objections: Objection[] = [];
  if (deciding?.command === "unclear") {
    objections.push({ reason: "unclear", key: unclearKey(deciding.entry) });
  }
  if (stranger) {
    const reason = stranger.id || stranger.email ? "not-an-approver" : "unknown-author";
    objections.push({ reason, key: digest(reason, plan.comment.id, stranger.id) });
  }
  return objections.find(({ key }) => !replyWith(snapshot, key));
}

/** Whoever edits the summary takes it for the plan, so an approval counts only once they have been told otherwise. */
function unansweredSummaryEdit(snapshot: Snapshot, plan: Entry): Objection | undefined {
  // Both signs are needed: trackers rewrite text, and some count a reaction as an edit.
  if (!plan.footer?.summary || !plan.comment.editedAt) return undefined;
  const summary = planFingerprint(plan.blocks);
  const key = digest("summary-edited", plan.comment.id, summary);
  if (summary === plan.footer.summary || replyWith(snapshot, key)) return undefined;
  return { reason: "summary-edited", key, doc: lastRequest(snapshot, plan).footer?.doc };
}

/** Whether the rejection tag is only left over from the revision that answered it. */
export function hasLeftoverRejection(snapshot: Snapshot, plan: Entry): boolean {
  return (
    snapshot.has("planRejected") &&
    plan.footer?.after === "rejection" &&
    unseenByTrusted(snapshot, plan).every(({ own }) => readCommand(own?.blocks ?? []) === "approve")
  );
}

export function approvalState(snapshot: Snapshot, plan: Entry, workflow: Workflow): ApprovalState {
  const { has } = snapshot;
  const deciding = decidingMention(snapshot, plan, workflow);
  const isRejected = has("planRejected") && !hasLeftoverRejection(snapshot, plan);

  if (requirementsChanged(snapshot, plan) || deciding?.command === "revise") return { answer: "revise" };
  if (isRejected) return { answer: unseenByTrusted(snapshot, plan).length > 0 ? "revise" : "none" };
  const summaryEdit = unansweredSummaryEdit(snapshot, plan);
  if (summaryEdit) return { answer: "objection", objection: summaryEdit };
  if (deciding?.command === "approve") return { answer: "approved", comment: deciding.entry };
  const objection = unansweredObjection(snapshot, plan, workflow);
  if (objection) return { answer: "objection", objection };
  // While Ready is still on, the plan is not yet pending, and the tag is older than the plan.
  const tagApproves = has("planApproved") && !has("ready") && workflow.approvers.length === 0;
  return { answer: tagApproves ? "approved" : "none" };
}

/** The objection to an approval, unless the document is the one that was offered or was last edited before it. */
export function editAfterApproval(
  snapshot: Snapshot,
  plan: Entry,
  posted: Pick<PostedPlan, "blocks" | "changedAt">,
  approval: Entry,
): Objection | undefined {
  const doc = planFingerprint(posted.blocks);
  if (doc === lastRequest(snapshot, plan).footer?.doc) return undefined;
  const editedLaterBy = Date.parse(posted.changedAt ?? "") - Date.parse(approval.comment.createdAt);
  if (editedLaterBy < 0) return undefined;
  // A tie, or a board that gives no time, leaves the order unknown.
  const reason = editedLaterBy > 0 ? "edited" : "perhaps-edited";
  return { reason, key: digest("edited", approval.comment.id), doc };
}

/** All that the approver has written since the plan, besides their assent, as safe Markdown. */
export function remarksOf(snapshot: Snapshot, plan: Entry, approval: Entry): string {
  const blocks = unseenByTrusted(snapshot, plan)
    .filter((entry) => isSameAuthor(entry, approval))
    .filter(({ own }) => !asksToExplain(own?.blocks ?? []) || readCommand(own?.blocks ?? []))
    .flatMap(({ own }) => besidesAssent(parseBlocks(maskSecrets(own?.text ?? "")), subjectOf(plan)));
  return writeBlocks(blocks);
}
