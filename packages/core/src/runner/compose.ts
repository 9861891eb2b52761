// Looks up what the writes of a step depend on, outside the task itself.
import type { Connection } from "../board/connection.js";
import type { Repository } from "../contracts/agent.js";
import type { PlanDocument } from "../plan/schema.js";
import { openBlockers } from "../related/dependencies.js";
import type { BoardProfile, Change } from "../workflow/change.js";
import type { Drift } from "../workflow/comments.js";
import { handOverChange } from "../workflow/hand-over.js";
import type { TaskState } from "../workflow/state.js";
import type { Action, Split } from "../workflow/step.js";
import { writesForAction } from "../workflow/writes-for.js";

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
  const paths = [...new Set(files.map(({ path }) => path))];
  const isNew = (path: string): boolean =>
    files.some((file) => file.path === path && file.action === "create");
  // This comes first, because a repository that follows its upstream fetches for it.
  const changed = (commit && (await repository.changedSince(commit, paths))) || [];
  const existing = await repository.listFiles();
  const gone = paths.filter((path) => !existing.includes(path) && !isNew(path));
  return { gone, changed: paths.filter((path) => changed.includes(path) && !gone.includes(path)) };
}

/** The writes of a step that needs no agent. */
export async function changeForAction(
  runner: Connection & { repository?: Repository },
  state: TaskState,
  step: Exclude<Action, Split>,
  profile: BoardProfile,
): Promise<Change> {
  if (step.type !== "hand-over") return writesForAction(state, step, profile);
  const drift = runner.repository ? await findDrift(step.plan, runner.repository) : { gone: [], changed: [] };
  return handOverChange(state, step, { ...drift, blockers: await openBlockers(runner, state) }, profile);
}
