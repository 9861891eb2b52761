// Reads tasks from the board, and reduces each to an entry of the index.

import pLimit from "p-limit";
import type { Connection } from "../board/connection.js";
import { type Inspection, inspectIfPresent, inspectOffline } from "../board/inspect.js";
import { mapTasks, withoutComments } from "../board/open-tasks.js";
import { byRank, type Rank, rankOf } from "../board/rank.js";
import type { TaskStatus } from "../client/types.js";
import { statusOf } from "../client/views.js";
import type { AgentRole } from "../contracts/agent.js";
import type { TaskQuery } from "../contracts/board.js";
import type { Task } from "../contracts/task.js";
import { DEFAULT_CONCURRENCY } from "../defaults.js";
import { BoardError, isFatal, messageOf } from "../errors.js";
import { type WrittenLinks, writtenLinksOf } from "../related/links.js";
import { notePlan } from "../team/open-plans.js";
import type { Surveyed } from "../team/overview.js";
import { decideByTagsAlone } from "../workflow/decide.js";
import type { ColumnNames } from "../workflow/options.js";
import { hasOnlyTag, positionOf } from "../workflow/position.js";
import { isJudgement, isWork, type Step } from "../workflow/step.js";

const COLUMNS_OF: Record<AgentRole, (keyof ColumnNames)[]> = {
  ba: ["todo", "analyse"],
  architect: ["analyse", "development"],
};

/** What the index knows about one open task. */
export interface IndexEntry extends Pick<Task, "id" | "key" | "title"> {
  rank: Rank;
  /** The agent whose queue the task is in, and what it needs next. Absent when no agent will touch the task. */
  next?: { agent: AgentRole; need: "judgement" | "writes" | "person" };
  /** Absent from an entry that was restored from an earlier process. */
  status?: TaskStatus;
  /** For a task that is handed over. */
  links?: WrittenLinks;
}

/** Which tasks to read, and how. */
export interface ScanOptions {
  /** Threads are read only in the columns that these agents work in. */
  roles: readonly AgentRole[];
  concurrency: number;
  /** Whether a thread that cannot be read for now fails the whole scan. Otherwise it fails only its task. */
  isStrict?: boolean;
}

function nextOf(step: Step): IndexEntry["next"] {
  if (isWork(step)) return { agent: step.agent, need: isJudgement(step) ? "judgement" : "writes" };
  return step.type === "wait" ? { agent: step.agent, need: "person" } : undefined;
}

function entryOfStep(
  connection: Connection,
  task: Task,
  step: Step,
  status = statusOf(task, step),
): IndexEntry {
  const { id, key, title } = task;
  return { id, key, title, rank: rankOf(task, connection), next: nextOf(step), status };
}

export function entryOf(connection: Connection, { state, step }: Inspection): IndexEntry {
  const status = statusOf(state.task, step, state);
  notePlan(connection, state);
  const links = status.state === "handed-over" ? writtenLinksOf(state) : undefined;
  return { ...entryOfStep(connection, state.task, step, status), links };
}

/** A task that cannot be read goes to the agent that its tags suggest, whose job tries again and reports the failure. */
function unreadableEntry(connection: Connection, task: Task, error: unknown): IndexEntry {
  const { has } = positionOf(task, connection.workflow);
  const agent = has("ready") || has("planPendingApproval") || has("planned") ? "architect" : "ba";
  const step: Step = { type: "stranded", problem: "Its thread cannot be read.", remedy: messageOf(error) };
  return { ...entryOfStep(connection, task, step), next: { agent, need: "writes" } };
}

/** The entry of a task that needs no further request. */
function entryOffline(connection: Connection, task: Task): IndexEntry | undefined {
  const step = decideByTagsAlone(task, connection.workflow);
  if (step) return entryOfStep(connection, task, step);
  const inspection = task.comments && inspectOffline(connection, task, task.comments);
  return inspection && entryOf(connection, inspection);
}

