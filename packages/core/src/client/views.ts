import type { Connection } from "../board/connection.js";
import { type Inspection, inspect, withAttachment } from "../board/inspect.js";
import type { Task } from "../contracts/task.js";
import { parsePlan } from "../plan/parse.js";
import { digest } from "../thread/fingerprint.js";
import { type Entry, newest, type Thread, wasCorrected } from "../thread/thread.js";
import { plansOf } from "../workflow/caps.js";
import { readQuestionsComment } from "../workflow/comments.js";
import { earlierPlan } from "../workflow/earlier-plan.js";
import type { Workflow } from "../workflow/options.js";
import { planFingerprint, postedPlan } from "../workflow/posted-plan.js";
import { readRecommendation } from "../workflow/recommendation-comment.js";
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
  workflow: Workflow,
): Pick<TaskStatus, "requirementsChanged" | "unheardRequest"> {
  const plan = newest(snapshot.thread, "plan");
  if (!plan || taskStateOf(step) !== "handed-over") return {};
  return {
    ...(requirementsChanged(snapshot, plan) && { requirementsChanged: true }),
    ...(sendBackRequest(snapshot, workflow) === "unheard" && { unheardRequest: true }),
  };
}

const planNumberOf = (thread: Thread, { index }: Entry): number => plansOf(thread.slice(0, index + 1)).length;

function commentView(entry: Entry, thread: Thread): CommentView {
  const {
    comment: { id, author, createdAt, body },
    kind,
    text,
    blocks,
  } = entry;
  const shownAs = kind === "noise" ? "person" : kind === "part" ? "plan" : kind === "newer" ? "reply" : kind;
  const questions = kind === "questions" && { questions: readQuestionsComment(blocks) };
  const plan = kind === "plan" && { planNumber: planNumberOf(thread, entry) };
  return { id, author, createdAt, body, text, kind: shownAs, ...questions, ...plan };
}

function whyOutdated(snapshot: Snapshot, plan: Entry, step: Step): string | undefined {
  if (wasCorrected(snapshot.thread, plan))
    return "A comment that it rests on was edited after it was written.";
  if (requirementsChanged(snapshot, plan))
    return "The title or the description changed after it was written.";
  if (taskStateOf(step) === "to-plan") return "A new revision was asked for.";
  return snapshot.record?.kind === "questions"
    ? "The agents have asked questions since it was written."
    : undefined;
}

function planView(snapshot: Snapshot, step: Step): TaskView["plan"] {
  const comment = newest(snapshot.thread, "plan");
  const posted = comment && postedPlan(snapshot, comment);
  if (!comment || !posted) return undefined;
  const { plan } = parsePlan(posted.blocks);
  const plans = plansOf(snapshot.thread.slice(0, comment.index + 1));
  const before = plans.at(-2);
  const previous = before && earlierPlan(snapshot, before);
  const outdated = whyOutdated(snapshot, comment, step);
  return {
    revision: digest(comment.comment.id, planFingerprint(posted.blocks)),
    number: plans.length,
    markdown: posted.markdown,
    ...(snapshot.attachment?.url && { url: snapshot.attachment.url }),
    ...(plan && { document: plan }),
    ...(previous && { previous: { ...previous, number: plans.length - 1 } }),
    ...(outdated && { outdated }),
  };
}

const revisionOf = ({ comment, blocks }: Entry): string => digest(comment.id, planFingerprint(blocks));

function askedView({ record, has }: Snapshot): TaskView["asked"] {
  if (record?.kind !== "questions" || !has("needsClarification") || has("ready")) return undefined;
  return { revision: revisionOf(record), questions: readQuestionsComment(record.blocks) };
}

function recommendationView({ record }: Snapshot): TaskView["recommendation"] {
  const recommendation = record && readRecommendation(record);
  return (
    recommendation && {
      ...recommendation,
      revision: revisionOf(record),
    }
  );
}

/** `snapshot` must have its attachment. */
function viewOf(snapshot: Snapshot, step: Step): TaskView {
  const unparsed = (comment: Snapshot["comments"][number], index: number): Entry => ({
    index,
    comment,
    kind: "person",
    text: comment.body,
    blocks: [],
  });
  const entries = snapshot.oversized ? snapshot.comments.map(unparsed) : snapshot.thread;
  const plan = planView(snapshot, step);
  const recommendation = recommendationView(snapshot);
  const asked = askedView(snapshot);
  return {
    ...statusOf(snapshot.task, step, snapshot),
    comments: entries.map((entry) => commentView(entry, entries)),
    ...(asked && { asked }),
    ...(plan && { plan }),
    ...(recommendation && { recommendation }),
  };
}

/** Reads all that a person needs to act on a task. */
export async function view(connection: Connection, task: Task): Promise<TaskView> {
  const { snapshot, step } = await inspect(connection, task);
  const hasPlan = snapshot.thread.some(({ kind }) => kind === "plan");
  const shown = viewOf(hasPlan ? await withAttachment(connection, snapshot) : snapshot, step);
  return { ...shown, ...afterHandOver({ snapshot, step }, connection.workflow) };
}
