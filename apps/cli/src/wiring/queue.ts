import { type Board, InputError } from "@joan-agents/core";
import type { SharedQueue } from "@joan-agents/queue-bullmq";
import type { Context } from "../context.js";
import { tagKey } from "./board-key.js";
import type { Project } from "./project.js";
import { openProjectJournal } from "./runner.js";

/** Names the board's queue. It leaves out the project's folder, so that all machines with this config agree on it. */
function boardId(project: Project, board: Board): string {
  const { config } = project;
  const tag = tagKey(project);
  const identity =
    board.id === undefined ? [config.projectId, config.board] : [board.id, config.board.apiUrl];
  return JSON.stringify(tag ? [...identity, tag] : identity);
}

/** The shared queue, when `REDIS_URL` or the config's `queue` key asks for one. Nothing of it is loaded otherwise. */
export async function openQueue(
  { env, out }: Context,
  project: Project,
  board: Board,
): Promise<SharedQueue | undefined> {
  const { queue } = project.config;
  const url = env.REDIS_URL?.trim() || queue?.url;
  if (!url && !queue) return undefined;
  if (!url) {
    throw new InputError(`${project.configPath} has a "queue" but no server. Set REDIS_URL or "queue.url".`);
  }
  const { connectQueue } = await import("@joan-agents/queue-bullmq");
  return connectQueue({
    url,
    boardId: boardId(project, board),
    prefix: queue?.prefix,
    leaseMs: queue?.leaseSeconds && queue.leaseSeconds * 1000,
    localLedger: openProjectJournal(project),
    warn: out.warn,
  });
}
