import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { customBoard, localProject } from "./support/boards.js";
import { CLI, workspace } from "./support/cli.js";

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

  it("is quiet when its reader has gone", async () => {
    const project = localProject();
    const { child, done } = project.start(["task", "list", "--json"]);
    child.stdout.destroy();
    expect(await done).toMatchObject({ code: 0, stderr: "" });
  });
});

describe.runIf(process.platform === "linux")("a disk that takes no more", () => {
  const inShell = (project: ReturnType<typeof workspace>, script: string) =>
    spawnSync("sh", ["-c", script, process.execPath, CLI], {
      cwd: project.directory,
      env: project.env,
      encoding: "utf8",
    });

  it("fails a command whose output was lost", () => {
    const { status, stderr } = inShell(localProject(), '"$0" "$1" task list --json > /dev/full');
    expect([status, stderr]).toEqual([1, expect.stringContaining("The disk is full")]);
  });

  it("imports nothing, and leaves the board as it was", async () => {
    const project = localProject(
      {},
      { "big.csv": `title,body\n${`Task,${"text ".repeat(200)}\n`.repeat(3000)}` },
    );
    await project.json(["task", "add", "--title", "Kept"]);
    const { status, stderr } = inShell(project, 'ulimit -f 1000; "$0" "$1" task import big.csv');
    expect([status, stderr]).toEqual([1, expect.stringMatching(/disk.*is full/)]);
    expect(await project.json(["task", "list"])).toMatchObject([{ title: "Kept" }]);
  });

  it("leaves the config whole", () => {
    const project = localProject();
    const before = project.read(".joan-agents.json");
    const { status, stderr } = inShell(project, 'ulimit -f 0; "$0" "$1" init --llm anthropic');
    expect([status, stderr]).toEqual([1, expect.stringContaining("run the command again")]);
    expect(project.read(".joan-agents.json")).toBe(before);
  });
});

// Permissions do not bind root, so root runs the CLI as another user, if that user can read it.
const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
const canRunAsUser =
  process.platform !== "win32" && spawnSync(process.execPath, [CLI, "--version"], user).status === 0;

it.runIf(canRunAsUser).each(["init", "run", "doctor"])(
  "%s names a read-only folder as the cause",
  (command) => {
    const project = localProject();
    chmodSync(project.path(".."), 0o755);
    chmodSync(project.directory, 0o555);
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, command], {
      cwd: project.directory,
      env: project.env,
      encoding: "utf8",
      ...user,
    });
    chmodSync(project.directory, 0o755);
    expect([status, stdout + stderr]).toEqual([2, expect.stringContaining("read-only")]);
  },
);
