#!/usr/bin/env node
// The only file that takes its input from the process. Tests call `main` with streams and a signal of their own.
import { main } from "./main.js";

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

let signal: AbortSignal | undefined;

const exitCode = await main(process.argv.slice(2), {
  cwd: process.cwd(),
  env: process.env,
  // Node opens stdin when it is first read, and most commands never need it.
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  // Until a command asks for the signal, Ctrl-C ends the process at once.
  get signal() {
    signal ??= abortOnSignals();
    return signal;
  },
  crashed: new Promise((_, reject) => process.on("uncaughtException", reject)),
});

// A custom board can leave a timer or a socket open, which must not keep a finished command alive.
process.exit(exitCode);
