import { describe, expect, it } from "vitest";
import { customBoard, localProject, READY_TASK } from "./support/boards.js";

const IMPORT = ["task", "import", "tasks.json"];
const backlog = { "tasks.json": [READY_TASK, { id: "2", title: "Make it faster" }] };

describe("the workflow, by commands", () => {
  it("goes from a file to a hand-over", async () => {
    const project = localProject({ workflow: { approvers: ["ann@example.com"] } }, backlog);
    expect(await project.json(IMPORT)).toEqual({ imported: 2, skipped: 0 });

    expect((await project.run(["ba"])).stdout).toContain(
      "BA single pass complete:\n- Processed: 2 tasks\n- Tagged Ready: 1\n- Need Clarification: 1\n- Awaiting Response: 0\n",
    );
    const { stdout } = await project.run(["architect"]);
    expect(stdout).toMatch(/^Created plan for 'Export invoices as CSV', awaiting approval \(#1\)$/m);
    expect(stdout).toContain(
      "Architect single pass complete:\n- Plans created: 1\n- Plans approved: 0\n- Awaiting approval: 1",
    );
    expect((await project.json(["status"])).tasks).toMatchObject([
      { id: "2", state: "needs-answer", waitsFor: "people" },
      { id: "1", state: "needs-review", waitsFor: "people" },
    ]);

    expect(
      await project.json([
        "task",
        "revise",
        "1",
        "- Add a test for an empty list",
        "--as",
        "ann@example.com",
      ]),
    ).toMatchObject({
      planPending: true,
    });
    expect((await project.json(["run", "--task", "1"])).tasks).toMatchObject([{ outcome: "plan-revised" }]);
    await project.json(["task", "approve", "1", "--as", "ann@example.com"]);
    expect((await project.json(["run"])).architect.plansApproved).toBe(1);

    const task = await project.json(["task", "show", "1"]);
    expect(task).toMatchObject({ id: "1", column: "Development", tags: ["Planned"] });
    expect(task.plan).toMatch(/^# Implementation Plan: Export invoices as CSV/);
    expect(task.comments).toContainEqual(
      expect.objectContaining({ author: "ann@example.com", body: "@approve-plan" }),
    );
    expect(await project.json(IMPORT)).toEqual({ imported: 0, skipped: 2 });
  });

  it("prints a dry run's changes, within its limit, and makes none", async () => {
    const project = localProject({}, backlog);
    await project.json(IMPORT);
    const { stdout } = await project.run(["ba", "--dry-run", "--limit", "1"]);
    expect(stdout).toMatch(
      /Would comment:\s+Requirements validated[\s\S]*Would add the tag Ready[\s\S]*Left for later: 1/,
    );
    expect(await project.json(["task", "show", "1"])).toMatchObject({
      column: "To Do",
      comments: [],
      plan: null,
    });
  });

  it("edits and filters, and posts an early approval with a notice", async () => {
    const project = localProject({}, backlog);
    await project.json(IMPORT);
    await project.json([
      "task",
      "edit",
      "2",
      "--title",
      "New",
      "--column",
      "analyse",
      "--add-tag",
      "a",
      "--add-tag",
      "b",
    ]);
    expect(await project.json(["task", "list", "--column", "Analyse", "--tag", "B"])).toMatchObject([
      { id: "2", title: "New", column: "Analyse", tags: ["a", "b"] },
    ]);
    expect(await project.run(["task", "approve", "2"])).toMatchObject({
      code: 0,
      stdout: "Posted the approval on #2.\n",
      stderr: expect.stringContaining("No plan is pending on #2"),
    });
    expect((await project.json(["task", "show", "2"])).comments).toMatchObject([{ body: "@approve-plan" }]);
    expect((await project.run(["task", "show", "9"])).code).toBe(2);
  });

  it("leaves a disabled agent out", async () => {
    const project = localProject({ agents: { architect: { enabled: false } } }, backlog);
    await project.json(IMPORT);
    const summary = await project.json(["run"]);
    expect([summary.ba.ready, summary.architect]).toEqual([1, undefined]);
    expect(await project.json(["architect", "--loop"])).toMatchObject({ ok: true, tasks: [] });
  });
});

describe("a loop", () => {
  it("prints one event a line, and ends at --max-idle", async () => {
    const project = localProject({ settings: { pollingIntervalMinutes: 0.0001, maxIdlePolls: 50 } });
    const { code, stdout } = await project.run(["ba", "--loop", "--max-idle=2", "--json"]);
    const events = stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect([code, ...events.map(({ type }) => type)]).toEqual([0, "idle", "idle", "shutdown", "summary"]);
    expect(events[1].message).toBe("Idle poll #2/2 - no tasks found");
  });

  it("holds the lock for its agent alone, and frees it when it is stopped", async () => {
    const project = localProject();
    const first = project.start(["ba", "--loop", "--max-idle=never"]);
    await first.waitFor(/Idle poll #1/);
    const [second, ...others] = await Promise.all([
      project.run(["ba"]),
      project.run(["architect"]),
      project.run(["ba", "--dry-run"]),
    ]);
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`process ${process.pid}`) });
    expect(others).toMatchObject([{ code: 0 }, { code: 0 }]);

    expect((await first.stop()).code).toBe(0);
    expect((await project.run(["ba"])).code).toBe(0);
  });

  it("keeps out a second checkout that names the same remote board", async () => {
    const project = customBoard({ columns: ["To Do", "Analyse", "Development"] });
    const config = { board: { module: project.path("board.mjs"), space: "main" }, llm: { provider: "none" } };
    project.write(".joan-agents.json", config);
    project.write("other/.joan-agents.json", config);
    await project.start(["ba", "--loop"]).waitFor(/Idle poll #1/);
    expect(await project.run(["ba"], { cwd: "other" })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("already running"),
    });
  });
});

describe("doctor", () => {
  it("lists a stranded task with its remedy", async () => {
    const project = localProject({}, backlog);
    await project.json(IMPORT);
    await project.json(["task", "edit", "2", "--add-tag", "Ready"]);
    expect(await project.json(["doctor"])).toMatchObject({
      ok: true,
      stranded: [{ id: "2", remedy: expect.stringContaining("Move it to Analyse") }],
    });
  });

  it("names every fault of the set-up at once", async () => {
    const project = customBoard();
    project.write(".joan-agents.json", {
      board: { module: "./board.mjs", space: "main" },
      settings: { mode: "yolo" },
    });
    const { code, stdout } = await project.run(["doctor"]);
    expect(code).toBe(2);
    for (const fault of [
      "yolo",
      "No model is set up",
      "Missing columns: Analyse, Development",
      "login expires soon",
    ]) {
      expect(stdout).toContain(fault);
    }
  });

  it("finds approvers that the board could never recognise", async () => {
    const project = customBoard({ columns: ["To Do", "Analyse", "Development"], titles: ["Make it faster"] });
    const board = { module: "./board.mjs", space: "main" };
    project.write(".joan-agents.json", {
      board,
      llm: { provider: "none" },
      workflow: { approvers: ["ann"] },
    });
    await project.json(["ba"]);
    const { code, stdout } = await project.run(["doctor", "--json"]);
    expect(code).toBe(2);
    expect(JSON.parse(stdout).checks).toContainEqual(
      expect.objectContaining({ level: "error", remedy: expect.stringContaining("REST transport") }),
    );
  });
});
