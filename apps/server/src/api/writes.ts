import { type CommentOptions, ConflictError, type Task } from "@joan-agents/core";
import { type Context, Hono } from "hono";
import { limitBody } from "../body.js";
import { bodies, bodyOf } from "./bodies.js";
import { type ApiOptions, idOf } from "./options.js";
import { onceByKey } from "./repeats.js";

// This leaves room for 10 MiB of attached files in base64, or for the longest description that a board holds.
const BODY_LIMIT_MIB = 16;

/** Each write is an ordinary comment, tag or edit. */
export function writeRoutes({ client, mirror, agents, about, onWrite }: ApiOptions): Hono {
  const once = { task: onceByKey<Task>(), comment: onceByKey<void>() };

  /** A write that failed may still have been applied, so the task is read again either way. */
  async function write(c: Context, act: (id: string) => Promise<unknown>): Promise<Response> {
    const id = await idOf(c, mirror);
    await act(id).finally(() => onWrite(id));
    return c.body(null, 204);
  }

  /** Posts a comment once, however often its request is repeated. */
  function postOnce(
    c: Context,
    { firstSentAt, ...options }: CommentOptions & { firstSentAt?: string },
    post: (id: string, options: CommentOptions) => Promise<void>,
  ): Promise<Response> {
    return write(c, (id) => {
      const idempotencyKey =
        options.idempotencyKey && `${c.req.path.split("/").at(-1)}:${id}:${options.idempotencyKey}`;
      return once.comment({ idempotencyKey, firstSentAt }, (unlessPostedSince) =>
        post(id, { ...options, idempotencyKey, unlessPostedSince }),
      );
    });
  }

  const say = (how: "comment" | "revise" | "explain") => async (c: Context) => {
    const { text, ...request } = await bodyOf(c, bodies.comment);
    return postOnce(c, request, (id, options) => client[how](id, text, options));
  };

  const approve = (how: "approve" | "approveSplit", refusal: string) => async (c: Context) => {
    const { revision } = await bodyOf(c, bodies.approve);
    return write(c, async (id) => {
      if (!(await client[how](id, { revision }))) throw new ConflictError(`${refusal} Nothing was approved.`);
    });
  };

  async function refuseIfEdited(
    id: string,
    expected: { title?: string; description?: string },
  ): Promise<void> {
    const task = (await client.show(id))?.task;
    for (const field of ["title", "description"] as const) {
      if (task && expected[field] !== undefined && expected[field] !== task[field])
        throw new ConflictError(`The ${field} changed while you were editing. Nothing was saved.`);
    }
  }

  return new Hono()
    .use(limitBody(BODY_LIMIT_MIB))
    .post("/tasks", async (c) => {
      const { firstSentAt, ...task } = await bodyOf(c, bodies.add);
      const { id, key } = await once.task({ ...task, firstSentAt }, async (since) => {
        // A local board knows a repeat by its key, and so never mistakes someone else's task for it.
        const tasks = since && !about().local ? await client.list() : [];
        const isIt = ({ title, createdAt }: Task): boolean =>
          title.trim() === task.title.trim() && Date.parse(createdAt) > Date.parse(since ?? "");
        return tasks.findLast(isIt) ?? client.add(task);
      });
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
    .post("/tasks/:id/comments", say("comment"))
    .post("/tasks/:id/answers", async (c) => {
      const { answers, ...request } = await bodyOf(c, bodies.answers);
      return postOnce(c, request, (id, options) => client.answer(id, answers, options));
    })
    .post("/tasks/:id/revise", say("revise"))
    .post("/tasks/:id/explain", say("explain"))
    .post("/tasks/:id/approve", approve("approve", "That revision is no longer the plan under review."))
    .post("/tasks/:id/approve-split", approve("approveSplit", "That split is no longer the one proposed."))
    .post("/tasks/:id/plan", async (c) => {
      const options = await bodyOf(c, bodies.plan);
      return write(c, (id) => client.requestPlan(id, options));
    })
    .post("/tasks/:id/tick", async (c) => {
      const { subtask } = await bodyOf(c, bodies.tick);
      return write(c, (id) => client.tick(id, subtask));
    })
    .post("/tasks/:id/retry", async (c) => {
      await agents.tryNow(await idOf(c, mirror));
      return c.body(null, 204);
    })
    .post("/tasks/:id/close", (c) => write(c, (id) => client.closeTask(id)))
    .post("/tasks/:id/pause", (c) => write(c, (id) => client.setPaused(id, true)))
    .post("/tasks/:id/resume", (c) => write(c, (id) => client.setPaused(id, false)));
}
