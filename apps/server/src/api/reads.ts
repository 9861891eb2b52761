import { createHash } from "node:crypto";
import type { TaskFailure, TaskStatus } from "@joan-agents/core";
import { Hono } from "hono";
import { etag } from "hono/etag";
import { HTTPException } from "hono/http-exception";
import { type ApiOptions, idOf, noSuchTask, wantsFresh } from "./options.js";
import { type BoardSummary, type TaskDetail, toSummary } from "./shapes.js";

/** Every tab asks for the list each second, so it is written out and hashed once for each change. */
function listWriter(): (
  rows: TaskStatus[],
  failures: Map<string, TaskFailure>,
) => { body: Buffer<ArrayBuffer>; tag: string } {
  let last = { rows: [] as TaskStatus[], failed: "", body: Buffer.alloc(0), tag: "" };
  return (rows, failures) => {
    const failed = JSON.stringify([...failures]);
    if (last.rows !== rows || last.failed !== failed) {
      const body = Buffer.from(
        JSON.stringify(rows.map((row) => ({ ...toSummary(row), failure: failures.get(row.task.id) }))),
      );
      last = { rows, failed, body, tag: `"${createHash("sha256").update(body).digest("base64url")}"` };
    }
    return last;
  };
}

/** The routes through which the page and scripts read the board. */
export function readRoutes({ client, mirror, agents, about }: ApiOptions): Hono {
  const writeList = listWriter();
  return new Hono()
    .get("*", etag())
    .get("/board", async (c) =>
      c.json({ columns: await mirror.columns(), ...about() } satisfies BoardSummary),
    )
    .get("/tasks", async (c) => {
      const { body, tag } = writeList(await mirror.list(wantsFresh(c)), agents.status().failures);
      return c.body(body, 200, { "Content-Type": "application/json", ETag: tag });
    })
    .get("/tasks/:id", async (c) => {
      const view = await mirror.show(c.req.param("id"), wantsFresh(c));
      if (!view) throw noSuchTask(c.req.param("id"));
      const { failures, running, pauseCauses } = agents.status();
      const { id } = view.task;
      const pauseNotice = mirror.pauseNotice(view);
      return c.json({
        ...toSummary(view),
        description: view.task.description,
        failure: failures.get(id),
        workingSince: running.get(id),
        pauseNotice,
        pauseCause: pauseNotice && pauseCauses.get(id),
      } satisfies TaskDetail);
    })
    .get("/tasks/:id/related", async (c) =>
      c.json(await mirror.related(await idOf(c, mirror), wantsFresh(c))),
    )
    .get("/tasks/:id/code", async (c) => c.json(await mirror.code(await idOf(c, mirror), wantsFresh(c))))
    .get("/report", async (c) => {
      const days = c.req.query("days") ?? "";
      if (!/^([1-9]\d{0,4})?$/.test(days))
        throw new HTTPException(400, {
          message: "Give `days` as a whole number, such as 30, or leave it out.",
        });
      return c.json(await mirror.report(days, wantsFresh(c)));
    })
    .get("/tasks/:id/brief", async (c) => {
      const { approved, markdown } = await client.brief(await idOf(c, mirror));
      return c.json({ approved, markdown });
    });
}
