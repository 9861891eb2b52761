// What has changed on a task since an agent read it.
import { listedCriteria } from "../markdown/sections.js";
import { withoutBlock } from "../plan/description-block.js";
import { counts, type PersonEvent, type PlanEvent, type VerdictEvent } from "../thread/events.js";
import { digest } from "../thread/fingerprint.js";
import { hintKey, settleNothing } from "./questions.js";
import type { TaskState } from "./state.js";

/** Whether the title, the description or a comment that this verdict or plan read has been edited. */
export const wasEditedSince = ({ basis }: VerdictEvent | PlanEvent): boolean =>
  basis.textChanged() || basis.commentEdited() === true;

/** The comments that a verdict has not read. A notice answers those before it, and an approval is no answer. */
export function unreadReplies({ thread: { events } }: TaskState, verdict: VerdictEvent): PersonEvent[] {
  const notice = events.slice(verdict.index).findLast((event) => event.type === "notice");
  const isApproval = ({ command, isBareApproval }: PersonEvent): boolean =>
    verdict.recommends === "split"
      ? Boolean(command?.includes("approve"))
      : isBareApproval && verdict.type === "questions";
  return events
    .filter(counts)
    .filter((person) => person.index > (notice?.lastSeen ?? -1) && !verdict.basis.hasSeen(person))
    .filter((person) => !isApproval(person));
}

/** A file can be the whole answer to a question. The rules read no files, so it would not change their verdict. */
function hasNewFile({ task, workflow }: TaskState, { comment, method }: VerdictEvent): boolean {
  const isNew = Date.parse(task.lastAttachedAt ?? "") > Date.parse(comment.createdAt);
  return isNew && workflow.attachments && method !== "rules";
}

/** Whether the task needs a new analysis. After a hint, replies that still settle nothing do not call for one. */
export function isOutdated(state: TaskState, verdict: VerdictEvent): boolean {
  if (wasEditedSince(verdict) || hasNewFile(state, verdict)) return true;
  const replies = unreadReplies(state, verdict);
  return replies.length > 0 && !(state.notes.has(hintKey(verdict)) && settleNothing(state, verdict, replies));
}

/**
 * Whether the newest verdict is a Ready one that rests on answers, and must be made again: an answer was edited, or
 * a description that lists criteria was. Only the analyst can tell which answers still hold beside that list.
 */
export function answersNeedJudging({ verdict, task, thread }: TaskState): boolean {
  if (verdict?.type !== "ready") return false;
  const commentEdited = verdict.basis.commentEdited();
  if (commentEdited !== false) return commentEdited === true;
  return (
    thread.events.some(({ type }) => type === "questions") &&
    verdict.basis.textChanged() &&
    listedCriteria(withoutBlock(task.description)).length > 0
  );
}

/** Trackers sign links to uploads anew on each read. All other bytes count, since a hand-over writes them back. */
const unsigned = (text = ""): string => text.replace(/(\]\([^\s)?\]]*)\?[^\s)]*/g, "$1");

/**
 * Changes whenever a step in progress must be dropped. It is never stored. A judgement leaves out people's comments:
 * it still stands after a new one, because its footer shows which comments it read.
 */
export function versionOf({ task, thread, attachment }: TaskState, { withPeople = true } = {}): string {
  const comments = thread.events
    .filter(({ type }) => withPeople || (type !== "person" && type !== "ignored"))
    .map(({ comment }) => comment.id + unsigned(comment.body));
  const texts = [task.description, attachment?.content].map(unsigned);
  return digest(
    task.title,
    task.column,
    JSON.stringify([texts, task.tags.toSorted(), comments, task.lastAttachedAt]),
  );
}
