import { BoardError, boardClient, ModelError } from "@joan-agents/core";
import { systemClock } from "@joan-agents/core/internal";
import { manualClock } from "@joan-agents/core/testing";
import { describe, expect, test, vi } from "vitest";
import { easyAgents, preparedBoard, testApp, until } from "./support.js";

/** Makes a board count as local, without ever reporting a change. */
async function* watch() {}

async function underReview() {
  const { board, person } = await preparedBoard({ watch, local: true });
  const server = testApp({ board, agents: easyAgents().agents, settleMs: 0 });
  const { id } = await (
    await server.post("/tasks", { title: "Export invoices", description: "As CSV." })
  ).json();
  const reaches = (shape) =>
    until(async () => {
      const task = await server.get(`/tasks/${id}`);
      expect(task).toMatchObject(shape);
      return task;
    });
  return { ...server, person, id, reaches, task: await reaches({ state: "needs-review" }) };
}

test("the list is an array of the open tasks, in every column of a local board", async () => {
  const { board, person } = await preparedBoard({ watch, local: true });
  const { get } = testApp({ board, name: "Shop" });
  expect(await get("/tasks")).toEqual([]);

  await person.add({ title: "First" });
  await person.edit((await person.add({ title: "Second" })).id, { column: "Done", addTags: ["bug"] });
  expect(await get("/tasks")).toMatchObject([
    { id: "1", title: "First", column: "To Do", tags: [], state: "to-analyse" },
    { id: "2", title: "Second", column: "Done", tags: ["bug"], state: "outside" },
  ]);
  expect(await get("/board")).toEqual({
    waitingFor: [],
    can: { close: true, setPriority: true, attach: true },
    name: "Shop",
    local: true,
    columns: ["To Do", "Analyse", "Development", "Done"],
  });
});

test("an approval names its revision, and is refused when there is a newer one", async () => {
  const { post, id, task, reaches, person } = await underReview();
  expect((await post(`/tasks/${id}/revise`, { text: "Stream the rows." })).status).toBe(204);
  const revised = await reaches({ state: "needs-review", plan: { number: 2 } });

  expect((await post(`/tasks/${id}/approve`)).status).toBe(400);
  expect((await post(`/tasks/${id}/approve`, { revision: task.plan.revision })).status).toBe(409);
  expect((await person.show(id)).comments).toHaveLength(revised.comments.length);

  expect((await post(`/tasks/${id}/approve`, { revision: revised.plan.revision })).status).toBe(204);
  const { comments } = await reaches({ column: "Development", tags: ["Planned"], state: "handed-over" });
  const said = comments.filter(({ kind }) => kind === "person").map(({ body }) => body);
  expect(said).toEqual([expect.stringMatching(/^@revise-plan\s+Stream the rows\.$/), "@approve-plan"]);
});

test("pausing and resuming is a tag on the board", async () => {
  const { post, id, person } = await underReview();
  await post(`/tasks/${id}/pause`);
  expect((await person.show(id)).task.tags).toContain("Agents-Paused");
  await post(`/tasks/${id}/resume`);
  expect((await person.show(id)).task.tags).toEqual(["Plan-Pending-Approval"]);
});

test("a short file name in a plan opens the planned file, and not another of that name", async () => {
  const { board, person } = await preparedBoard({ watch, local: true });
  const { planner, agents } = easyAgents();
  planner.repository = {
    ...planner.repository,
    listFiles: async () => ["old/invoices.ts", "src/invoices.ts", "app/[id]/page.tsx"],
  };
  planner.plan.mockResolvedValue({
    ...(await planner.plan()),
    analysis: "See `invoices.ts:4` and `app/[id]/page.tsx:9`.",
  });
  const { id } = await person.add({ title: "Export invoices", description: "As CSV." });
  const { get } = testApp({ board, agents, settleMs: 0 });
  await until(async () =>
    expect((await get(`/tasks/${id}/code`)).cited).toMatchObject({
      "invoices.ts": "src/invoices.ts",
      "app/[id]/page.tsx": "app/[id]/page.tsx",
    }),
  );
});

