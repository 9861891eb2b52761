import type { Connection } from "../board/connection.js";
import { requireTask } from "../board/inspect.js";
import type { Repository } from "../contracts/agent.js";
import { checklistOf, isDone } from "../plan/description-block.js";
import { type PlanDocument, phaseIndex, type Subtask } from "../plan/schema.js";
import { openBlockers } from "../related/links.js";
import { relatedTasks } from "../related/related.js";
import { findDrift } from "../runner/compose.js";
import { newest } from "../thread/thread.js";
import type { Drift } from "../workflow/comments.js";
import { requirementsChanged } from "../workflow/snapshot.js";
import { readStanding } from "./approved.js";
import { renderBuildBrief } from "./render-brief.js";
import type { BuildBrief } from "./types.js";

/** By phase, and within one after whatever a sub-task depends on. A plan that parses has no cycle. */
function inDependencyOrder(subtasks: Subtask[]): Subtask[] {
  const ordered = new Set<Subtask>();
  function add(subtask: Subtask): void {
    if (ordered.has(subtask)) return;
    for (const needed of subtasks.filter(({ id }) => subtask.dependsOn.includes(id))) add(needed);
    ordered.add(subtask);
  }
  for (const subtask of subtasks.toSorted((a, b) => phaseIndex(a.id) - phaseIndex(b.id))) add(subtask);
  return [...ordered];
}

/** `undefined` when the files cannot be compared with those that the planner read. */
async function driftOf(plan: PlanDocument, repository: Repository): Promise<Drift | undefined> {
  const isKnown = plan.commit && (await repository.changedSince(plan.commit, [])) !== undefined;
  const drift = await findDrift(plan, repository);
  return isKnown || drift.gone.length > 0 ? drift : undefined;
}

export async function buildBriefOf(
  connection: Connection,
  id: string,
  repository: Repository | undefined,
): Promise<BuildBrief> {
  const standing = await readStanding(connection, await requireTask(connection, id));
  const { snapshot, plan, objection } = standing;
  const { comments: _comments, ...task } = snapshot.task;
  const checklist = checklistOf(task.description);
  const items = checklist?.items ?? [];
  // The checklist may be of an earlier plan, in which an id stood for other work.
  const isTicked = (subtask: Subtask, all: Subtask[]): boolean =>
    objection || !snapshot.has("planned")
      ? isDone(subtask, all, items)
      : items.some((item) => item.id === subtask.id && item.ticked);
  const subtasks = inDependencyOrder(plan?.subtasks ?? []).map((subtask, _, all) => ({
    ...subtask,
    ticked: isTicked(subtask, all),
  }));
  const announcement = newest(snapshot.thread, "plan");
  const isChanged = announcement !== undefined && requirementsChanged(snapshot, announcement);
  const markdown = renderBuildBrief({
    ...standing,
    subtasks,
    checklist: items,
    requirementsChanged: isChanged,
    parent: (await relatedTasks(connection, snapshot)).find(({ relation }) => relation === "parent"),
    blockers: await openBlockers(connection, snapshot),
    drift: plan && repository && (await driftOf(plan, repository)),
  });
  return {
    task,
    approved: objection === undefined,
    requirementsChanged: isChanged,
    ...(plan && { branch: plan.branch }),
    subtasks: subtasks.map(({ id, text, ticked }) => ({ id, text, ticked })),
    markdown,
  };
}
