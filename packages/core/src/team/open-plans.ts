// The plans of the open tasks. The index notes each plan that it reads, so that comparing plans seldom costs a request.
import pLimit from "p-limit";
import type { Connection } from "../board/connection.js";
import { inspectIfPresent, stateOnBoard, withAttachment } from "../board/inspect.js";
import { mapTasks } from "../board/open-tasks.js";
import type { Repository } from "../contracts/agent.js";
import type { BranchState } from "../contracts/branches.js";
import type { Task } from "../contracts/task.js";
import type { Conflict, PlannedWork } from "../contracts/team.js";
import { DEFAULT_CONCURRENCY } from "../defaults.js";
import { InputError } from "../errors.js";
import { hasOnlyTag, positionOf } from "../workflow/position.js";
import type { TaskState } from "../workflow/state.js";
import { PlansByFile } from "./conflicts.js";
import { plannedWorkOf } from "./planned-work.js";

/** An index reads every task each hour, so what it has noted does not expire. */
const MAX_AGE_MS = 70 * 60_000;
/** With more threads to read than this, a listing is tried first, because some boards send the threads with it. */
const FEW_THREADS = 20;
const NO_BRANCH: BranchState = { state: "absent" };

/** An open task that has a plan. */
export interface PlannedEntry {
  task: Task;
  work: PlannedWork;
  branch: BranchState;
}

const placeOf = ({ column, tags }: Task): string => JSON.stringify([column, tags.toSorted()]);

/** Notes the plan of a task that was just read. */
export function notePlan({ notedPlans, clock }: Connection, state: TaskState): PlannedWork | undefined {
  const work = plannedWorkOf(state);
  notedPlans.set(state.task.id, { work, place: placeOf(state.task), at: clock.now() });
  return work;
}

/** Notes a plan that is about to be posted, so that another one that is written at the same time is compared with it. */
export function noteNewPlan({ notedPlans, clock }: Connection, id: string, files: string[]): void {
  notedPlans.set(id, { work: { files, isWhole: true, isHandedOver: false }, at: clock.now() });
}

function isNoted({ notedPlans, clock }: Connection, task: Task): boolean {
  const noted = notedPlans.get(task.id);
  if (!noted || clock.now() - noted.at >= MAX_AGE_MS) return false;
  return noted.place === undefined || noted.place === placeOf(task);
}

async function readPlans(
  connection: Connection,
  tasks: Task[],
  { isWhole }: { isWhole: boolean },
): Promise<void> {
  const limit = pLimit(DEFAULT_CONCURRENCY);
  await limit
    .map(tasks, async (task) => {
      const state = (await inspectIfPresent(connection, task))?.state;
      if (state) notePlan(connection, isWhole ? await withAttachment(connection, state) : state);
    })
    .finally(limit.clearQueue);
}

/** Reads the plans that have not been noted, and returns the tasks whose plans are now known. */
async function tasksWithPlans(connection: Connection): Promise<Task[]> {
  const { openTasks, workflow } = connection;
  const tasks = (await openTasks.all()).filter((task) => hasOnlyTag(task, workflow));
  const isUnread = (task: Task): boolean => {
    const { has } = positionOf(task, workflow);
    return (has("planPendingApproval") || has("planned")) && !isNoted(connection, task);
  };
  if (tasks.filter(isUnread).length > FEW_THREADS) {
    await mapTasks(connection, { withComments: true }, (task) => {
      const { comments } = task;
      if (comments && isUnread(task)) notePlan(connection, stateOnBoard(connection, { task, comments }));
    });
  }
  await readPlans(connection, tasks.filter(isUnread), { isWhole: false });
  return tasks.filter((task) => isNoted(connection, task));
}

async function withBranches(
  { notedPlans, warnOnce }: Connection,
  tasks: Task[],
  repository: Repository | undefined,
): Promise<PlannedEntry[]> {
  const entries = tasks.flatMap((task): PlannedEntry | [] => {
    const work = notedPlans.get(task.id)?.work;
    return work ? { task, work, branch: NO_BRANCH } : [];
  });
  const built = entries.filter(({ work }) => work.isHandedOver);
  const states = await repository
    ?.branchStates?.(
      built.map(({ task, work }) => ({ key: task.key, branch: work.branch, commit: work.commit })),
    )
    .catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      warnOnce(`Cannot tell which branches are pushed or merged. ${error.message}`);
      return undefined;
    });
  for (const [at, entry] of built.entries()) entry.branch = states?.[at] ?? NO_BRANCH;
  return entries;
}

/** The plans of all open tasks, oldest task first. */
export async function readOpenPlans(
  connection: Connection,
  repository: Repository | undefined,
): Promise<PlannedEntry[]> {
  const tasks = await tasksWithPlans(connection);
  tasks.sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
  const entries = await withBranches(connection, tasks, repository);
  // A long plan's summary has no files, and no summary has the commit that tells a merge from an earlier one.
  const unsure = entries
    .filter(({ work, branch }) => !work.isWhole && (work.files.length === 0 || branch.state === "merged"))
    .map(({ task }) => task);
  if (unsure.length === 0) return entries;
  await readPlans(connection, unsure, { isWhole: true });
  return withBranches(connection, tasks, repository);
}

/** Whether other plans can collide with this one. Merged work cannot, and a restricted task is never named beside another. */
export const canCollide = ({ task, branch }: PlannedEntry): boolean =>
  branch.state !== "merged" && !task.restricted;

export function plansByFile(entries: PlannedEntry[]): PlansByFile {
  const plans = entries.filter(canCollide);
  return new PlansByFile(plans.map(({ task: { id, key }, work: { files } }) => ({ id, key, files })));
}

/** The open plans that collide with this task's, which must have been noted. */
export function conflictsIn(entries: PlannedEntry[], id: string, byFile = plansByFile(entries)): Conflict[] {
  const own = entries.find(({ task }) => task.id === id);
  return own && own.branch.state !== "merged" ? byFile.conflictsOf({ id, files: own.work.files }) : [];
}
