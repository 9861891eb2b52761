import type { Connection } from "../board/connection.js";
import { requireTask } from "../board/inspect.js";
import type { Repository } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import { unlessRefused } from "../errors.js";
import { listAttachedFiles } from "../judge/attachments.js";
import { isAsPlanned, matchItems } from "../plan/checklist.js";
import { type ChecklistItem, checklistOf } from "../plan/description-block.js";
import { inExecutionOrder, type PlanDocument, type Subtask } from "../plan/schema.js";
import { openBlockers } from "../related/dependencies.js";
import { relatedTasks } from "../related/related.js";
import { findDrift } from "../runner/compose.js";
import { repositoryName } from "../setup/public-code.js";
import { conflictsOfTask } from "../team/open-plans.js";
import { wasEditedSince } from "../workflow/changes-since.js";
import type { Drift } from "../workflow/comments.js";
import { plannedSubtasks } from "../workflow/earlier-plan.js";
import type { TaskState } from "../workflow/state.js";
import { readPlannedTask } from "./approved.js";
import { renderBuildBrief } from "./render-brief.js";
import type { BuildBrief } from "./types.js";

/** `undefined` when the files cannot be compared with those that the planner read. */
async function driftOf(plan: PlanDocument, repository: Repository): Promise<Drift | undefined> {
  const isKnown = plan.commit && (await repository.changedSince(plan.commit, [])) !== undefined;
  const drift = await findDrift(plan, repository);
  return isKnown || drift.gone.length > 0 ? drift : undefined;
}

async function closingLineOf(
  connection: Connection,
  task: Task,
  repository?: Repository,
): Promise<string | undefined> {
  const { board, access } = connection;
  if (!board.closingLine) return undefined;
  const own = await unlessRefused(access.read(async (options) => board.repositoryUrls?.(options)));
  const remotes = (await repository?.remoteUrls?.()) ?? [];
  const isOwn = (remote: string): boolean =>
    own?.map(repositoryName).includes(repositoryName(remote)) ?? false;
  return board.closingLine(task, { fromOtherRepository: remotes.length > 0 && !remotes.some(isOwn) });
}

/** A tracker can keep a comment's files apart from its text, so the text alone may not show that there are any. */
async function filesOnTask(connection: Connection, state: TaskState): Promise<string[]> {
  return (await listAttachedFiles(connection, state)).map(({ file, comment }) =>
    comment ? `${file.name}, with a comment by ${comment.author.name}` : file.name,
  );
}

export async function buildBriefOf(
  connection: Connection,
  id: string,
  repository: Repository | undefined,
  guidance: string | undefined,
): Promise<BuildBrief> {
  const planned = await readPlannedTask(connection, await requireTask(connection, id));
  const { state, plan, objection } = planned;
  const { comments: _comments, ...task } = state.task;
  const checklist = checklistOf(task.description);
  const items = checklist?.items ?? [];
  const ordered = inExecutionOrder(plan?.subtasks ?? []);
  const matches = matchItems(ordered, items, plannedSubtasks(state));
  // Before the hand-over, the checklist is of an earlier plan, in which an id may have stood for other work.
  const itemOf = (subtask: Subtask): ChecklistItem | undefined =>
    objection || !state.has("planned") ? matches.get(subtask) : items.find(({ id }) => id === subtask.id);
  const subtasks = ordered.map((subtask) => ({ ...subtask, ticked: itemOf(subtask)?.ticked ?? false }));
  const isChanged = state.plan !== undefined && wasEditedSince(state.plan.event);
  const conflicts = plan ? await conflictsOfTask(connection, state, repository) : [];
  const markdown = renderBuildBrief({
    conflicts,
    files: await filesOnTask(connection, state),
    closingLine: await closingLineOf(connection, task, repository),
    ...planned,
    guidance,
    subtasks,
    checklist: objection
      ? items
      : items.filter((item) => !ordered.some((subtask) => isAsPlanned(item, subtask))),
    requirementsChanged: isChanged,
    parent: (await relatedTasks(connection, state)).find(({ relation }) => relation === "parent"),
    blockers: await openBlockers(connection, state),
    drift: plan && repository && (await driftOf(plan, repository)),
    upstream: await repository?.upstream?.(),
  });
  return {
    task,
    approved: objection === undefined,
    requirementsChanged: isChanged,
    ...(plan && { branch: plan.branch }),
    conflicts,
    subtasks: subtasks.map(({ id, text, ticked }) => ({ id, text, ticked })),
    markdown,
  };
}
