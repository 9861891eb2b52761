// What only a real process shows: signals, pipes, exits and the limits of the operating system.
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { customBoard, localProject } from "./support/boards.js";
import { CLI, type workspace } from "./support/cli.js";

it("holds its lock against another process, and loses it when killed", async () => {
  const project = localProject();
  const first = project.spawn(["ba", "--loop", "--max-idle=never"]);
  await first.waitFor(/Idle poll #1/);
  expect(await project.run(["ba"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`process ${first.child.pid}`),
  });
  await first.stop("SIGKILL");
  expect((await project.run(["ba"])).code).toBe(0);
});

it.each([
  ["SIGINT", ["ba", "--loop"], /Idle poll #1/],
  ["SIGTERM", ["serve", "--port", "0"], /Listening on/],
] as const)("stops cleanly on %s in %j", async (signal, args, started) => {
  const command = localProject().spawn([...args]);
  await command.waitFor(started);
  expect((await command.stop(signal)).code).toBe(0);
});

it("exits although a custom board has left a timer running", async () => {
  const project = customBoard();
  project.write("timer.mjs", 'export { default } from "./board.mjs"; setInterval(() => {}, 60_000);');
  project.write(".joan-agents.json", { board: { module: "./timer.mjs", space: "main" } });
  expect((await project.spawn(["task", "list"]).done).code).toBe(0);
});

it("reports an error that nothing caught, without a stack trace", async () => {
  const project = localProject({ board: { module: "./crash.mjs" } });
  project.write("crash.mjs", 'await new Promise(() => setTimeout(() => { throw new Error("Boom"); }));');
  const { code, stderr } = await project.spawn(["task", "list"]).done;
  expect([code, stderr]).toEqual([1, "Error: Boom\nAdd --verbose to see where it happened.\n"]);
});

it("answers an MCP request on stdio, and exits when stdin closes", async () => {
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" })}\n`;
  const { code, stdout } = await localProject().spawn(["mcp"], { input }).done;
  expect(code).toBe(0);
  expect(JSON.parse(stdout).result.tools).toContainEqual(expect.objectContaining({ name: "list_work" }));
});

it("is quiet when its reader has gone", async () => {
  const { child, done } = localProject().spawn(["task", "list", "--json"]);
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, stderr: "" });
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
