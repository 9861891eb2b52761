import { lstatSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sqliteBoard } from "@joan-agents/board-sqlite";
import { expect, test } from "vitest";
import { commit, git, write } from "../../../packages/codebase/test/tree.js";
import { workspace } from "./support/cli.js";

const CONFIG = { board: { type: "sqlite" }, llm: { provider: "none" } };
const CRITERIA = "Acceptance criteria:\n- `listParcels` in src/parcels.js returns the heaviest parcel first";
const BUILT = { "src/parcels.js": "// sorted\n", "test/parcels.test.js": "// sorted\n" };
const BRANCH = "feature/sort-parcels";

function repository(files: Record<string, unknown> = {}) {
  const cli = workspace({
    ".joan-agents.json": CONFIG,
    "src/parcels.js": "export const listParcels = (db) => db.parcels;\n",
    "test/parcels.test.js": 'import { listParcels } from "../src/parcels.js";\n',
    ...files,
  });
  commit(cli.directory);
  const titles = async (cwd = ".") => (await cli.json(["task", "list"], { cwd })).map(({ title }) => title);
  async function handOver() {
    await cli.json(["task", "add", "--title", "Sort parcels", "--description", CRITERIA]);
    for (const args of [["run"], ["task", "approve", "T-1"], ["run"]]) await cli.json(args);
  }
  return { ...cli, titles, handOver };
}

/** A board where the earlier releases kept it, left open as a running process would. */
async function oldBoard(directory: string, title: string) {
  write(directory, {
    ".joan-agents/.gitignore": "*\n",
    ".joan-agents/journal.jsonl": `{"v":1,"type":"${title}"}\n`,
  });
  const board = sqliteBoard({ path: join(directory, ".joan-agents/board.db") });
  const add = (title: string) =>
    board.createTask({ title, description: "", column: { id: "To Do", name: "To Do" }, tags: [] });
  await add(title);
  return { add, close: () => board.close() };
}

test("the board and the journal survive git clean, at their documented paths", async () => {
  const cli = repository();
  await cli.handOver();
  const journal = cli.read(".joan-agents/journal.jsonl");
  expect(journal).toContain("plan-created");
  git(cli.directory, "clean", "-xffdq");
  expect(await cli.titles()).toEqual(["Sort parcels"]);
  expect(cli.read(".joan-agents/board.db")).toMatch(/^SQLite format 3/);
  expect(cli.read(".joan-agents/journal.jsonl")).toBe(journal);
  // A CI cache stores a symbolic link without its target.
  expect(lstatSync(cli.path(".joan-agents/journal.jsonl")).isFile()).toBe(true);
});

test("an existing board moves with its latest writes, even while it is open", async () => {
  const cli = repository();
  const old = await oldBoard(cli.directory, "Before");
  expect(await cli.titles()).toEqual(["Before"]);
  await old.add("After");
  await old.close();
  git(cli.directory, "clean", "-xfdq");
  expect((await cli.titles()).sort()).toEqual(["After", "Before"]);
});

test("a worktree's own board is kept aside, and its journal is merged", async () => {
  const cli = repository();
  git(cli.directory, "worktree", "add", "-q", "../work");
  await (await oldBoard(cli.directory, "Main")).close();
  await (await oldBoard(cli.path("../work"), "Own")).close();
  const { stdout, stderr } = await cli.run(["task", "list"], { cwd: "../work" });
  expect(stdout).toContain("Main");
  expect(cli.read(".joan-agents/journal.jsonl")).toMatch(/^.*Main.*\n.*Own.*\n$/);
  cli.write(".joan-agents.json", {
    ...CONFIG,
    board: { type: "sqlite", path: /moved to (.+)\./.exec(stderr)[1] },
  });
  expect(await cli.titles()).toEqual(["Own"]);
});

test("a backup that replaces the link is used, and a board that is gone is reported", async () => {
  const cli = repository();
  await cli.json(["task", "add", "--title", "Newer"]);
  await (await oldBoard(cli.path("../backup"), "Restored")).close();
  renameSync(cli.path("../backup/.joan-agents/board.db"), cli.path(".joan-agents/board.db"));
  expect(await cli.run(["task", "list"])).toMatchObject({
    stdout: expect.stringContaining("Restored"),
    stderr: expect.stringContaining("is another one"),
  });
  rmSync(cli.path(".joan-agents/board.db"));
  expect(await cli.titles()).toEqual(["Newer"]);
  rmSync(cli.path(".git/joan-agents"), { recursive: true });
  expect((await cli.run(["task", "list"])).stderr).toContain("a board that is gone");
});

test.each([
  ["beside the checkout", "../work", {}],
  ["beside the checkout, with an ignored config", "../work", { ".gitignore": ".joan-agents.json\n" }],
  ["inside the checkout, with an ignored config", "agents/work", { ".gitignore": ".joan-agents.json\n" }],
])("commands in a worktree %s use the one board and that worktree's files", async (_, cwd, files) => {
  const cli = repository(files);
  await cli.handOver();
  git(cli.directory, "worktree", "add", "-q", "-b", BRANCH, cwd);
  write(cli.path(cwd), BUILT);
  await cli.json(["task", "tick", "T-1", "DEV-1"], { cwd });
  expect(await cli.json(["verify"], { cwd })).toMatchObject({ ok: true, unplanned: [] });
  expect((await cli.json(["task", "show", "T-1"])).description).toContain("[x]");
});

const RUNS = 'throw new Error("The branch\'s code ran");';

test.each([
  ["names a module", { ".joan-agents.json": JSON.stringify({ board: { module: "./tool.mjs" } }) }],
  ["is broken", { ".joan-agents.json": "{" }],
  ["is added in a folder", { "src/.joan-agents.json": JSON.stringify({ board: { module: "../tool.mjs" } }) }],
])("verify uses the merge base's config when the branch's %s", async (_, files) => {
  const cli = repository();
  await cli.handOver();
  git(cli.directory, "switch", "-qc", BRANCH);
  write(cli.directory, { ...BUILT, ...files, "tool.mjs": RUNS });
  commit(cli.directory);
  expect(await cli.json(["verify"], { cwd: "src" })).toMatchObject({ ok: true });
});

test("verify refuses a local board that the branch brings with it", async () => {
  const cli = repository();
  await cli.handOver();
  git(cli.directory, "switch", "-qc", BRANCH);
  git(cli.directory, "add", "-f", ".joan-agents/board.db");
  expect(await cli.run(["verify"])).toMatchObject({ code: 2, stderr: expect.stringContaining("Git tracks") });
});

test("verify loads the merge base's version of a module, and of what that imports", async () => {
  const cli = repository({
    ".joan-agents.json": { board: { module: "./board.mjs" } },
    "board.mjs": 'import "./helper.mjs";',
    "helper.mjs": 'throw new Error("The base\'s code ran");',
  });
  git(cli.directory, "switch", "-qc", BRANCH);
  cli.write("helper.mjs", RUNS);
  commit(cli.directory);
  expect((await cli.run(["verify"])).stderr).toContain("The base's code ran");
});

test("verify uses a config that the branch adds only if it names no module or address", async () => {
  const cli = repository({ ".gitignore": ".joan-agents.json\n" });
  await cli.handOver();
  git(cli.directory, "switch", "-qc", BRANCH);
  write(cli.directory, { ...BUILT, ".gitignore": "" });
  commit(cli.directory);
  expect(await cli.json(["verify"])).toMatchObject({ ok: true });
  cli.write(".joan-agents.json", { ...CONFIG, llm: { module: "./tool.mjs" } });
  expect(await cli.run(["verify"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("adds the config"),
  });
});
