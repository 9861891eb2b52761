import type { Readable } from "node:stream";
import { createOutput, type Output, type OutputStream } from "./output/output.js";

/** What the CLI takes from the process that it runs in. */
export interface Host {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly stdin: Readable & { isTTY?: boolean };
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
  /** Aborts on SIGINT or SIGTERM. Reading it takes over Ctrl-C, so only a command that stops on it may read it. */
  readonly signal: AbortSignal;
  /** Rejects with an error that nothing caught, which then ends the command. */
  readonly crashed?: Promise<never>;
}

/** The flags that every command takes. They are filled in as the command line is parsed. */
interface GlobalFlags {
  config?: string;
  json?: boolean;
  verbose?: boolean;
}

/** What every command is given. Print through `out`: the raw streams are only for prompts and the MCP protocol. */
export interface Context extends Host {
  readonly flags: GlobalFlags;
  readonly out: Output;
  /** Whether a person can be asked a question. */
  readonly interactive: boolean;
  /** A command sets this when it prints a result but has failed. A thrown error gets its own exit code. */
  exitCode: 0 | 1 | 2;
  /** These run when the command ends, whether or not it has failed. */
  readonly cleanUps: (() => Promise<void>)[];
}

export function createContext(host: Host): Context {
  const { cwd, env, stdout, stderr } = host;
  const flags: GlobalFlags = {};
  return {
    cwd,
    env,
    stdout,
    stderr,
    flags,
    out: createOutput({ stdout, stderr, env, flags }),
    get stdin() {
      return host.stdin;
    },
    get signal() {
      return host.signal;
    },
    get interactive() {
      return !flags.json && stderr.isTTY === true && host.stdin.isTTY === true;
    },
    exitCode: 0,
    cleanUps: [],
  };
}
