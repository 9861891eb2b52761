// Adds to a task's status what depends on other tasks and on git: its conflicts, and how far its build has come.

import pLimit from "p-limit";
import type { Connection } from "../board/connection.js";
import type { TaskStatus } from "../client/types.js";
import type { Repository } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import type { BuildState, BuildStatus } from "../contracts/team.js";
import { DEFAULT_CONCURRENCY } from "../defaults.js";
import { checklistOf } from "../plan/description-block.js";
import { Dependencies } from "../related/dependencies.js";
import type { WrittenLinks } from "../related/links.js";
import type { TaskState } from "../workflow/state.js";
import { notePlan, plansByFile, readOpenPlans } from "./open-plans.js";

/** A task as an index holds it. */
export interface Surveyed {
  status: TaskStatus;
  /** For a task that is handed over. */
  links?: WrittenLinks;
}

export function tickedOf({ description }: Task): BuildStatus["progress"] {
  const items = checklistOf(description)?.items ?? [];
  return { ticked: items.filter(({ ticked }) => ticked).length, total: items.length };
}

export function buildStateOf({ progress, blockers, branch, check }: Omit<BuildStatus, "state">): BuildState {
  if (branch.state === "merged") return "merged";
  if (check && !check.ok) return "failing";
  if (blockers.length > 0) return "blocked";
  return progress.ticked > 0 || branch.state !== "absent" || check ? "in-progress" : "ready";
}

async function reporterOfSplit(
  { task, state }: TaskStatus,
  dependencies: Dependencies,
): Promise<Partial<TaskStatus>> {
  const reporter = state === "needs-answer" && task.reporter && (await dependencies.originOf(task)).reporter;
  return reporter ? { people: [reporter.name] } : {};
}

/** `dependencies` may be shared between calls, which then share what it has read. */
export async function overviewOf(
  connection: Connection,
  surveyed: Surveyed[],
  dependencies: Dependencies,
  repository: Repository | undefined,
): Promise<TaskStatus[]> {
  const hasPlans = surveyed.some(({ status }) => connection.notedPlans.get(status.task.id)?.work);
  const plans = hasPlans ? await readOpenPlans(connection, repository) : [];
  const byFile = plansByFile(plans);
  const byId = new Map(plans.map((entry) => [entry.task.id, entry]));
  for (const { status, links } of surveyed) if (links) dependencies.noteWritten(status.task.id, links);

  async function complete({ status }: Surveyed): Promise<TaskStatus> {
    const { task } = status;
    const plan = byId.get(task.id);
    const files = plan?.branch.state === "merged" ? [] : plan?.work.files;
    const conflicts = files && { conflicts: byFile.conflictsOf({ id: task.id, files }) };
    if (status.state !== "handed-over")
      return { ...status, ...conflicts, ...(await reporterOfSplit(status, dependencies)) };
    const facts: Omit<BuildStatus, "state"> = {
      progress: tickedOf(task),
      blockers: await dependencies.blockersOf(task),
      branch: plan?.branch ?? { state: "absent" },
      ...(plan?.work.check && { check: plan.work.check }),
    };
    return { ...status, ...conflicts, build: { state: buildStateOf(facts), ...facts } };
  }

  const limit = pLimit(DEFAULT_CONCURRENCY);
  return limit.map(surveyed, complete).finally(limit.clearQueue);
}

/** The overview of one task that has just been read, against a fresh listing of the others. */
export async function overviewOfOne(
  connection: Connection,
  state: TaskState,
  status: TaskStatus,
  repository: Repository | undefined,
): Promise<TaskStatus> {
  if (state.task.closed) return status;
  connection.openTasks.expire();
  notePlan(connection, state);
  const dependencies = new Dependencies(connection, state);
  return (await overviewOf(connection, [{ status }], dependencies, repository))[0] ?? status;
}
