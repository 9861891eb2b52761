import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../apps/cli/dist/index.js", import.meta.url));
const USAGE = fileURLToPath(new URL("usage.cjs", import.meta.url));

/** A folder for one group's files, which is removed afterwards, also after Ctrl-C. */
export async function withFolder(use) {
  const folder = mkdtempSync(join(tmpdir(), "joan-agents-bench-"));
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  function interrupt() {
    remove();
    process.exit(130);
  }
  process.once("SIGINT", interrupt);
  try {
    return await use(folder);
  } finally {
    process.off("SIGINT", interrupt);
    remove();
  }
}

/** Runs a program to its end, and throws if it fails. With `into`, its output goes through that file, not a pipe. */
export async function run(command, args, { cwd, env, into }) {
  const output = into ? openSync(into, "w") : "pipe";
  const started = performance.now();
  const child = spawn(command, args, { cwd, env, stdio: ["ignore", output, "pipe", "pipe"] });
  if (into) closeSync(output);
  const [[status], piped, stderr, report] = await Promise.all([
    once(child, "exit"),
    ...child.stdio.slice(1).map((stream) => stream && text(stream)),
  ]);
  const ms = performance.now() - started;
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed:\n${stderr.slice(-2000)}`);
  return { ms, stdout: piped ?? readFileSync(into, "utf8"), report };
}

/**
 * Runs Node in `folder`, which is also its home. It inherits no key and no cache, so a benchmark cannot reach a real
 * model or board. With `usage`, the result also has the process's peak `mib`.
 */
export async function node(folder, args, { env, into, usage = false } = {}) {
  const { PATH, SystemRoot } = process.env;
  const options = { cwd: folder, into, env: { PATH, SystemRoot, HOME: folder, USERPROFILE: folder, ...env } };
  if (!usage) return run(process.execPath, args, options);
  const result = await run(process.execPath, ["--require", USAGE, ...args], options);
  const { maxRSS } = JSON.parse(result.report);
  return { ...result, mib: maxRSS / 1024 };
}

/** Makes `folder` a project whose local board has these tasks in To Do. */
export async function localProject(folder, tasks, config = {}) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, ".joan-agents.json"), JSON.stringify({ board: { type: "sqlite" }, ...config }));
  writeFileSync(join(folder, "tasks.json"), JSON.stringify(tasks));
  await node(folder, [CLI, "init", "--yes"]);
  await node(folder, [CLI, "task", "import", "tasks.json"]);
  rmSync(join(folder, "tasks.json"));
}