test("a reply to an early approval has a reason without advice about tags", async () => {
  const { board, person } = await preparedBoard({ watch, local: true });
  const { analyst, agents } = easyAgents();
  analyst.analyse.mockResolvedValue({ verdict: "unclear", score: 0.4, questions: [{ text: "Which ones?" }] });
  const { id } = await person.add({ title: "Export invoices", description: "As CSV." });
  const { get, post } = testApp({ board, agents, settleMs: 0 });
  await until(async () => expect((await get(`/tasks/${id}`)).state).toBe("needs-answer"));
  await post(`/tasks/${id}/comments`, { text: "@approve-plan" });
  await until(async () => expect((await get(`/tasks/${id}`)).comments).toHaveLength(3));
  expect((await get(`/tasks/${id}`)).comments[2]).toMatchObject({
    text: expect.stringContaining("tag the task"),
    reason: "There is nothing to approve yet, because the questions above are still open.",
  });
});

test("the board says why the agents are held up", async () => {
  const { board, person } = await preparedBoard();
  await person.add({ title: "Export invoices" });
  const { analyst } = easyAgents();
  analyst.analyse.mockRejectedValue(
    new ModelError("rate-limited", "The budget is spent.", { reason: "budget", retryAfterMs: 3_600_000 }),
  );
  const { get } = testApp({ board, agents: [analyst] });
  await until(async () => expect((await get("/board")).delay).toContain("The budget is spent."));
});

test("Try now is refused during a wait that the model asked for, and counts no failed try", async () => {
  const { board, person } = await preparedBoard({ watch, local: true });
  const { agents, analyst } = easyAgents();
  analyst.analyse.mockRejectedValue(new ModelError("rate-limited", "Slow down.", { retryAfterMs: 600_000 }));
  const { id } = await person.add({ title: "Export invoices" });
  const { get, post } = testApp({ board, agents });
  const failure = { attempts: 1, mustWait: true };
  await until(async () => expect(await get(`/tasks/${id}`)).toMatchObject({ failure }));

  const response = await post(`/tasks/${id}/retry`);
  expect([response.status, (await response.json()).error]).toEqual([
    409,
    expect.stringContaining("Slow down."),
  ]);
  expect(await get(`/tasks/${id}`)).toMatchObject({ failure });
  expect(analyst.analyse).toHaveBeenCalledOnce();
});

test("Pause cancels a model call that hangs, and Resume starts another", async () => {
  const { board, person } = await preparedBoard({ watch, local: true });
  const { agents, analyst } = easyAgents();
  analyst.analyse.mockImplementationOnce(
    (_brief, { signal }) => new Promise((_, reject) => signal.addEventListener("abort", reject)),
  );
  const { id } = await person.add({ title: "Export invoices" });
  const { get, post } = testApp({ board, agents });
  await until(() => expect(analyst.analyse).toHaveBeenCalledOnce());

  await post(`/tasks/${id}/pause`);
  await until(async () => expect(await get(`/tasks/${id}`)).not.toHaveProperty("workingSince"));
  await post(`/tasks/${id}/resume`);
  await until(async () => expect(await get(`/tasks/${id}`)).toMatchObject({ state: "needs-review" }));
});

test("the page and the agents share one watch of the board", async () => {
  const { board } = await preparedBoard({ watch: vi.fn(watch), local: true });
  await testApp({ board, agents: easyAgents().agents }).get("/tasks");
  expect(board.watch).toHaveBeenCalledOnce();
});

test("an edit does not replace text that changed after it began", async () => {
  const { board, person } = await preparedBoard();
  const { api } = testApp({ board });
  const { id } = await person.add({ title: "Title", description: "Theirs" });
  const edit = (body) => api(`/tasks/${id}`, { method: "PATCH", body });

  expect((await edit({ description: "Mine", expected: { description: "Older" } })).status).toBe(409);
  expect((await person.show(id)).task.description).toBe("Theirs");
  expect((await edit({ description: "Mine", expected: { description: "Theirs" } })).status).toBe(204);
  expect((await person.show(id)).task).toMatchObject({ title: "Title", description: "Mine" });
});

test.each([
  ["POST", "/tasks", { title: " " }, 400, /^The title field is empty. Fill it in.$/],
  ["POST", "/tasks", { title: "x", tittle: "y" }, 400, /tittle/],
  ["POST", "/tasks", undefined, 400, /must be JSON/],
  ["POST", "/tasks", { title: "x".repeat(17 * 2 ** 20) }, 413, /over 16 MiB/],
  ["POST", "/tasks/1/comments", { text: "x".repeat(70_000) }, 400, /65,?536/],
  ["PATCH", "/tasks/1", { column: "Nowhere" }, 400, /Nowhere/],
  ["POST", "/tasks/9/comments", { text: "Hello" }, 404, /no task 9/],
  ["GET", "/tasks/9", undefined, 404, /no task 9/],
])("bad request %#, %s %s, is refused with its cause", async (method, path, body, status, message) => {
  const { board, person } = await preparedBoard();
  await person.add({ title: "Title" });
  const response = await testApp({ board }).api(path, { method, body });
  expect([response.status, (await response.json()).error]).toEqual([status, expect.stringMatching(message)]);
});

