// The report for a team's lead. It reads the board and the ledger, and calls no model.

import pLimit from "p-limit";
import * as z from "zod";
import type { Connection } from "../board/connection.js";
import { inspectIfPresent, inspectOffline, readIfPresent } from "../board/inspect.js";
import { mapTasks } from "../board/open-tasks.js";
import type { Ledger } from "../contracts/ledger.js";
import type { Task } from "../contracts/task.js";
import type { TeamReport } from "../contracts/team.js";
import { DEFAULT_CONCURRENCY } from "../defaults.js";
import { InputError, unlessRefused } from "../errors.js";
import { hasOnlyTag } from "../workflow/position.js";
import { historyOf, type TaskHistory } from "./history.js";

type Row = TaskHistory & Pick<Task, "id" | "key">;

/** Earlier than any comment of the agents. */
const BEGINNING = "2020-01-01T00:00:00.000Z";
/** One of these is in each of the Business Analyst's verdicts. */
const VERDICT_WORDS = ["validated", "clarification", "analysed"];
const MAX_FOUND = 100_000;
const isoDate = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);
const DAY_MS = 86_400_000;

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

function mondayOf(time: number): string {
  const daysSince = (new Date(time).getUTCDay() + 6) % 7;
  return new Date(time - daysSince * DAY_MS).toISOString().slice(0, 10);
}

function weeksOf(analysed: number[], approved: number[]): TeamReport["weeks"] {
  const [verdictWeeks, approvalWeeks] = [analysed.map(mondayOf), approved.map(mondayOf)];
  return [...new Set([...verdictWeeks, ...approvalWeeks])].sort().map((start) => ({
    start,
    analysed: verdictWeeks.filter((week) => week === start).length,
    approved: approvalWeeks.filter((week) => week === start).length,
  }));
}

function figuresOf(rows: Row[], since: number): Omit<TeamReport, "since" | "until" | "cost" | "coverage"> {
  const isIn = (time: number): boolean => time >= since;
  const inPeriod = <T extends { at: number }>(pick: (row: Row) => T[]): T[] =>
    rows.flatMap(pick).filter(({ at }) => isIn(at));
  const analysed = rows.filter(({ verdicts }) => verdicts.some(isIn));
  const questions = inPeriod((row) => row.questions);
  const advice = inPeriod((row) => row.advice);
  const approvals = inPeriod((row) => row.approvals);
  // An old backlog did not wait for the agents before they were set up.
  const firstVerdict = rows.reduce((first, { verdicts }) => Math.min(first, verdicts[0] ?? first), Infinity);
  const start = Math.max(since, Number.isFinite(firstVerdict) ? firstVerdict : since);
  const waited = (who: "people" | "agents"): number =>
    sum(
      rows
        .flatMap(({ waits }) => waits.filter(({ waitsFor }) => waitsFor === who))
        .map(({ from, until }) => Math.max(0, until - Math.max(from, start))),
    );
  return {
    tasks: { analysed: analysed.length, closed: analysed.filter(({ isClosed }) => isClosed).length },
    questions: { asked: questions.length, answered: questions.filter(({ isAnswered }) => isAnswered).length },
    advice: { given: advice.length, taken: advice.filter(({ isTaken }) => isTaken).length },
    plans: {
      written: rows.filter(({ plans }) => plans.some(isIn)).length,
      approved: approvals.length,
      approvedFirstTime: approvals.filter(({ isFirstTry }) => isFirstTry).length,
    },
    waiting: { peopleMs: waited("people"), agentsMs: waited("agents") },
    weeks: weeksOf(
      analysed.flatMap(({ verdicts }) => verdicts.find(isIn) ?? []),
      approvals.map(({ at }) => at),
    ),
  };
}

async function costOf(rows: Row[], since: number, ledger: Ledger): Promise<TeamReport["cost"]> {
  const total = { totalUsd: 0, unpricedTokens: 0 };
  const tasks: { id: string; key: string; costUsd: number }[] = [];
  for (const { id, key, verdicts, plans, accounts } of rows) {
    if (![...verdicts, ...plans].some((time) => time >= since)) continue;
    const spends = await Promise.all(accounts.map((account) => ledger.spentBy(account)));
    const costUsd = sum(spends.map((spend) => spend.costUsd));
    total.totalUsd += costUsd;
    total.unpricedTokens += sum(spends.map((spend) => spend.unpricedTokens));
    if (plans.some((time) => time >= since)) tasks.push({ id, key, costUsd });
  }
  const perPlannedTaskUsd = tasks.length > 0 ? total.totalUsd / tasks.length : null;
  return { ...total, perPlannedTaskUsd, tasks: tasks.sort((a, b) => b.costUsd - a.costUsd) };
}

