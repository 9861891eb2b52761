import type { Codebase } from "@joan-agents/codebase";
import type { Service, WorkflowClient } from "@joan-agents/core";
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { Mirror } from "./mirror.js";
import type { BoardSummary } from "./shapes.js";

/** What the API's routes work with. */
export interface ApiOptions {
  client: WorkflowClient;
  mirror: Mirror;
  codebase: Codebase | undefined;
  agents: Pick<Service, "status" | "tryNow">;
  about(): Omit<BoardSummary, "columns">;
  /** Called after each write, with the task's id. */
  onWrite(id: string): void;
}

/** A page that is only checking for changes sends the ETag of what it has. */
export const wantsFresh = (c: Context): boolean => c.req.header("If-None-Match") === undefined;

export const noSuchTask = (id: string): HTTPException =>
  new HTTPException(404, { message: `There is no task ${id}.` });

/** The id of the task that a path names by id or by key. */
export async function idOf(c: Context, mirror: Mirror): Promise<string> {
  const given = c.req.param("id") ?? "";
  const id = (await mirror.show(given, false))?.task.id;
  if (id === undefined) throw noSuchTask(given);
  return id;
}
