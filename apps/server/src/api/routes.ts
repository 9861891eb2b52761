import type { BoardClient, Service } from "@joan-agents/core";
import { type Context, Hono } from "hono";
import { etag } from "hono/etag";
import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import { readBody } from "../body.js";
import type { Mirror } from "./mirror.js";
import { type BoardSummary, toDetail } from "./shapes.js";

// Room for the longest description that a board holds, as JSON.
const BODY_LIMIT_MIB = 8;

const filled = z.string().refine((text) => text.trim() !== "", "must not be empty");
const texts = { title: z.string().optional(), description: z.string().optional() };

const bodies = {
  add: z.strictObject({
    title: filled,
    description: z.string().optional(),
    priority: z.enum(["urgent", "high", "medium", "low", "none"]).optional(),
  }),
  edit: z.strictObject({
    ...texts,
    title: filled.optional(),
    column: filled.optional(),
    expected: z.strictObject(texts).optional(),
  }),
  comment: z.strictObject({ text: filled }),
  approve: z.strictObject({ revision: filled }),
};

async function bodyOf<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const text = (await readBody(c.req.raw, BODY_LIMIT_MIB)).toString();
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new HTTPException(400, { message: "The body must be JSON." });
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`);
  throw new HTTPException(400, { message: faults.join("; ") });
}

/** A page that is only checking for news sends the tag of what it has. */
const wantsFresh = (c: Context): boolean => c.req.header("If-None-Match") === undefined;

const noSuchTask = (id: string): HTTPException =>
  new HTTPException(404, { message: `There is no task ${id}.` });

interface ApiOptions {
  client: BoardClient;
  mirror: Mirror;
  agents: Pick<Service, "status" | "tryNow">;
  about(): Omit<BoardSummary, "columns" | "waitingFor">;
  /** Called after each write, with the task's id. */
  onWrite(id: string): void;
}

/** The board for the page and for scripts. Each write is an ordinary comment, tag or edit. */
export function apiRoutes({ client, mirror, agents, about, onWrite }: ApiOptions): Hono {
  async function idOf(c: Context): Promise<string> {
    const given = c.req.param("id") ?? "";
    const id = (await mirror.show(given, false))?.task.id;
    if (id === undefined) throw noSuchTask(given);
    return id;
  }

  /** A write that failed may still have been applied, so the task is read again either way. */
  async function write(c: Context, act: (id: string) => Promise<void>): Promise<Response> {
    const id = await idOf(c);
    await act(id).finally(() => onWrite(id));
    return c.body(null, 204);
  }

  async function refuseIfEdited(
    id: string,
    expected: { title?: string; description?: string },
  ): Promise<void> {
    const task = (await client.show(id))?.task;
    for (const field of ["title", "description"] as const) {
      if (task && expected[field] !== undefined && expected[field] !== task[field]) {
        throw new HTTPException(409, {
          message: `The ${field} changed while you were editing. Nothing was saved.`,
        });
      }
    }
  }

  return new Hono()
    .get("*", etag())
    .get("/board", async (c) =>
      c.json({
        ...about(),
        waitingFor: agents.status().waitingFor,
        columns: await mirror.columns(),
      } satisfies BoardSummary),
    )
    .get("/tasks", async (c) => {
      const tasks = await mirror.list(wantsFresh(c));
      const { failures } = agents.status();
      return c.json(tasks.map((task) => ({ ...task, failure: failures.get(task.id) })));
    })
    .get("/tasks/:id", async (c) => {
      const view = await mirror.show(c.req.param("id"), wantsFresh(c));
      if (!view) throw noSuchTask(c.req.param("id"));
      return c.json({ ...toDetail(view), failure: agents.status().failures.get(view.task.id) });
    })
    .post("/tasks", async (c) => {
      const { id, key } = await client.add(await bodyOf(c, bodies.add));
      onWrite(id);
      return c.json({ id, key }, 201);
    })
    .patch("/tasks/:id", async (c) => {
      const { expected, ...changes } = await bodyOf(c, bodies.edit);
      return write(c, async (id) => {
        if (expected) await refuseIfEdited(id, expected);
        await client.edit(id, changes);
      });
    })
    .post("/tasks/:id/comments", async (c) => {
      const { text } = await bodyOf(c, bodies.comment);
      return write(c, (id) => client.comment(id, text));
    })
    .post("/tasks/:id/approve", async (c) => {
      const { revision } = await bodyOf(c, bodies.approve);
      return write(c, async (id) => {
        if (await client.approve(id, { revision })) return;
        const message = "That revision is no longer the plan under review. Nothing was approved.";
        throw new HTTPException(409, { message });
      });
    })
    .post("/tasks/:id/approve-split", async (c) => {
      const { revision } = await bodyOf(c, bodies.approve);
      return write(c, async (id) => {
        if (await client.approveSplit(id, { revision })) return;
        const message = "That split is no longer the one proposed. Nothing was approved.";
        throw new HTTPException(409, { message });
      });
    })
    .post("/tasks/:id/revise", async (c) => {
      const { text } = await bodyOf(c, bodies.comment);
      return write(c, (id) => client.revise(id, text));
    })
    .post("/tasks/:id/retry", async (c) => {
      await agents.tryNow(await idOf(c));
      return c.body(null, 204);
    })
    .post("/tasks/:id/pause", (c) => write(c, (id) => client.setPaused(id, true)))
    .post("/tasks/:id/resume", (c) => write(c, (id) => client.setPaused(id, false)));
}