/** Boards list only their open tasks, so closed ones are found through the feed of changes, or else by a search. */
async function findClosed(
  { board, access }: Connection,
  since: string,
): Promise<{ ids: string[]; note: string }> {
  const changes = await unlessRefused(access.read(async (options) => board.listChanges?.(since, options)));
  const search = { words: VERDICT_WORDS, limit: MAX_FOUND, onlyClosed: true };
  const found =
    !changes && (await unlessRefused(access.read(async (options) => board.searchTasks?.(search, options))));
  const ids = changes?.taskIds ?? (found || []).map(({ id }) => id);
  if (changes || (found && board.local))
    return { ids, note: "Open and closed tasks count. Deleted ones do not." };
  const note = found
    ? "Closed tasks count as far as the board's search finds them."
    : "Only open tasks count, because this board cannot list closed ones.";
  return { ids, note };
}

async function readRows(connection: Connection, since: string): Promise<{ rows: Row[]; note: string }> {
  const { workflow, clock } = connection;
  async function rowOf(task: Task | undefined): Promise<Row | undefined> {
    if (!task || !hasOnlyTag(task, workflow)) return undefined;
    const inspection = await inspectIfPresent(connection, task);
    const history = inspection && historyOf(inspection.state, inspection.step, clock.now());
    return history && { ...history, id: task.id, key: task.key };
  }

  // A thread that came with the listing is reduced at once, so that a large board's threads are never all in memory.
  const open = await mapTasks(connection, { withComments: true }, (task) => {
    const { id, key, comments } = task;
    const inspection = comments && hasOnlyTag(task, workflow) && inspectOffline(connection, task, comments);
    if (!inspection) return { id, unread: task };
    const history = historyOf(inspection.state, inspection.step, clock.now());
    return { id, row: history && { ...history, id, key } };
  });
  const { ids, note } = await findClosed(connection, since);
  const listed = new Set(open.map(({ id }) => id));
  const closed = [...new Set(ids)].filter((id) => !listed.has(id));
  const limit = pLimit(DEFAULT_CONCURRENCY);
  const rows = await Promise.all([
    limit.map(open, async ({ row, unread }) => row ?? rowOf(unread)),
    limit.map(closed, async (id) => rowOf(await readIfPresent(connection, id))),
  ]).finally(limit.clearQueue);
  return { rows: rows.flat().filter((row) => row !== undefined), note };
}

export async function teamReport(
  connection: Connection,
  ledger: Ledger | undefined,
  options: { since?: string | Date },
): Promise<TeamReport> {
  const start = new Date(options.since ?? BEGINNING);
  // `Date` would take "7" for a month of 2001, and move 30 February into March.
  const isMisread = typeof options.since === "string" && !isoDate.safeParse(options.since).success;
  if (isMisread || Number.isNaN(start.getTime()))
    throw new InputError(`"${options.since}" is not a date. Write it like 2026-01-31.`);
  const { rows, note } = await readRows(connection, start.toISOString());
  const { onlyTag } = connection.workflow;
  return {
    since: options.since === undefined ? null : start.toISOString(),
    until: new Date(connection.clock.now()).toISOString(),
    ...figuresOf(rows, start.getTime()),
    cost: ledger ? await costOf(rows, start.getTime(), ledger) : null,
    coverage: [
      `The figures come from the comments on the ${onlyTag ? `tasks that are tagged ${onlyTag}` : "board's tasks"}.`,
      note,
      "Waiting is calendar time, summed over the tasks, from the agents' first verdict on this board to each hand-over.",
      ledger
        ? "Cost is all that was recorded for the tasks that were analysed or planned in the period. Runs that kept their journal elsewhere, such as in CI, are missing."
        : "Cost is not known, because no ledger was given.",
    ],
  };
}
