import type { Connection } from "../board/connection.js";
import { progressOf } from "../build/progress.js";
import type { AgentRole, Brief, ExplainBrief, PlanBrief, Repository } from "../contracts/agent.js";
import { parsePlan } from "../plan/parse.js";
import { relatedTasks } from "../related/related.js";
import { otherOpenPlans } from "../team/open-plans.js";
import { wasEditedAfter } from "../thread/basis.js";
import { counts, type PersonEvent, type PlanEvent } from "../thread/events.js";
import { wasEditedSince } from "../workflow/changes-since.js";
import { currentCriteria } from "../workflow/criteria.js";
import { toBriefComments } from "../workflow/questions.js";
import { requirementsIn } from "../workflow/requirements.js";
import { isRevising, type TaskState } from "../workflow/state.js";

function briefOf({ task: { id, key, title, description, reporter }, thread }: TaskState): Brief {
  return {
    task: {
      id,
      key,
      title,
      description: requirementsIn(description),
      ...(reporter && { reporter: reporter.name }),
    },
    thread: toBriefComments(thread.events),
  };
}

async function revisionOf(
  state: TaskState,
  earlier: PlanEvent,
  repository?: Repository,
): Promise<PlanBrief["revision"]> {
  // An edited answer reaches the plan through the criteria of a new verdict.
  const isEdited = ({ index, comment }: PersonEvent): boolean =>
    index > (state.ready?.index ?? -1) && wasEditedAfter(comment, earlier.comment);
  const feedback = state.thread.events
    .filter(counts)
    .filter((person) => !person.asksToExplain && (!earlier.basis.hasSeen(person) || isEdited(person)));
  const offer = earlier.offer();
  const plan = offer && parsePlan(offer.blocks).plan;
  const progress = await progressOf(state, plan, repository);
  return {
    ...(progress && { progress }),
    markdown: offer?.markdown ?? "",
    ...(plan && { plan }),
    feedback: toBriefComments(feedback),
    requirementsChanged: wasEditedSince(earlier),
  };
}

async function planBriefOf(state: TaskState, brief: Brief, repository?: Repository): Promise<PlanBrief> {
  const earlier = isRevising(state) ? state.plan?.event : undefined;
  return {
    ...brief,
    ...currentCriteria(state),
    ...(earlier && { revision: await revisionOf(state, earlier, repository) }),
    ...(state.milestone?.type === "questions" && { mustPlan: true }),
  };
}

/** `state` must have its attachment. */
export async function explainBriefOf(
  state: TaskState,
  question: PersonEvent,
  connection?: Connection,
): Promise<ExplainBrief> {
  return {
    ...(await buildBrief("ba", state, connection)),
    plan: state.plan?.event.offer()?.markdown ?? "",
    question: question.text,
  };
}

/** Builds what an agent judges, whoever asks: the runner, an MCP client, `check` or `eval`. The last two have no board. */
export function buildBrief(role: "ba", state: TaskState, connection?: Connection): Promise<Brief>;
export function buildBrief(
  role: "architect",
  state: TaskState,
  connection?: Connection,
  repository?: Repository,
): Promise<PlanBrief>;
export async function buildBrief(
  role: AgentRole,
  state: TaskState,
  connection?: Connection,
  repository?: Repository,
): Promise<Brief> {
  const related = connection ? await relatedTasks(connection, state) : [];
  const brief = { ...briefOf(state), ...(related.length > 0 && { related }) };
  if (role === "ba") return brief;
  const openPlans = connection?.workflow.relatedTasks
    ? await otherOpenPlans(connection, state.task.id, repository)
    : [];
  return { ...(await planBriefOf(state, brief, repository)), ...(openPlans.length > 0 && { openPlans }) };
}
