import type { Inspection } from "../board/inspect.js";
import type { Task } from "../contracts/task.js";
import { parsePlan } from "../plan/parse.js";
import { digest } from "../thread/fingerprint.js";
import { type Entry, newest } from "../thread/thread.js";
import { plansOf } from "../workflow/caps.js";
import { readQuestionsComment } from "../workflow/comments.js";
import { planFingerprint, postedPlan } from "../workflow/posted-plan.js";
import { readRecommendation } from "../workflow/recommendation-comment.js";
import type { Rules } from "../workflow/rules.js";
import { sendBackRequest } from "../workflow/sent-back.js";
import { requirementsChanged, type Snapshot } from "../workflow/snapshot.js";
import { hasStarted, splitInto } from "../workflow/split.js";
import type { Step } from "../workflow/step.js";
import type { CommentView, TaskState, TaskStatus, TaskView } from "./types.js";

function taskStateOf(step: Step): TaskState {
  switch (step.type) {
    case "judge":
      return "to-analyse";
    case "plan":
    case "revise":
      return "to-plan";
    case "explain":
      return taskStateOf(step.meanwhile);
    case "wait":
      return step.agent === "ba" ? "needs-answer" : "needs-review";
    case "ignore":
      return step.state;
    case "stranded":
      return "stranded";
    default:
      return "to-finish";
  }
}

export function statusOf(
  { comments: _comments, ...task }: Task,
  step: Step,
  snapshot?: Snapshot,
): TaskStatus {
  const ours = snapshot?.thread.findLast((entry) => entry.footer !== undefined || entry === snapshot.record);
  const stranding = step.type === "stranded" && { problem: step.problem, remedy: step.remedy };
  const recommended =
    snapshot &&
    !hasStarted(snapshot) &&
    !snapshot.has("ready") &&
    !task.closed &&
    snapshot.record?.footer?.rec;
  const parts = snapshot && splitInto(snapshot);
  return {
    task,
    state: taskStateOf(step),
    since: ours?.comment.createdAt ?? task.createdAt,
    ...stranding,
    ...(recommended && { recommended }),
    ...(parts && { splitInto: parts }),
    ...(step.type === "explain" && { hasQuestion: true }),
  };
}

/** What people should know of a handed-over task, and the agents post nothing about. */
export function afterHandOver(
  { snapshot, step }: Inspection,
  rules: Rules,
): Pick<TaskStatus, "requirementsChanged" | "unheardRequest"> {
  const plan = newest(snapshot.thread, "plan");
  if (!plan || taskStateOf(step) !== "handed-over") return {};
  return {
    ...(requirementsChanged(snapshot, plan) && { requirementsChanged: true }),
    ...(sendBackRequest(snapshot, rules) === "unheard" && { unheardRequest: true }),
  };
}

function commentView({ comment: { id, author, createdAt, body }, kind, text, blocks }: Entry): CommentView {
  const shownAs = kind === "noise" ? "person" : kind === "part" ? "plan" : kind === "newer" ? "reply" : kind;
  const questions = kind === "questions" && { questions: readQuestionsComment(blocks) };
  return { id, author, createdAt, body, text, kind: shownAs, ...questions };
}

function planView(snapshot: Snapshot): TaskView["plan"] {
  const comment = newest(snapshot.thread, "plan");
  const posted = comment && postedPlan(snapshot, comment);
  if (!comment || !posted) return undefined;
  const { plan } = parsePlan(posted.blocks);
  return {
    revision: digest(comment.comment.id, planFingerprint(posted.blocks)),
    number: plansOf(snapshot.thread.slice(0, comment.index + 1)).length,
    markdown: posted.markdown,
    ...(snapshot.attachment?.url && { url: snapshot.attachment.url }),
    ...(plan && { document: plan }),
  };
}

function recommendationView({ record }: Snapshot): TaskView["recommendation"] {
  const recommendation = record && readRecommendation(record);
  return (
    recommendation && {
      ...recommendation,
      revision: digest(record.comment.id, planFingerprint(record.blocks)),
    }
  );
}

/** `snapshot` must have its attachment. */
export function viewOf(snapshot: Snapshot, step: Step): TaskView {
  const unparsed = (comment: Snapshot["comments"][number], index: number): Entry => ({
    index,
    comment,
    kind: "person",
    text: comment.body,
    blocks: [],
  });
  const entries = snapshot.oversized ? snapshot.comments.map(unparsed) : snapshot.thread;
  const plan = planView(snapshot);
  const recommendation = recommendationView(snapshot);
  return {
    ...statusOf(snapshot.task, step, snapshot),
    comments: entries.map(commentView),
    ...(plan && { plan }),
    ...(recommendation && { recommendation }),
  };
}
