import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { claudeEnvironment } from "../../../packages/llm/test/support/claude-code.js";
import { customBoard } from "./support/boards.js";
import { workspace } from "./support/cli.js";

const CONFIG = ".joan-agents.json";
const initCustom = ["init", "--module", "./board.mjs"];

describe("init", () => {
  it("starts a local board that git ignores, and changes nothing the second time", async () => {
    const project = workspace();
    const git = (...args: string[]) =>
      execFileSync("git", args, { cwd: project.directory, env: project.env, encoding: "utf8" });
    git("init", "--quiet");
    expect(await project.json(["init"])).toMatchObject({
      saved: "created",
      board: { type: "sqlite" },
      onlyTag: null,
    });
    expect(await project.json(["init", "--yes"])).toMatchObject({
      saved: "unchanged",
      created: { tags: [] },
    });
    expect(git("status", "--short")).toBe(`?? ${CONFIG}\n`);
    expect(existsSync(project.path(JSON.parse(project.read(CONFIG)).$schema))).toBe(true);
  });

  it("maps columns, creates the rest, and keeps the agents off a backlog", async () => {
    const project = customBoard({ columns: ["Backlog", "Analysis", "In Progress"], titles: ["Old task"] });
    project.write(CONFIG, '{\n  // Ours\n  "mine": 1,\n  "llm": { "provider": "none" }\n}\n');
    const { code, stdout } = await project.run(initCustom);
    expect([code, stdout]).toEqual([0, expect.stringContaining('"workflow.onlyTag" is "joan-agents"')]);
    expect(project.read(CONFIG)).toContain('// Ours\n  "mine": 1,');
    expect(project.board().columns).toEqual(["Backlog", "Analysis", "In Progress", "Development"]);
    expect(project.board().tags).toEqual(expect.arrayContaining(["Ready", "Agents-Paused", "joan-agents"]));

    expect(await project.json(["init"])).toMatchObject({
      saved: "unchanged",
      columns: { todo: "Backlog", analyse: "Analysis", development: "Development" },
    });
    expect((await project.run(["run"])).stderr).toContain("only tasks tagged joan-agents");
    await project.json(["task", "add", "--title", "New task"]);
    expect((await project.json(["run"])).tasks).toMatchObject([{ title: "New task" }]);
    expect(project.board().tasks[0]).toMatchObject({ column: "Backlog", comments: [] });
  });

  it("does not narrow a board that was empty at first", async () => {
    const project = customBoard();
    await project.json([...initCustom, "--column", "todo=Inbox"]);
    await project.json(["task", "add", "--title", "New task"]);
    expect(await project.json(["init"])).toMatchObject({ saved: "unchanged", onlyTag: null });
    expect(project.board().tasks).toMatchObject([{ column: "Inbox" }]);
  });

  it.each([
    ["Analyse", "Plan-Pending-Approval", null],
    ["Analyse", "Ready", null],
    ["To Do", "Ready", "joan-agents"],
  ])("with this config and a task in %s tagged %s, sets onlyTag to %s", async (column, tag, onlyTag) => {
    const project = customBoard({ columns: ["To Do", "Analyse"], titles: ["Waiting", "Tagged"] });
    project.write(CONFIG, { board: { module: "./board.mjs", space: "main" } });
    await project.json(["task", "edit", "old1", "--column", column, "--add-tag", tag]);
    expect(await project.json(["init"])).toMatchObject({ saved: "updated", onlyTag });
  });

  it("names the work in flight that a new config leaves out, as doctor does", async () => {
    const project = customBoard({ columns: ["Analyse"], titles: ["In flight", "Untagged"] });
    const board = project.board();
    board.tasks[0].tags = ["Needs-Clarification"];
    project.write("board.json", board);
    const warning = "1 task in flight without the tag joan-agents: old0.";
    expect((await project.run([...initCustom, "--llm", "none"])).stderr).toContain(warning);
    expect((await project.run(["doctor"])).stdout).toContain(warning);
    await project.json(["task", "edit", "old0", "--add-tag", "joan-agents"]);
    expect((await project.run(["doctor"])).stdout).not.toContain("in flight");
  });

  it("lists several choices, writes nothing, and takes the one that is then named", async () => {
    const project = customBoard();
    const env = { BOARD_SPACES: "red,blue" };
    const { code, stderr } = await project.run(initCustom, { env });
    expect([code, stderr]).toEqual([2, expect.stringMatching(/--option space=blue +Space blue/)]);
    expect(existsSync(project.path(CONFIG))).toBe(false);
    expect((await project.json([...initCustom, "--option", "space=blue"], { env })).board.space).toBe("blue");
  });

  it("gives each --option the type that the board asks for", async () => {
    const project = customBoard();
    const types = { space: "string", word: "string", flag: "boolean", size: "number", bots: "object" };
    project.write(
      "typed.mjs",
      `import board from "./board.mjs";
       const validate = (value) => {
         const wrong = Object.entries(${JSON.stringify(types)}).filter(([key, type]) => typeof value[key] !== type);
         return wrong.length > 0 ? { issues: wrong.map(([key]) => ({ path: [key], message: "Wrong type" })) } : { value };
       };
       export default { ...board, discover: undefined, options: { "~standard": { validate } } };`,
    );
    const options = ["space=12", "word=true", "flag=true", "size=3", "bots=a,b"].flatMap((pair) => [
      "--option",
      pair,
    ]);
    expect((await project.json(["init", "--module", "./typed.mjs", ...options])).board).toMatchObject({
      space: "12",
      word: "true",
      flag: true,
      size: 3,
      bots: ["a", "b"],
    });
  });

  it.each([
    [["--board", "sqlite", "--team", "ENG"], /--team needs --board linear/],
    [["--board", "linear", "--team", "ENG", "--api-url", "http://127.0.0.1:9"], /LINEAR_API_KEY/],
  ])("refuses %j", async (flags, message) => {
    const project = workspace();
    const { code, stderr } = await project.run(["init", ...flags]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(existsSync(project.path(CONFIG))).toBe(false);
  });
});

describe("a custom board", () => {
  it("is found as a package beside the config", async () => {
    const project = customBoard();
    project.write("node_modules/my-board/package.json", { exports: { ".": { import: "./main.mjs" } } });
    project.write("node_modules/my-board/main.mjs", project.read("board.mjs"));
    project.write(CONFIG, { board: { module: "my-board", space: "main" } });
    expect(await project.json(["task", "list"])).toEqual([]);
  });

  it("can await at its top level", async () => {
    const project = customBoard();
    project.write("late.mjs", 'export default (await import("./board.mjs")).default;');
    project.write(CONFIG, { board: { module: "./late.mjs", space: "main" } });
    expect(await project.json(["task", "list"])).toEqual([]);
  });

  it.each([
    [{ type: "trello" }, "", /"board.type" must be one of "sqlite", /],
    [{ module: "./none.mjs" }, "", /was not found/],
    [{ module: "./other.mjs" }, "export const board = 1;", /is not a board/],
    [{ module: "./other.mjs" }, "export default { apiVersion: 2, create() {} };", /has apiVersion 2/],
    [{ module: "./board.mjs" }, "", /"board.space": Name a space/],
  ])("is refused as %j", async (board, code, message) => {
    const project = customBoard();
    project.write("other.mjs", code);
    project.write(CONFIG, { board });
    expect(await project.run(["task", "list"])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

it("`init` offers Claude Code without choosing it, and `doctor` checks it once it is chosen", async () => {
  const project = workspace();
  const { env } = claudeEnvironment('echo "2.0.1 (Claude Code)"');
  expect((await project.run(["init", "--yes"])).stdout).not.toContain("Claude Code");
  expect((await project.run(["init", "--yes"], { env })).stdout).toContain("init --llm claude-code");
  expect(project.read(".joan-agents.json")).not.toContain("claude-code");

  await project.json(["init", "--llm", "claude-code"]);
  expect(await project.run(["doctor"])).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("not installed"),
  });
  expect(await project.run(["doctor"], { env })).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("too old"),
  });
});
