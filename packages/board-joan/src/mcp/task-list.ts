import { BoardError } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";
import * as z from "zod";
import { isUuid, type JoanApi, looksCapped, readEach } from "../api.js";
import type { TaskRecord } from "../records.js";
import { type Listing, parseListing, parseRecord, type Reply } from "./replies.js";

export type Ask = (tool: string, args: Record<string, unknown>, signal?: AbortSignal) => Promise<Reply>;

const LARGEST_LIMIT = 100;
const WORKFLOW_STATUSES = ["todo", "analyse", "in_progress"];

const actionable = z.object({ queues: z.record(z.string(), z.array(z.object({ task_id: z.string() }))) });

/** Reads each candidate of a listing. A phantom, or what was deleted meanwhile, is left out. */
export async function confirm<T>(
  { candidates, count }: Listing,
  read: (id: string) => Promise<T>,
): Promise<T[]> {
  let phantoms = candidates.length - count;
  const found = await readEach(candidates, async ({ id }) => {
    try {
      return [await read(id)];
    } catch (error) {
      if (failedWith(error, "not-found") || (failedWith(error, "forbidden") && phantoms-- > 0)) return [];
      throw error;
    }
  });
  if (count > 0 && found.every((records) => records.length === 0)) {
    throw new BoardError("unavailable", `joan-mcp listed ${count} item(s), and then found none of them.`);
  }
  return found.flat();
}

/** Lists tasks over MCP, whose list has no columns, no pages, and no way to say that it failed to read Joan's. */
export function taskLister(
  ask: Ask,
  readTask: JoanApi["task"],
  warn: (message: string) => void,
): JoanApi["tasks"] {
  let lastSeen: string | undefined;

  /** Looks for a task by other routes, since "No tasks found" is also what an unknown envelope prints. */
  async function checkEmpty(projectId: string, signal?: AbortSignal): Promise<void> {
    const args = { project_id: projectId, include_payloads: false, include_recovery: false };
    const queued = await ask("get_actionable_tasks", args, signal)
      .then((reply) => Object.values(parseRecord(reply, actionable).queues).flat())
      .catch((error: unknown) => {
        // Not every Joan has this route.
        if (failedWith(error, "not-found", "invalid", "forbidden", "unavailable")) return [];
        throw error;
      });
    const candidates = [lastSeen, queued[0]?.task_id].flatMap((id) => (id && isUuid(id) ? [{ id }] : []));
    const witnesses = await confirm({ count: 0, candidates }, (id) => readTask(id, signal));
    if (witnesses.some((task) => task.project_id === projectId)) {
      throw new BoardError(
        "unavailable",
        "joan-mcp lists no tasks although the project has some: it cannot read this Joan's lists. " +
          "Set JOAN_AUTH_TOKEN to use REST.",
      );
    }
    warn(
      "joan-mcp lists no tasks. It says the same of a list that it cannot read, so use REST if there are some.",
    );
  }

  /** Adds what other queries show to a list that looks cut. Statuses drift, so they may add and never filter. */
  async function widen(listing: Listing, projectId: string, signal?: AbortSignal): Promise<Listing> {
    const candidates = new Map(listing.candidates.map((candidate) => [candidate.id, candidate]));
    const counts: number[] = [];
    for (const status of [undefined, ...WORKFLOW_STATUSES]) {
      const args = { project_id: projectId, limit: LARGEST_LIMIT, status };
      const more = parseListing(await ask("list_tasks", args, signal), "task");
      for (const candidate of more.candidates) candidates.set(candidate.id, candidate);
      counts.push(more.count);
      if (!status && more.count < LARGEST_LIMIT && !looksCapped(more.count)) break;
    }
    if (counts.length > 1) {
      warn(
        "joan-mcp's task list has a suspiciously round length, and it cannot page. " +
          "If the project has more tasks, the agents may miss some: set JOAN_AUTH_TOKEN to use REST.",
      );
    }
    return { count: Math.max(listing.count, ...counts), candidates: [...candidates.values()] };
  }

  return async ({ projectId, number }, signal): Promise<TaskRecord[]> => {
    let listing = parseListing(await ask("list_tasks", { project_id: projectId }, signal), "task");
    if (listing.count === 0) await checkEmpty(projectId, signal);
    if (looksCapped(listing.count)) listing = await widen(listing, projectId, signal);
    const hasPhantoms = listing.candidates.length > listing.count;
    if (number !== undefined) {
      const candidates = listing.candidates.filter((candidate) => (candidate.number ?? number) === number);
      listing = { count: 0, candidates };
    }
    const tasks = await confirm(listing, (id) => readTask(id, signal));
    // A task need not name its project. Its column then places it, or the list does if nothing was forged.
    const own = tasks.filter(({ project_id, column_id }) =>
      project_id ? project_id === projectId : Boolean(column_id) || !hasPhantoms,
    );
    lastSeen = own[0]?.id ?? lastSeen;
    return own;
  };
}
