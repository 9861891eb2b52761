import type { Connection } from "../board/connection.js";
import { progressOf } from "../build/progress.js";
import type {
  AgentRole,
  Brief,
  BriefComment,
  ExplainBrief,
  PlanBrief,
  Repository,
} from "../contracts/agent.js";
import { withoutBlock } from "../plan/description-block.js";
import { parsePlan } from "../plan/parse.js";
import { relatedTasks } from "../related/related.js";
import { asksToExplain } from "../thread/commands.js";
import { ownDescription } from "../thread/own-text.js";
import { byPeople, type Entry, editedSince, newest, type Thread, unseenBy } from "../thread/thread.js";
import { plansOf } from "../workflow/caps.js";
import { readQuestionsComment } from "../workflow/comments.js";
import { currentCriteria } from "../workflow/criteria.js";
import { withoutPartMark } from "../workflow/parts.js";
import { postedPlan } from "../workflow/posted-plan.js";
import { settledKinds } from "../workflow/recommendation.js";
import { requirementsChanged, type Snapshot } from "../workflow/snapshot.js";

function toBriefComments(thread: Thread): BriefComment[] {
  return thread.flatMap(({ kind, comment: { author }, text, blocks, own }) => {
    if (kind === "bot" || kind === "noise" || kind === "part" || kind === "newer") return [];
    const questions = kind === "questions" && { questions: readQuestionsComment(blocks) };
    return { kind, author: author.name, trusted: author.trusted, text: own?.text ?? text, ...questions };
  });
}

function briefOf({ task: { id, key, title, description }, thread }: Snapshot): Brief {
  const settled = settledKinds(thread);
  return {
    task: { id, key, title, description: ownDescription(withoutPartMark(withoutBlock(description))) },
    thread: toBriefComments(thread),
    ...(settled.length > 0 && { settled }),
  };
}

async function revisionOf(
  snapshot: Snapshot,
  earlier: Entry,
  repository?: Repository,
): Promise<PlanBrief["revision"]> {
  const { thread } = snapshot;
  // An edited answer reaches the plan through the criteria of a new verdict.
  const answersEnd = newest(thread, "ready")?.index ?? -1;
  const edited = editedSince(thread, earlier).filter(({ index }) => index > answersEnd);
  const posted = postedPlan(snapshot, earlier);
  const plan = posted && parsePlan(posted.blocks).plan;
  const feedback = byPeople([...new Set([...edited, ...unseenBy(thread, earlier)])]);
  const progress = await progressOf(snapshot, plan, repository);
  return {
    ...(progress && { progress }),
    markdown: posted?.markdown ?? "",
    ...(plan && { plan }),
    feedback: toBriefComments(feedback.filter(({ own }) => !asksToExplain(own?.blocks ?? []))),
    requirementsChanged: requirementsChanged(snapshot, earlier),
  };
}

async function planBriefOf(snapshot: Snapshot, brief: Brief, repository?: Repository): Promise<PlanBrief> {
  const earlier = plansOf(snapshot.thread).at(-1);
  return {
    ...brief,
    ...currentCriteria(snapshot),
    ...(earlier && { revision: await revisionOf(snapshot, earlier, repository) }),
    ...(snapshot.record?.kind === "questions" && { mustPlan: true }),
  };
}

/** `snapshot` must have its attachment. */
export function explainBriefOf(snapshot: Snapshot, question: Entry): ExplainBrief {
  const comment = newest(snapshot.thread, "plan");
  const plan = (comment && postedPlan(snapshot, comment)?.markdown) ?? "";
  return { ...briefOf(snapshot), plan, question: question.own?.text ?? question.text };
}

/** Builds what an agent judges, whoever asks: the runner, an MCP client, `check` or `eval`. The last two have no board. */
export function buildBrief(role: "ba", snapshot: Snapshot, connection?: Connection): Promise<Brief>;
export function buildBrief(
  role: "architect",
  snapshot: Snapshot,
  connection?: Connection,
  repository?: Repository,
): Promise<PlanBrief>;
export async function buildBrief(
  role: AgentRole,
  snapshot: Snapshot,
  connection?: Connection,
  repository?: Repository,
): Promise<Brief> {
  const related = connection ? await relatedTasks(connection, snapshot) : [];
  const brief = { ...briefOf(snapshot), ...(related.length > 0 && { related }) };
  return role === "ba" ? brief : planBriefOf(snapshot, brief, repository);
}
