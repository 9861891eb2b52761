import { createOutput, type Output } from "./output/output.js";

/** The flags that every command takes. They are filled in as the command line is parsed. */
interface GlobalFlags {
  config?: string;
  json?: boolean;
  verbose?: boolean;
}

/** All that a command knows of the process that it runs in. */
export interface Context {
  cwd: string;
  env: Readonly<Record<string, string | undefined>>;
  flags: GlobalFlags;
  out: Output;
  /** Aborts on SIGINT or SIGTERM. Until a command asks for it, those end the process at once. */
  readonly signal: AbortSignal;
  /** Whether a person can be asked a question. */
  readonly interactive: boolean;
  /** For a command that prints its result and has still failed. One that throws need not set it. */
  exitCode: 0 | 1 | 2;
}

// One Ctrl-C can arrive twice: from the terminal, and passed on by npm.
const SAME_KEYSTROKE_MS = 500;

/** The first signal asks for a clean stop, and a later one ends the process. */
function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  let askedAt = 0;
  for (const [name, exitCode] of [
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ] as const) {
    process.on(name, () => {
      askedAt ||= Date.now();
      if (Date.now() - askedAt > SAME_KEYSTROKE_MS) process.exit(exitCode);
      controller.abort();
    });
  }
  return controller.signal;
}

export function createContext(): Context {
  const { env, stdout, stderr } = process;
  const flags: GlobalFlags = {};
  let signal: AbortSignal | undefined;
  return {
    cwd: process.cwd(),
    env,
    flags,
    out: createOutput({ stdout, stderr, env, flags }),
    get signal() {
      signal ??= abortOnSignals();
      return signal;
    },
    get interactive() {
      return !flags.json && stderr.isTTY === true && process.stdin.isTTY === true;
    },
    exitCode: 0,
  };
}
