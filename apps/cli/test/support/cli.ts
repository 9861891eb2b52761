import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

/** The built CLI. Build it first: `pnpm --filter @joan-agents/cli build`. */
export const CLI = fileURLToPath(new URL("../../dist/index.js", import.meta.url));

interface RunOptions {
  env?: Record<string, string | undefined>;
  /** Relative to the workspace. */
  cwd?: string;
  /** Written to stdin, which is then closed. */
  input?: string | Buffer;
}

/**
 * A temporary folder in which to run the built CLI, with none of the developer's credentials. Call it inside a
 * test: the folder and any process still running are removed when the test ends. Objects are written as JSON.
 */
export function workspace(files: Record<string, unknown> = {}, env: RunOptions["env"] = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "joan-agents-test-")));
  const directory = join(root, "project");
  const home = join(root, "home");
  mkdirSync(directory);
  mkdirSync(home);
  const running = new Set<() => Promise<unknown>>();
  onTestFinished(async () => {
    await Promise.all([...running].map((kill) => kill()));
    rmSync(root, { recursive: true, force: true });
  });

  const path = (name: string) => join(directory, name);
  const cleanEnv = { PATH: process.env.PATH, HOME: home, TMPDIR: home, ...env };

  function write(name: string, content: unknown) {
    mkdirSync(dirname(path(name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(path(name), isRaw ? content : JSON.stringify(content, null, 2));
  }

  /** Starts a command that runs on, such as a loop or the server. */
  function start(args: string[], options: RunOptions = {}) {
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: path(options.cwd ?? "."),
      env: { ...cleanEnv, ...options.env },
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
        child.emit("output");
      });
    }
    child.stdin.on("error", () => undefined).end(options.input);
    const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
      child.on("close", (code) => resolve({ code, ...output })),
    );

    function stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return done;
    }

    /** Resolves when stdout or stderr matches, and rejects when the command ends without that. */
    function waitFor(pattern: RegExp) {
      return new Promise<RegExpExecArray>((resolve, reject) => {
        const look = () => {
          const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
          if (match) resolve(match);
        };
        child.on("output", look);
        look();
        done.then(() => reject(new Error(`Ended without ${pattern}:\n${output.stdout}${output.stderr}`)));
      });
    }

    running.add(() => stop("SIGKILL"));
    return { child, output, done, stop, waitFor };
  }

  const run = (args: string[], options?: RunOptions) => start(args, options).done;

  /** Runs a command with `--json`, requires exit 0, and returns the parsed document. */
  async function json(args: string[], options?: RunOptions) {
    const { code, stdout, stderr } = await run(["--json", ...args], options);
    if (code !== 0) throw new Error(`joan-agents ${args.join(" ")} exited ${code}:\n${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  for (const [name, content] of Object.entries(files)) write(name, content);
  const read = (name: string) => readFileSync(path(name), "utf8");
  return { directory, env: cleanEnv, path, read, write, start, run, json };
}
