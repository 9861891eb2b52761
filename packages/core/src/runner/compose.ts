// Looks up what the writes of a step depend on, outside the task itself.

import type { Connection } from "../board/connection.js";
import type { Repository } from "../contracts/agent.js";
import type { Pushback } from "../contracts/verdict.js";
import type { PlanDocument } from "../plan/schema.js";
import { openBlockers } from "../related/dependencies.js";
import { withClosedNoted } from "../related/duplicates.js";
import { mentionsFor } from "../team/mentions.js";
import { conflictsOfNewPlan } from "../team/open-plans.js";
import { filesOf } from "../team/planned-work.js";
import { renderPostscript } from "../thread/postscript.js";
import type { BoardProfile, Change } from "../workflow/change.js";
import type { Drift } from "../workflow/comments.js";
import { handOverChange } from "../workflow/hand-over.js";
import type { TaskState } from "../workflow/state.js";
import type { Action, Judgement, Split } from "../workflow/step.js";
import { type Decision, writesForAction, writesForDecision } from "../workflow/writes-for.js";

export async function profileOf({ board, workflow, layout }: Connection): Promise<BoardProfile> {
  const documents = board.documents?.get ? "readable" : board.documents ? "write-only" : "none";
  const hasApprovalTag = (await layout.findTag(workflow.tags.planApproved)) !== undefined;
  return {
    limits: board.limits,
    documents,
    hidesHtmlComments: board.hidesHtmlComments ?? false,
    canSearch: board.searchTasks !== undefined,
    canLink: board.linkTask !== undefined,
    hasApprovalTag,
  };
}

export async function findDrift({ subtasks, commit }: PlanDocument, repository: Repository): Promise<Drift> {
  const files = subtasks.flatMap((subtask) => subtask.files);
  const paths = filesOf({ subtasks });
  const isNew = (path: string): boolean =>
    files.some((file) => file.path === path && file.action === "create");
  // This comes first, because a repository that follows its upstream fetches for it.
  const changed = (commit && (await repository.changedSince(commit, paths))) || [];
  const existing = await repository.listFiles();
  const gone = paths.filter((path) => !existing.includes(path) && !isNew(path));
  return { gone, changed: paths.filter((path) => changed.includes(path) && !gone.includes(path)) };
}

type Source = Connection & { repository?: Repository };

async function postscriptOfPlan(runner: Source, state: TaskState, plan: PlanDocument): Promise<string[]> {
  const conflicts = await conflictsOfNewPlan(runner, runner.repository, state.task.id, filesOf(plan));
  return renderPostscript(await mentionsFor(runner, state, "review"), conflicts);
}

/** The writes that post what an agent decided, with what code adds to it. */
export async function changeForDecision(
  runner: Source,
  state: TaskState,
  step: Judgement,
  decision: Decision,
  profile: BoardProfile,
): Promise<Change> {
  const write = (final: Decision, postscript?: string[]): Change =>
    writesForDecision(state, step, final, { ...profile, postscript });
  async function ask<T extends Pushback>(asked: T): Promise<[T, string[]]> {
    const recommendation = asked.recommendation && (await withClosedNoted(runner, asked.recommendation));
    const mentions = await mentionsFor(runner, state, recommendation?.kind === "split" ? "split" : "answer");
    return [{ ...asked, recommendation }, renderPostscript(mentions, [])];
  }

  if ("plan" in decision) return write(decision, await postscriptOfPlan(runner, state, decision.plan));
  if ("pushback" in decision) {
    const [pushback, postscript] = await ask(decision.pushback);
    return write({ ...decision, pushback }, postscript);
  }
  if (!("verdict" in decision) || decision.verdict.verdict !== "unclear") return write(decision);
  const [verdict, postscript] = await ask(decision.verdict);
  return write({ ...decision, verdict }, postscript);
}

/** The writes of a step that needs no agent. */
export async function changeForAction(
  runner: Source,
  state: TaskState,
  step: Exclude<Action, Split>,
  profile: BoardProfile,
): Promise<Change> {
  if (step.type === "announce")
    return writesForAction(state, step, {
      ...profile,
      postscript: await postscriptOfPlan(runner, state, step.plan),
    });
  if (step.type !== "hand-over") return writesForAction(state, step, profile);
  const drift = runner.repository ? await findDrift(step.plan, runner.repository) : { gone: [], changed: [] };
  return handOverChange(state, step, { ...drift, blockers: await openBlockers(runner, state) }, profile);
}
