// The plans of the open tasks. The index notes each plan that it reads, so that comparing plans seldom costs a request.
import pLimit from "p-limit";
import type { Connection } from "../board/connection.js";
import { inspectIfPresent, stateOnBoard, withAttachment } from "../board/inspect.js";
import { type Lookup, mapTasks } from "../board/open-tasks.js";
import type { Repository } from "../contracts/agent.js";
import type { BranchState } from "../contracts/branches.js";
import type { Task } from "../contracts/task.js";
import type { Conflict, OpenPlan, PlannedWork } from "../contracts/team.js";
import { DEFAULT_CONCURRENCY } from "../defaults.js";
import { InputError, unlessRefused } from "../errors.js";
import { hasOnlyTag, positionOf } from "../workflow/position.js";
import type { TaskState } from "../workflow/state.js";
import { PlansByFile } from "./conflicts.js";
import { plannedWorkOf } from "./planned-work.js";
import { withSavedPlans } from "./saved-plans.js";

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
      // A task that cannot be read is reported by its own job, and must not hold up the others.
      const state = (await unlessRefused(inspectIfPresent(connection, task)))?.state;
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
  // A long plan's summary has no room for its files.
  const lacksFiles = (task: Task): boolean => {
    const work = connection.notedPlans.get(task.id)?.work;
    return work !== undefined && !work.isWhole && work.files.length === 0 && isNoted(connection, task);
  };
  await withSavedPlans(connection, tasks.filter(isUnread), async () => {
    if (tasks.filter(isUnread).length > FEW_THREADS) {
      await mapTasks(connection, { withComments: true }, (task) => {
        const { comments } = task;
        if (comments && isUnread(task)) notePlan(connection, stateOnBoard(connection, { task, comments }));
      });
    }
    await readPlans(connection, tasks.filter(isUnread), { isWhole: false });
    await readPlans(connection, tasks.filter(lacksFiles), { isWhole: true });
  });
  return tasks.filter((task) => isNoted(connection, task));
}

async function askGit(
  { notedPlans, warnOnce }: Connection,
  tasks: Task[],
  repository: Repository | undefined,
): Promise<PlannedEntry[]> {
  const entries = tasks.flatMap((task): PlannedEntry | [] => {
    const work = notedPlans.get(task.id)?.work;
    return work ? { task, work, branch: NO_BRANCH } : [];
  });
  const built = entries.filter(({ work }) => work.isHandedOver);
  if (built.length === 0) return entries;
  const states = await repository
    ?.branchStates?.(
      built.map(({ task: { key, title }, work: { branch, commit, files } }) => ({
        key,
        title,
        branch,
        commit,
        files,
      })),
    )
    .catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      warnOnce(`Cannot tell which branches are pushed or merged. ${error.message}`);
      return undefined;
    });
  for (const [at, entry] of built.entries()) entry.branch = states?.[at] ?? NO_BRANCH;
  return entries;
}

/** The tasks with their plans and branches, oldest first. */
async function withBranches(
  connection: Connection,
  tasks: Task[],
  repository?: Repository,
): Promise<PlannedEntry[]> {
  const oldestFirst = tasks.toSorted((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
  const entries = await askGit(connection, oldestFirst, repository);
  // Only the attached plan has the commit that tells its merge from an earlier one.
  const unsure = entries.flatMap(({ task, work, branch }) =>
    !work.isWhole && branch.state === "merged" ? task : [],
  );
  if (unsure.length === 0) return entries;
  await readPlans(connection, unsure, { isWhole: true });
  return askGit(connection, oldestFirst, repository);
}

export async function readOpenPlans(
  connection: Connection,
  repository?: Repository,
): Promise<PlannedEntry[]> {
  return withBranches(connection, await tasksWithPlans(connection), repository);
}

/** Whether other plans can collide with this one. Merged work cannot, and a restricted task is never named beside another. */
const canCollide = ({ task, branch }: PlannedEntry): boolean => branch.state !== "merged" && !task.restricted;

export function plansByFile(entries: PlannedEntry[], total?: number): PlansByFile {
  const plans = entries.filter(canCollide);
  return new PlansByFile(
    plans.map(({ task: { id, key }, work: { files } }) => ({ id, key, files })),
    total,
  );
}

/** The conflicts of a task that has just been read, against a fresh listing of the others. */
export async function conflictsOfTask(
  connection: Connection,
  state: TaskState,
  repository?: Repository,
): Promise<Conflict[]> {
  connection.openTasks.expire();
  const files = notePlan(connection, state)?.files ?? [];
  return plansByFile(await readOpenPlans(connection, repository)).conflictsOf({ id: state.task.id, files });
}

/** Lasts as long as one listing of the board, and tells whether its plans have been read. */
const perListing = (): Lookup & { isRead?: boolean } => ({ add() {}, remove() {} });

/** Compares a plan that is about to be posted with the open plans, and with those that are being posted at this moment. */
export async function conflictsOfNewPlan(
  connection: Connection,
  repository: Repository | undefined,
  id: string,
  files: string[],
): Promise<Conflict[]> {
  const { notedPlans, openTasks, workflow, clock } = connection;
  const listing = await openTasks.lookup(perListing);
  if (!listing.isRead) await tasksWithPlans(connection);
  listing.isRead = true;
  notedPlans.set(id, { work: { files, isWhole: true, isHandedOver: false }, at: clock.now() });

  const sharing: string[] = [];
  let total = 0;
  for (const [other, { work }] of notedPlans) {
    if (work) total++;
    if (work?.files.some((file) => files.includes(file))) sharing.push(other);
  }
  const tasks = await Promise.all(sharing.map((other) => openTasks.get(other)));
  const open = tasks.flatMap((task) => (task && hasOnlyTag(task, workflow) ? task : []));
  return plansByFile(await withBranches(connection, open, repository), total).conflictsOf({ id, files });
}

/** The other open plans, for the Architect to compare with the files that it means to change. */
export async function otherOpenPlans(
  connection: Connection,
  id: string,
  repository?: Repository,
): Promise<OpenPlan[]> {
  const entries = await readOpenPlans(connection, repository);
  const byFile = plansByFile(entries);
  return entries.filter(canCollide).flatMap(({ task, work }) => {
    const files = work.files.filter((file) => byFile.has(file));
    return task.id !== id && files.length > 0 ? { id: task.id, key: task.key, title: task.title, files } : [];
  });
}