describe("on a remote tracker", () => {
  test("the page keeps to a rate limit that the agents met", async () => {
    const limit = new BoardError("rate-limited", "Slow down.", { retryAfterMs: 3_600_000 });
    const describe = vi.fn(() => Promise.reject(limit));
    const onEvent = vi.fn();
    const { api } = testApp({ ...(await preparedBoard({ describe })), agents: easyAgents().agents, onEvent });
    await until(() => expect(onEvent).toHaveBeenCalledWith(expect.objectContaining({ type: "backoff" })));
    expect((await api("/tasks")).status).toBe(502);
    expect(describe).toHaveBeenCalledTimes(1);
  });

  async function remote() {
    const { board, stored, person } = await preparedBoard({ parseWebhook: (request) => request.json() });
    for (let n = 1; n <= 30; n++) await person.add({ title: `Task ${n}` });
    const reads = { lists: vi.spyOn(board, "listTasks"), tasks: vi.spyOn(board, "getTask") };
    const time = manualClock();
    const server = testApp({ board, clock: time });
    const check = (path) => server.api(path, { headers: { "If-None-Match": '"older"' } });
    const titles = async () => (await (await check("/tasks")).json()).map(({ title }) => title);
    const announce = (taskIds) =>
      server.request("/webhooks", { method: "POST", body: JSON.stringify({ taskIds }) });
    return { ...server, board, stored, reads, time, check, titles, announce };
  }

  test("twenty tabs cost the same reads as one", async () => {
    async function readsFor(tabs) {
      const { reads, time, check } = await remote();
      for (let second = 0; second < 600; second += 10, time.advance(10_000)) {
        await Promise.all(Array.from({ length: tabs }, () => [check("/tasks"), check("/tasks/1")]).flat());
      }
      return { lists: reads.lists.mock.calls.length, tasks: reads.tasks.mock.calls.length };
    }
    expect(await readsFor(1)).toEqual({ lists: 2, tasks: 20 });
    expect(await readsFor(20)).toEqual({ lists: 2, tasks: 20 });
  });

  test("a tracker's new attachment is listed and served, though the task was read just before", async () => {
    const { board, stored, api, time, check, announce } = await remote();
    board.listAttachments = async (_task, comments) =>
      comments.map(({ id, body }) => ({
        name: body,
        commentId: id,
        read: async () => Buffer.from("<svg/>"),
      }));
    const listed = async () => (await check("/tasks/1/attachments")).json();
    expect(await listed()).toEqual([]);
    time.advance(30_000);
    await check("/tasks/1");
    await stored.addComment("1", { body: "drawing.svg", idempotencyKey: "drawing" });
    await announce(["1"]);

    const [file] = await listed();
    const reply = await api(`/tasks/1/attachments/${file.id}`);
    expect([file.name, reply.headers.get("Content-Type"), await reply.text()]).toEqual([
      "drawing.svg",
      "application/octet-stream",
      "<svg/>",
    ]);
  });

  test("a change costs a read of that task alone, and only once somebody looks", async () => {
    const { stored, reads, titles, announce } = await remote();
    await titles();
    await stored.editTask("2", { title: "Renamed" });
    await stored.moveTask("3", { id: "Done", name: "Done" });
    await announce(["2", "3"]);
    expect(reads.tasks).not.toHaveBeenCalled();

    expect((await titles()).slice(0, 3)).toEqual(["Task 1", "Renamed", "Task 4"]);
    await titles();
    expect([reads.lists.mock.calls.length, reads.tasks.mock.calls.length]).toEqual([1, 2]);
  });

  test("many changes wait for one survey, but a person's own shows at once", async () => {
    const { stored, reads, time, titles, announce, post } = await remote();
    await titles();
    const ids = Array.from({ length: 30 }, (_, n) => String(n + 1));
    for (const id of ids) await stored.editTask(id, { title: "Renamed" });
    await announce(ids);
    await post("/tasks", { title: "Mine" });
    expect((await titles()).slice(-2)).toEqual(["Task 30", "Mine"]);

    time.advance(60_000);
    expect(new Set(await titles())).toEqual(new Set(["Renamed", "Mine"]));
    expect([reads.lists.mock.calls.length, reads.tasks.mock.calls.length]).toEqual([2, 1]);
  });

  test("a failure is reported as the tracker's, and not tried again by every tab", async () => {
    const { reads, time, api, logs } = await remote();
    reads.lists.mockImplementationOnce(() => {
      throw new BoardError("forbidden", "The token may not list tasks.");
    });
    for (let tab = 0; tab < 5; tab++) {
      const response = await api("/tasks");
      expect([response.status, await response.json()]).toEqual([
        502,
        { error: "The token may not list tasks." },
      ]);
    }
    expect(logs).toHaveLength(1);
    time.advance(15_000);
    expect((await api("/tasks")).status).toBe(200);
    expect(reads.lists).toHaveBeenCalledTimes(2);
  });

  test("the page reuses the agents' listing, and does not follow the feed a second time", async () => {
    const { board, person } = await preparedBoard();
    await person.add({ title: "Export invoices" });
    const reads = [vi.spyOn(board, "listTasks"), vi.spyOn(board, "listChanges")];
    const { get } = testApp({ board, agents: easyAgents().agents });
    await until(async () => expect(await get("/tasks")).toMatchObject([{ state: "needs-review" }]));
    expect(reads.map(({ mock }) => mock.calls.length)).toEqual([1, 1]);
  });

  test("an unchanged list is not sent again", async () => {
    const { api } = await remote();
    const tag = (await api("/tasks")).headers.get("ETag");
    expect((await api("/tasks", { headers: { "If-None-Match": tag } })).status).toBe(304);
  });
});

