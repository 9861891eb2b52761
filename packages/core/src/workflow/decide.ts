// The next step follows from a task and its comments alone, so any process can take it.
import type { Task } from "../contracts/task.js";
import type { VerdictEvent } from "../thread/events.js";
import { answersNeedJudging, isOutdated } from "./changes-since.js";
import { decideForPlan, decideWhenPlanned, isSentBack, type Next, READ_ATTACHMENT } from "./decide-plan.js";
import { decideForRecommendation } from "./decide-recommendation.js";
import { explainStep } from "./explain.js";
import { noteOnEarlyApproval } from "./notices.js";
import type { Workflow } from "./options.js";
import { hasOnlyTag, positionOf } from "./position.js";
import { PAUSE_REASONS, strandedBecause, strandedByAccount } from "./reasons.js";
import { formerAccount, type TaskState } from "./state.js";
import type { Idle, Step } from "./step.js";

const JUDGE: Step = { type: "judge", agent: "ba" };

/** The step of a task whose column and tags already decide it, so that its thread need not be fetched. */
export function decideByTagsAlone(task: Task, workflow: Workflow): Idle | undefined {
  const { column, has } = positionOf(task, workflow);

  if (task.closed || !column || !hasOnlyTag(task, workflow)) return { type: "ignore", state: "outside" };
  if (has("paused")) return { type: "ignore", state: "paused" };
  if (column === "todo" && (has("ready") || has("planPendingApproval") || has("planned"))) {
    return strandedBecause("ahead-of-its-column", workflow);
  }
  if (column === "development" && !has("planned")) {
    return has("planPendingApproval")
      ? strandedBecause("moved-before-approval", workflow)
      : { type: "ignore", state: "outside" };
  }
  return undefined;
}

/** A question about the plan is answered only when the workflow has nothing else to do. */
export function decide(state: TaskState): Next {
  const step = decideByTagsAlone(state.task, state.workflow) ?? decideByThread(state);
  const explain = step === READ_ATTACHMENT ? undefined : explainStep(state, step);
  if (explain?.type === "explain" && state.attachment === undefined) return READ_ATTACHMENT;
  return explain ?? step;
}

function decideByThread(state: TaskState): Next {
  const { column, has, milestone, workflow } = state;
  if (state.thread.oversized) return whenOversized(state);
  if (state.hasNewerFormat) return strandedBecause("newer-format", workflow);
  const expectsPlan = !state.plan && (has("planned") || has("planPendingApproval"));
  const expectsQuestions = !milestone && has("needsClarification") && !has("ready") && column === "analyse";
  const account =
    (expectsPlan && formerAccount(state, "plan")) || (expectsQuestions && formerAccount(state, "questions"));
  if (account) return strandedByAccount(account);

  if (has("planned")) return decideWhenPlanned(state);
  if (column === "todo") return inToDo(state);
  if (answersNeedJudging(state)) return JUDGE;
  const isArchitects = has("ready") || has("planPendingApproval") || milestone?.type === "plan";
  return isArchitects || (isSentBack(state) && !has("needsClarification"))
    ? decideForPlan(state)
    : inClarification(state);
}

function inToDo(state: TaskState): Step {
  const { milestone, verdict, has } = state;
  const invalid: Step = { type: "ignore", state: "invalid" };
  if (!verdict || verdict !== milestone) return has("invalid") ? invalid : JUDGE;
  if (isOutdated(state, verdict) || state.split?.done) return JUDGE;
  return verdict.type === "invalid" && has("invalid") ? invalid : { type: "finish", agent: "ba", milestone };
}

function inClarification(state: TaskState): Step {
  const { milestone, has } = state;
  if (milestone?.type === "ready") return { type: "finish", agent: "ba", milestone };
  if (milestone?.type === "questions")
    return decideForRecommendation(state, milestone) ?? afterQuestions(state, milestone);
  return has("needsClarification") ? JUDGE : strandedBecause("untagged", state.workflow);
}

function afterQuestions(state: TaskState, questions: VerdictEvent): Step {
  const finish: Step = { type: "finish", agent: "ba", milestone: questions };
  if (!state.has("needsClarification")) return finish;
  if (isOutdated(state, questions)) return JUDGE;
  if (state.has("clarificationAnswered")) return finish;
  return noteOnEarlyApproval(state, questions) ?? { type: "wait", agent: "ba" };
}

function whenOversized({ column, has, workflow }: TaskState): Step {
  const isArchitects = has("ready") || has("planPendingApproval");
  if (column === "development") return strandedBecause("oversized", workflow);
  if (has("planned")) return strandedBecause("planned-in-analyse", workflow);
  if (column === "analyse" && !isArchitects && !has("needsClarification"))
    return strandedBecause("untagged", workflow);
  return { type: "pause", agent: isArchitects ? "architect" : "ba", reason: PAUSE_REASONS.oversized };
}
