import { spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ModelError } from "@joan-agents/core";
import { checkedUrl } from "@joan-agents/core/adapter";

/** Which Claude Code to run. */
export interface ClaudeCodeProgram {
  /** The program's name on the PATH, or its absolute path. Default `claude`. */
  command?: string;
  /** Default `process.env`. The program is given only the variables that it needs to run and to log in. */
  env?: Readonly<Record<string, string | undefined>>;
}

interface RunOptions {
  input?: string;
  /** Goes in a file, because it can be longer than a command line may be. */
  systemPrompt?: string;
  signal?: AbortSignal;
  onOutput?(): void;
}

/** What a run printed. `exit` is its exit code, or the signal that ended it. */
export interface Output {
  stdout: string;
  stderr: string;
  exit: number | string | null;
}

/** The variables that reach the program. A tracker's token must never be among them. */
const ALLOWED_VARIABLES = new Set(
  [
    "PATH HOME USER LOGNAME LANG TZ TMPDIR XDG_CONFIG_HOME",
    "USERPROFILE APPDATA LOCALAPPDATA SYSTEMROOT PATHEXT TEMP TMP CLAUDE_CODE_GIT_BASH_PATH",
    "HTTP_PROXY HTTPS_PROXY NO_PROXY NODE_EXTRA_CA_CERTS SSL_CERT_FILE",
    "CLAUDE_CONFIG_DIR CLAUDE_CODE_OAUTH_TOKEN ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL",
  ].flatMap((names) => names.split(" ")),
);

const FIXED_VARIABLES = {
  // Otherwise `@/some/path` in a task sends that file to the model, even with all tools off.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  // The caller retries and repairs, and asks the budget each time.
  CLAUDE_CODE_MAX_RETRIES: "0",
  MAX_STRUCTURED_OUTPUT_RETRIES: "1",
  CLAUDE_CODE_MAX_OUTPUT_TOKENS: "20000",
};

/** How long a cancelled program may take to exit before it is killed. */
const EXIT_WAIT_MS = 2000;

/** Runs the program in an empty folder. It has ended by the time that this settles, even when it was cancelled. */
export async function runClaude(
  program: ClaudeCodeProgram,
  args: string[],
  options: RunOptions,
): Promise<Output> {
  const folder = await mkdtemp(join(tmpdir(), "joan-agents-claude-"));
  function removeFolder(): void {
    try {
      rmSync(folder, { recursive: true, force: true });
    } catch {
      // Windows keeps a folder while a program runs in it. A leftover folder is no reason to lose a paid reply.
    }
  }
  // After Ctrl-C, this process may exit before the program has.
  options.signal?.addEventListener("abort", removeFolder);
  try {
    const cwd = join(folder, "empty");
    await mkdir(cwd);
    if (options.systemPrompt === undefined) return await run(program, args, cwd, options);
    const promptFile = join(folder, "system-prompt.md");
    await writeFile(promptFile, options.systemPrompt);
    return await run(program, [...args, "--system-prompt-file", promptFile], cwd, options);
  } catch (error) {
    options.signal?.throwIfAborted();
    throw error;
  } finally {
    options.signal?.removeEventListener("abort", removeFolder);
    removeFolder();
  }
}

async function run(
  // biome-ignore lint/style/noProcessEnv: a child process cannot be found or log in without these variables
  { command = "claude", env = process.env }: ClaudeCodeProgram,
  args: string[],
  cwd: string,
  { input, signal, onOutput }: RunOptions,
): Promise<Output> {
  signal?.throwIfAborted();
  const child = spawn(command, args, { cwd, env: environmentFor(env), windowsHide: true });
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      printed[name] += text;
      if (name === "stdout") onOutput?.();
    });
  }
  // A program that exits without reading its input breaks the pipe. Its output says why.
  child.stdin.on("error", () => undefined).end(input);

  function stop(): void {
    child.kill();
    setTimeout(() => child.kill("SIGKILL"), EXIT_WAIT_MS).unref();
  }
  signal?.addEventListener("abort", stop);
  const exit = await new Promise<Output["exit"]>((resolve, reject) => {
    child.on("error", (error) => reject(notStarted(command, error)));
    child.on("close", (code, endedBy) => resolve(code ?? endedBy));
  }).finally(() => signal?.removeEventListener("abort", stop));
  signal?.throwIfAborted();
  return { ...printed, exit };
}

function environmentFor(env: NonNullable<ClaudeCodeProgram["env"]>): NodeJS.ProcessEnv {
  if (env.ANTHROPIC_BASE_URL) checkedUrl(env.ANTHROPIC_BASE_URL, "ANTHROPIC_BASE_URL");
  const allowed = Object.entries(env).filter(([name]) => ALLOWED_VARIABLES.has(name.toUpperCase()));
  return { ...Object.fromEntries(allowed), ...FIXED_VARIABLES };
}

function notStarted(command: string, { code, message }: NodeJS.ErrnoException): ModelError {
  if (code !== "ENOENT" && code !== "EACCES") {
    return new ModelError("unavailable", `Claude Code could not be started (${message}).`);
  }
  return new ModelError(
    "not-found",
    `Claude Code is not installed: no program \`${command}\` was found that can be run. Install it with ` +
      "`npm install -g @anthropic-ai/claude-code` and check the PATH, or choose another llm.provider.",
  );
}