test("a model that refuses its key leaves the server up, which tells the failure and tries again on request", async () => {
  const { board, person } = await preparedBoard({ watch, local: true });
  const { agents, analyst } = easyAgents();
  analyst.analyse.mockRejectedValueOnce(new ModelError("auth", "The key was refused."));
  const { id } = await person.add({ title: "Export invoices" });
  // Its waits never end, so only the request can start another try.
  const clock = { ...systemClock, sleep: (_, signal) => systemClock.sleep(Number.POSITIVE_INFINITY, signal) };
  const { get, post } = testApp({ board, agents, clock });

  const failure = {
    message: "The key was refused.",
    remedy: expect.any(String),
    nextTryAt: expect.any(String),
  };
  await until(async () => expect(await get("/tasks")).toMatchObject([{ id, failure }]));
  expect(await get(`/tasks/${id}`)).toMatchObject({ failure });
  expect(await get("/board")).toMatchObject({ waitingFor: [{ service: "ba", ...failure }] });

  const other = await (await post("/tasks", { title: "Print receipts" })).json();
  await until(async () => expect(await get(`/tasks/${other.id}`)).toMatchObject({ failure }));

  expect((await post(`/tasks/${id}/retry`)).status).toBe(204);
  const planned = expect.objectContaining({ state: "needs-review" });
  await until(async () => expect(await get("/tasks")).toEqual([planned, planned]));
  await until(async () => expect(JSON.stringify(await get("/tasks"))).not.toContain("failure"));
  expect(await get("/board")).toEqual(expect.objectContaining({ waitingFor: [] }));
  expect(await get("/board")).not.toHaveProperty("delay");
});

test("a large board is not read again while its feed shows few changes", async () => {
  const { board, stored, person } = await preparedBoard({ local: true });
  for (let n = 1; n <= 201; n++) await person.add({ title: `Task ${n}` });
  const lists = vi.spyOn(board, "listTasks");
  const { get } = testApp({ board });
  await get("/tasks");
  lists.mockClear();

  await stored.editTask("2", { title: "Renamed" });
  await stored.closeTask("1");
  const tasks = await get("/tasks");
  expect([tasks.length, tasks[0].title, lists.mock.calls.length]).toEqual([200, "Renamed", 0]);
});

test("a text that was begun on another revision is refused if it would act on the plan", async () => {
  const { post, id, task, reaches } = await underReview();
  await post(`/tasks/${id}/revise`, { text: "Stream the rows." });
  await reaches({ state: "needs-review", plan: { number: 2, previous: { number: 1 } } });
  const status = async (route, text) =>
    (await post(`/tasks/${id}/${route}`, { text, seen: { plan: task.plan.revision } })).status;

  expect(await status("comments", "LGTM @approve-plan")).toBe(409);
  expect(await status("revise", "Drop DEV-1.")).toBe(409);
  expect(await status("explain", "Why DEV-1?")).toBe(409);
  expect(await status("comments", "Thanks.")).toBe(204);
});

