import type { Writable } from "node:stream";
import { secretMask } from "./secrets.js";
import { neutralise, render, style } from "./style.js";

/** The only way to the terminal. It escapes control characters and masks credentials, so callers need not. */
export interface Output {
  /** A command's one result, on stdout: `data` with `--json`, and otherwise what `describe` returns. */
  result(data: unknown, describe: () => string): void;
  /** One of a stream of results, on stdout: a line of JSON with `--json`, and otherwise `text`. */
  event(data: unknown, text?: string): void;
  /** Text for a person: on stdout, or with `--json` on stderr. */
  print(text: string): void;
  /** A line on stderr. */
  notice(text: string): void;
  /** A line on stderr that starts `Warning:`. The same warning is given once. */
  warn(text: string): void;
  /** A line on stderr, only with `--verbose`. */
  debug(text: string): void;
  /** Keeps a line at the foot of a terminal until it is replaced. Call with nothing to clear it. */
  progress(text?: string): void;
  /** Reports why the command failed. With `--json`, stdout gets `{error}` unless it has a result already. */
  error(error: { kind: string; message: string }): void;
  /** Makes text safe for something that writes by itself, such as a prompt or a logger. */
  clean(text: string): string;
  /** Resolves when all has been written, with the first error that a write to stdout gave, if any. */
  flush(): Promise<Error | undefined>;
}

export type OutputStream = Writable & { isTTY?: boolean };

interface OutputOptions {
  stdout: OutputStream;
  stderr: OutputStream;
  env: Readonly<Record<string, string | undefined>>;
  flags: { json?: boolean; verbose?: boolean };
}

const CLEAR_LINE = "\r\x1b[2K";
const [WRAP_OFF, WRAP_ON] = ["\x1b[?7l", "\x1b[?7h"];
const MAX_WARNINGS_REMEMBERED = 1000;

export function createOutput({ stdout, stderr, env, flags }: OutputOptions): Output {
  const mask = secretMask(env);
  const isTerminal = (stream: OutputStream): boolean => stream.isTTY === true && env.TERM !== "dumb";
  const warned = new Set<string>();
  let progressLine = "";
  let hasResult = false;
  let lostOutput: Error | undefined;

  // It is not an error when the reader, such as `head`, closes the pipe early.
  stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") lostOutput ??= error;
  });
  stderr.on("error", () => undefined);

  function write(stream: OutputStream, safeLine: string): void {
    if (progressLine) stderr.write(CLEAR_LINE);
    stream.write(`${safeLine}\n`);
    if (progressLine) stderr.write(progressLine);
  }

  function writeText(stream: OutputStream, text: string): void {
    write(stream, render(mask(text), isTerminal(stream) && !env.NO_COLOR));
  }

  function writeJson(data: unknown, indent?: number): void {
    const maskStrings = (_key: string, value: unknown): unknown =>
      typeof value === "string" ? mask(value) : value;
    write(stdout, neutralise(JSON.stringify(data, maskStrings, indent)));
  }

  function progress(text = ""): void {
    if (!isTerminal(stderr) || (text === "" && progressLine === "")) return;
    const line = render(style.dim(mask(text).replace(/\s+/g, " ")), !env.NO_COLOR);
    progressLine = text && WRAP_OFF + line + WRAP_ON;
    stderr.write(CLEAR_LINE + progressLine);
  }

  return {
    progress,
    result(data, describe) {
      progress();
      hasResult = true;
      if (flags.json) return writeJson(data, stdout.isTTY ? 2 : undefined);
      const text = describe();
      if (text !== "") writeText(stdout, text);
    },
    event(data, text) {
      if (flags.json) writeJson(data);
      else if (text !== undefined) writeText(stdout, text);
    },
    print: (text) => writeText(flags.json ? stderr : stdout, text),
    notice: (text) => writeText(stderr, text),
    warn(text) {
      if (warned.has(text)) return;
      if (warned.size >= MAX_WARNINGS_REMEMBERED) warned.clear();
      warned.add(text);
      writeText(stderr, `${style.yellow("Warning:")} ${text}`);
    },
    debug(text) {
      if (flags.verbose) writeText(stderr, style.dim(text));
    },
    error(error) {
      progress();
      writeText(stderr, `${style.red("Error:")} ${error.message}`);
      if (flags.json && !hasResult) writeJson({ error });
    },
    clean: (text) => render(mask(text), false),
    async flush() {
      progress();
      await Promise.all([stdout, stderr].map((stream) => new Promise((done) => stream.write("", done))));
      return lostOutput;
    },
  };
}
