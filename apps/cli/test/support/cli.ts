import { spawn as spawnProcess } from "node:child_process";
import { EventEmitter, once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { PassThrough, type Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { main } from "../../src/main.js";

/** The built CLI. `npm run test:e2e` builds it, and `npm test` does not. */
export const CLI = fileURLToPath(new URL("../../dist/index.js", import.meta.url));

/** `init` and `doctor` look for Claude Code on the PATH, and a test must never find the developer's own. */
const PATH = (process.env.PATH ?? "")
  .split(delimiter)
  .filter((folder) => !existsSync(join(folder, "claude")))
  .join(delimiter);

interface RunOptions {
  env?: Record<string, string | undefined>;
  /** Relative to the workspace. */
  cwd?: string;
  /** Written to stdin, which is then closed. */
  input?: string | Buffer;
  /** Leaves stdin open, for a test that goes on writing to it. */
  keepStdinOpen?: boolean;
}

/** Collects what a command prints. `exited` resolves with its exit code, after its last output. */
function watch(streams: { stdout: Readable; stderr: Readable }, exited: Promise<number | null>) {
  const output = { stdout: "", stderr: "" };
  const events = new EventEmitter();
  for (const name of ["stdout", "stderr"] as const) {
    const decoder = new TextDecoder();
    streams[name].on("data", (bytes) => {
      output[name] += decoder.decode(bytes, { stream: true });
      events.emit("output");
    });
  }
  const done = exited.then((code) => ({ code, ...output }));

  /** Resolves when stdout or stderr matches, and rejects when the command ends without that. */
  function waitFor(pattern: RegExp) {
    return new Promise<RegExpExecArray>((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
        if (match) resolve(match);
      };
      events.on("output", look);
      look();
      done.then(() => reject(new Error(`Ended without ${pattern}:\n${output.stdout}${output.stderr}`)));
    });
  }
  return { output, events, done, waitFor };
}

/**
 * A temporary folder in which to run the CLI, with none of the developer's credentials. Call it inside a test: when
 * the test ends, commands that still run are stopped and the folder is removed. Objects are written as JSON.
 */
export function workspace(files: Record<string, unknown> = {}, env: RunOptions["env"] = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "joan-agents-test-")));
  const directory = join(root, "project");
  const home = join(root, "home");
  mkdirSync(directory);
  mkdirSync(home);
  const running = new Set<() => Promise<unknown>>();
  onTestFinished(async () => {
    await Promise.all([...running].map((stop) => stop()));
    rmSync(root, { recursive: true, force: true });
  });

  const path = (name: string) => join(directory, name);
  const cleanEnv = { PATH, HOME: home, TMPDIR: home, ...env };
  const place = (options: RunOptions) => ({
    cwd: path(options.cwd ?? "."),
    env: { ...cleanEnv, ...options.env },
  });

  function write(name: string, content: unknown) {
    mkdirSync(dirname(path(name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(path(name), isRaw ? content : JSON.stringify(content, null, 2));
  }

  /** Starts a command in this process, from source. `stop` does what Ctrl-C does. */
  function start(args: string[], options: RunOptions = {}) {
    const streams = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
    const controller = new AbortController();
    if (!options.keepStdinOpen) streams.stdin.end(options.input);
    const command = watch(streams, main(args, { ...place(options), ...streams, signal: controller.signal }));

    function stop() {
      controller.abort();
      return command.done;
    }
    running.add(stop);
    return { ...command, ...streams, stop };
  }

  /** Starts the built CLI as a process, for an end-to-end test of signals, kills or several processes. */
  function spawn(args: string[], options: RunOptions = {}) {
    expect(expect.getState().testPath, "Only *.e2e.ts files can use the built CLI").toMatch(/\.e2e\.ts$/);
    const child = spawnProcess(process.execPath, [CLI, ...args], place(options));
    child.stdin.on("error", () => undefined);
    if (!options.keepStdinOpen) child.stdin.end(options.input);
    const command = watch(
      child,
      once(child, "close").then(([code]) => code),
    );

    function stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return command.done;
    }
    running.add(() => stop("SIGKILL"));
    return { ...command, child, stop };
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
  return { directory, env: cleanEnv, path, read, write, start, spawn, run, json };
}