test("a comment that is sent again with its key is posted once, on a board that ignores keys", async () => {
  const { board, stored, person } = await preparedBoard();
  const { id } = await person.add({ title: "Title" });
  let count = 0;
  board.addComment = (task, { body }) => stored.addComment(task, { body, idempotencyKey: `${count++}` });
  const { post } = testApp({ board });
  const send = () => post(`/tasks/${id}/comments`, { text: "Hello", idempotencyKey: "one-attempt" });
  expect((await Promise.all([send(), send()])).map(({ status }) => status)).toEqual([204, 204]);
  expect((await person.show(id)).comments).toHaveLength(1);
});

test("after a restart, a repeat finds what its first attempt wrote, and nothing older", async () => {
  const { board, stored, person } = await preparedBoard();
  board.createTask = (draft) => stored.createTask({ ...draft, idempotencyKey: undefined });
  board.addComment = (id, { body }) => stored.addComment(id, { body, idempotencyKey: crypto.randomUUID() });
  async function sendToNewServer(firstSentAt?: number) {
    const { post } = testApp({ board });
    const repeat = { idempotencyKey: "one-attempt", firstSentAt: firstSentAt && new Date(firstSentAt) };
    await post("/tasks", { title: "Title", ...repeat });
    await post("/tasks/1/comments", { text: "1: yes", ...repeat });
    return [(await person.list()).length, (await person.show("1")).comments.length];
  }
  const began = Date.now();
  expect(await sendToNewServer()).toEqual([1, 1]);
  expect(await sendToNewServer(began)).toEqual([1, 1]);
  expect(await sendToNewServer(began + 600_000)).toEqual([2, 2]);
});

test("a stranded task can be planned, and given a priority", async () => {
  const { board, person } = await preparedBoard({ watch, local: true });
  const { id } = await person.add({
    title: "Export invoices",
    description: "## Acceptance criteria\n- It exports",
  });
  await person.edit(id, { column: "Analyse", addTags: ["Planned"] });
  const { api, get, post } = testApp({ board, agents: easyAgents().agents });
  expect(await get(`/tasks/${id}`)).toMatchObject({ state: "stranded" });
  await api(`/tasks/${id}`, { method: "PATCH", body: { priority: "urgent" } });
  await post(`/tasks/${id}/plan`);
  await until(async () =>
    expect(await get(`/tasks/${id}`)).toMatchObject({ state: "needs-review", priority: "urgent" }),
  );
});

test("a retried comment is not taken for the same words from someone else", async () => {
  const us = { id: "owner", name: "owner", bot: false, trusted: true };
  const { board, person } = await preparedBoard({ account: async () => us });
  await person.add({ title: "Title" });
  await person.comment("1", "Yes.", { author: { ...us, id: "ana", name: "Ana" } });
  const retry = { text: "Yes.", idempotencyKey: "one-attempt", firstSentAt: new Date() };
  await testApp({ board }).post("/tasks/1/comments", retry);
  expect((await person.show("1")).comments.map(({ author }) => author.id)).toEqual(["ana", "owner"]);
});

test("a revision is kept whole, and one that an earlier release replaced still has its sub-tasks", async () => {
  const { board, person } = await preparedBoard({ watch, local: true });
  const { id } = await person.add({ title: "Export invoices" });
  const { post, get } = testApp({ board, agents: easyAgents().agents });
  await until(async () => expect((await get(`/tasks/${id}`)).state).toBe("needs-review"));
  const { document } = (await person.show(id)).plan;
  await post(`/tasks/${id}/revise`, { text: "Use semicolons." });
  await until(async () => expect((await person.show(id)).plan.previous).toEqual({ ...document, number: 1 }));

  const getNewest = (taskId, name) =>
    name === `plan-${id}.md` ? board.documents.get(taskId, name) : undefined;
  const { plan } = await boardClient({
    board: { ...board, documents: { ...board.documents, get: getNewest } },
  }).show(id);
  expect(plan.previous).toEqual({
    number: 1,
    subtasks: document.subtasks.map((each) => ({ ...each, covers: [] })),
  });
});
