import type { Connection } from "../board/connection.js";
import { inspect, readDocument, withAttachment } from "../board/inspect.js";
import type { Repository } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import { splitLines } from "../markdown/tree.js";
import { checklistOf } from "../plan/description-block.js";
import { parsePlan } from "../plan/parse.js";
import { readQuestions } from "../questions/list.js";
import { overviewOfOne } from "../team/overview.js";
import { peopleAwaited, waitingSince } from "../team/people.js";
import {
  type AgentPost,
  commentKindOf,
  isAgentPost,
  type PlanEvent,
  type ThreadEvent,
  type VerdictEvent,
} from "../thread/events.js";
import { digest } from "../thread/fingerprint.js";
import { readAttachedPlan } from "../thread/posted-plan.js";
import { wasEditedSince } from "../workflow/changes-since.js";
import { earlierPlanFileName, subtasksInThread } from "../workflow/earlier-plan.js";
import { questionsLeft } from "../workflow/explain.js";
import { withoutPartMark } from "../workflow/parts.js";
import { remarksOn } from "../workflow/proposal.js";
import { readRecommendation } from "../workflow/recommendation-comment.js";
import type { TaskState } from "../workflow/state.js";
import { phaseOf, type Step, type TaskPhase } from "../workflow/step.js";
import type { CommentView, TaskStatus, TaskView } from "./types.js";

/** The names of the people who replied to the open questions, and whose comments do not count. */
function ignoredAnswers({ thread, milestone }: TaskState): string[] {
  const replies = milestone ? thread.events.slice(milestone.index) : [];
  const ignored = replies.filter(
    (event) => event.type === "person" && event.role === "outsider" && !event.isReaction,
  );
  return [...new Set(ignored.map(({ comment }) => comment.author.name))];
}

/** What only the thread tells. */
function detailsOf(state: TaskState, phase: TaskPhase): Partial<TaskStatus> {
  const { task, milestone, split, plan, has } = state;
  const recommended =
    milestone?.type === "questions" &&
    !split?.started &&
    !has("ready") &&
    !task.closed &&
    milestone.recommends;
  const people = peopleAwaited(state, phase);
  const ignored = phase === "needs-answer" ? ignoredAnswers(state) : [];
  return {
    since: waitingSince(state, phase),
    ...(people.length > 0 && { people }),
    ...(recommended && { recommended }),
    ...(split?.done && { splitInto: split.done }),
    ...(ignored.length > 0 && { ignoredAnswers: ignored }),
    ...(phase === "handed-over" && plan && wasEditedSince(plan.event) && { requirementsChanged: true }),
  };
}

/** `state` is absent for a task whose column and tags decide its step. */
export function statusOf({ comments: _comments, ...task }: Task, step: Step, state?: TaskState): TaskStatus {
  const phase = phaseOf(step);
  return {
    task,
    state: phase,
    since: task.createdAt,
    ...(step.type === "stranded" && { problem: step.problem, remedy: step.remedy }),
    ...(step.type === "explain" && { hasQuestion: true }),
    ...(state && detailsOf(state, phase)),
  };
}

function reasonIn({ type, text, blocks }: AgentPost): string | undefined {
  if (!["pause", "notice", "note"].includes(type) || blocks.length < 2) return undefined;
  return splitLines(text).slice(0, blocks.at(-1)?.lines[0]).join("").trimEnd();
}

function commentView(event: ThreadEvent, { revisions }: TaskState): CommentView {
  const { id, author, createdAt, body } = event.comment;
  const shown = { id, author, createdAt, body, text: event.text };
  if (!isAgentPost(event)) return { ...shown, kind: author.bot ? "bot" : "person" };
  const planNumber = revisions.find((revision) => revision.event === event)?.number;
  const reason = reasonIn(event);
  return {
    ...shown,
    ...(reason && { reason }),
    kind: commentKindOf(event),
    agent: event.agent,
    ...(event.type === "questions" && { questions: readQuestions(event.blocks) }),
    ...(event.type === "check" && { isCheck: true }),
    ...(planNumber && { planNumber }),
  };
}

function whyOutdated({ plan, milestone }: TaskState, step: Step): string | undefined {
  if (plan?.event.basis.commentEdited()) return "A comment that it rests on was edited after it was written.";
  if (plan?.event.basis.textChanged()) return "The title or the description changed after it was written.";
  if (phaseOf(step) === "to-plan") return "A new revision was asked for.";
  return milestone?.type === "questions"
    ? "The agents have asked questions since it was written."
    : undefined;
}

/** A revision that has been replaced. Releases before 0.3 kept only the summary of an attached one. */
async function readEarlierPlan(connection: Connection, { task }: TaskState, event: PlanEvent) {
  const name = earlierPlanFileName(task.id, event);
  const kept = event.isInThread ? undefined : await readDocument(connection, task.id, name);
  const offer = event.isInThread ? event.offer() : kept && readAttachedPlan(kept);
  const subtasks = subtasksInThread(event);
  return (offer && parsePlan(offer.blocks).plan) ?? (subtasks && { subtasks });
}

async function planView(connection: Connection, state: TaskState, step: Step): Promise<TaskView["plan"]> {
  const [newest, before] = state.revisions.toReversed();
  const offer = newest?.event.offer();
  if (!state.plan || !newest || !offer) return undefined;
  const { plan } = parsePlan(offer.blocks);
  const previous = newest.number > 1 && before && (await readEarlierPlan(connection, state, before.event));
  const outdated = whyOutdated(state, step);
  const checklist = phaseOf(step) === "handed-over" && checklistOf(state.task.description);
  return {
    revision: digest(newest.event.comment.id, state.thread.reading.fingerprintOf(offer.markdown)),
    number: newest.number,
    markdown: offer.markdown,
    ...(state.attachment?.url && { url: state.attachment.url }),
    ...(plan && { document: plan }),
    ...(previous && { previous: { ...previous, number: newest.number - 1 } }),
    ...(outdated && { outdated }),
    remarks: remarksOn(state.plan).flatMap(({ comment, asksToExplain }) => (asksToExplain ? [] : comment.id)),
    questionsLeft: questionsLeft(state),
    ...(checklist && { ticks: Object.fromEntries(checklist.items.map(({ id, ticked }) => [id, ticked])) }),
  };
}

/** The open questions and the recommendation, while they are the agents' last word. */
function questionsView(
  { has, thread }: TaskState,
  event: VerdictEvent,
): Pick<TaskView, "asked" | "recommendation"> {
  const revision = digest(event.comment.id, thread.reading.fingerprintOf(event.text));
  const recommendation = readRecommendation(event);
  const isOpen = has("needsClarification") && !has("ready");
  return {
    ...(isOpen && { asked: { revision, questions: readQuestions(event.blocks) } }),
    ...(recommendation && { recommendation: { ...recommendation, revision } }),
  };
}

/** Reads all that a person needs to act on a task. */
export async function view(
  connection: Connection,
  task: Task,
  overview?: { repository?: Repository },
): Promise<TaskView> {
  const { state: read, step } = await inspect(connection, task);
  const state = read.plan ? await withAttachment(connection, read) : read;
  const plan = await planView(connection, state, step);
  const status = statusOf(state.task, step, state);
  return {
    ...(overview ? await overviewOfOne(connection, state, status, overview.repository) : status),
    shownDescription: withoutPartMark(state.task.description),
    comments: state.thread.events.map((event) => commentView(event, state)),
    ...(state.milestone?.type === "questions" && !task.closed && questionsView(state, state.milestone)),
    ...(plan && { plan }),
  };
}