/** Reads as much more of a task as its entry depends on. Resolves with `undefined` when the task is gone. */
export async function examine(
  connection: Connection,
  task: Task,
  { isStrict }: ScanOptions,
): Promise<IndexEntry | undefined> {
  const step = decideByTagsAlone(task, connection.workflow);
  if (step) return entryOfStep(connection, task, step);
  try {
    const inspection = await inspectIfPresent(connection, task);
    return inspection && entryOf(connection, inspection);
  } catch (error) {
    connection.signal?.throwIfAborted();
    const isLasting = error instanceof BoardError && error.kind === "invalid";
    if (isFatal(error) || (isStrict && !isLasting)) throw error;
    return unreadableEntry(connection, task, error);
  }
}

/** Whether a task is in one of these agents' columns, and has the `onlyTag` if there is one. */
export function isInScope({ workflow }: Connection, task: Task, roles: readonly AgentRole[]): boolean {
  const { column } = positionOf(task, workflow);
  return hasOnlyTag(task, workflow) && roles.some((role) => COLUMNS_OF[role].some((name) => name === column));
}

/** The query for the tasks that are in scope, or `undefined` when there can be none. Throws for a missing column. */
async function scopeQuery(
  connection: Connection,
  roles: readonly AgentRole[],
): Promise<TaskQuery | undefined> {
  const { layout, workflow } = connection;
  for (const name of Object.values(workflow.columns)) await layout.column(name);
  const keys = new Set(roles.flatMap((role) => COLUMNS_OF[role]));
  const columns = await Promise.all([...keys].map((key) => layout.column(workflow.columns[key])));
  if (!workflow.onlyTag) return { columns };
  const tag = await layout.findTag(workflow.onlyTag);
  if (tag) return { columns, tag };
  const message = `workflow.onlyTag is "${workflow.onlyTag}", and the board has no such tag. \`joan-agents init\` creates it.`;
  connection.emit({ type: "warning", message });
  return undefined;
}

/**
 * Lists the board once, and returns an entry for each task. With `wholeBoard` it lists the tasks outside the workflow
 * too, and the connection's open tasks reuse that listing.
 */
export async function scanBoard(
  connection: Connection,
  options: ScanOptions & { wholeBoard?: boolean },
): Promise<IndexEntry[]> {
  const { layout, openTasks, workflow } = connection;
  const { roles, concurrency, wholeBoard } = options;
  layout.forget();
  const scope = await scopeQuery(connection, roles);
  const query = wholeBoard ? {} : scope;
  if (!query) return [];

  // A thread that came with the listing is reduced at once, so that the threads of a large board are never all in memory.
  const listed = await mapTasks(connection, { ...query, withComments: true }, (task) => {
    const isAnotherAgents = !isInScope(connection, task, roles) && !decideByTagsAlone(task, workflow);
    const entry = isAnotherAgents ? undefined : entryOffline(connection, task);
    const unread = entry || isAnotherAgents ? undefined : task;
    return { task: entry?.status?.task ?? withoutComments(task), entry, unread };
  });
  if (wholeBoard) openTasks.replace(listed.map(({ task }) => task));

  const limit = pLimit(concurrency);
  const entries = await Promise.all(
    listed.map(({ entry, unread }) => (unread ? limit(() => examine(connection, unread, options)) : entry)),
  ).finally(limit.clearQueue);
  return entries.filter((entry) => entry !== undefined);
}

/** Where each of the workflow's tasks stands now, in queue order. */
export async function survey(connection: Connection): Promise<TaskStatus[]> {
  const roles = ["ba", "architect"] as const;
  const entries = await scanBoard(connection, { roles, concurrency: DEFAULT_CONCURRENCY, isStrict: true });
  return entries.sort(byRank).flatMap(({ status }) => status ?? []);
}

/** Like `survey`, from a listing of the whole board that the connection's open tasks then reuse. */
export async function surveyAll(connection: Connection, roles: readonly AgentRole[]): Promise<Surveyed[]> {
  const options = { roles, concurrency: DEFAULT_CONCURRENCY, isStrict: true, wholeBoard: true };
  connection.notedPlans.clear();
  const surveyed: Surveyed[] = [];
  for (const listed of (await scanBoard(connection, options)).sort(byRank)) {
    // Only its thread tells since when a task has been paused.
    const paused =
      listed.status?.state === "paused" && (await inspectIfPresent(connection, listed.status.task));
    const { status, links } = paused ? entryOf(connection, paused) : listed;
    if (status && isInScope(connection, status.task, roles)) surveyed.push({ status, links });
  }
  return surveyed;
}
