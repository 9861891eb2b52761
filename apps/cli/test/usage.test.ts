import { describe, expect, it } from "vitest";
import { customBoard, localProject } from "./support/boards.js";
import { workspace } from "./support/cli.js";

describe("help and usage", () => {
  it("needs no config", async () => {
    const { code, stdout } = await workspace().run(["task", "edit", "--help"]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/--add-tag[\s\S]*--json/);
  });

  it.each([
    [["ba", "--max-idle=abc"], /--max-idle.*whole number of 1 or more, or "never"/],
    [["run", "--loop", "--dry-run"], /--dry-run.*--loop/],
    [["statsu"], /Did you mean status/],
    [["status"], /joan-agents init/],
    [["status", "--config", "other.json"], /other\.json.*joan-agents init/],
  ])("refuses %j with exit 2, a remedy and one JSON document", async (args, message) => {
    const { code, stdout, stderr } = await workspace().run([...args, "--json"]);
    expect(code).toBe(2);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(JSON.parse(stdout).error.message).toMatch(message);
  });
});

describe("output", () => {
  it("finds the config from a subfolder, and keeps a warning off stdout", async () => {
    const project = localProject({ settings: { maxIdlePols: 2 } });
    const { code, stdout, stderr } = await project.run(["task", "list", "--json"], { cwd: "src" });
    expect([code, JSON.parse(stdout)]).toEqual([0, []]);
    expect(stderr).toMatch(/maxIdlePols.*Did you mean "settings.maxIdlePolls"/);
    expect(project.read(".joan-agents/.gitignore")).toBe("*\n");
  });

  it("lets no task text drive the terminal, and keeps it exact in JSON", async () => {
    const project = localProject();
    const title = "a\x1b]0;owned\x07\x9b2J\u202eb\nc";
    await project.json(["task", "add", "--title", title]);
    const [plain, json] = await Promise.all([
      project.run(["task", "list"]),
      project.run(["task", "list", "--json"]),
    ]);
    expect(plain.stdout).toContain("a\\u001b]0;owned\\u0007\\u009b2J\\u202eb c");
    expect(json.stdout).toMatch(/^[ -~]+\n$/);
    expect(JSON.parse(json.stdout)[0].title).toBe(title);
  });

  it.each([
    [{ BOARD_FAULT: "auth" }, 2],
    [{ BOARD_FAULT: "forbidden" }, 1],
    [{ BOARD_FAULT: "bug", BOARD_ERROR: "none" }, 1],
  ])("maps %j to exit %i, and masks the credential even in a stack trace", async (fault, exitCode) => {
    const project = customBoard();
    project.write(".joan-agents.json", { board: { module: "./board.mjs", space: "main" } });
    const env = { ...fault, BOARD_TOKEN: "tok-123456789" };
    const { code, stdout, stderr } = await project.run(
      ["task", "add", "--title", "x", "--json", "--verbose"],
      { env },
    );
    expect(code).toBe(exitCode);
    expect(stderr).toMatch(/Refused \[BOARD_TOKEN\][\s\S]*^\s+at /m);
    expect(stdout + stderr).not.toContain(env.BOARD_TOKEN);
  });
});

it.each([
  [{}, /A worker needs a queue. Set REDIS_URL/],
  [{ queue: { prefix: "team" } }, /has a "queue" but no server/],
])("a worker with no Redis to go to says so", async (config, message) => {
  const { code, stderr } = await localProject(config).run(["worker"]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});
