import { closeSync, existsSync, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { type Clock, systemClock } from "../clock.js";
import type { AgentEvent } from "../contracts/events.js";
import type { Ledger } from "../contracts/ledger.js";
import { InputError, messageOf } from "../errors.js";
import { memoryLedger } from "./spend.js";

const VERSION = 1;
const NEWLINE = 0x0a;
const CHUNK_BYTES = 2 ** 20;

const count = z.number().nonnegative();
const headSchema = z.object({ v: z.number(), type: z.string(), scope: z.string().optional() });
const callSchema = z.object({
  at: z.string(),
  model: z.string(),
  account: z.string(),
  inputTokens: count,
  outputTokens: count,
  costUsd: count.nullable(),
  failed: z.boolean(),
});

/** A file of what the agents did and spent, one JSON object a line. Several processes can share it. */
export interface Journal extends Ledger {
  /** Records a step that an agent took, and ignores other events. Model calls arrive through `record`. */
  append(event: AgentEvent): void;
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    // A process died, or the disk filled, in the middle of this line.
    return undefined;
  }
}

interface JournalOptions {
  clock?: Clock;
  /** Lets several budgets share one file. It is written on each line, and the calls of other scopes are not counted. */
  scope?: string;
}

/** Opens the journal at `path`. The file is created by the first write, or by the first check that it can be written. */
export function openJournal(path: string, { clock = systemClock, scope }: JournalOptions = {}): Journal {
  let sums = memoryLedger();
  let position = { inode: 0, offset: 0 };

  function withFile(flags: "r" | "a+", use: (file: number) => void): void {
    let file: number | undefined;
    try {
      if (flags === "a+") mkdirSync(dirname(path), { recursive: true });
      file = openSync(path, flags);
      use(file);
    } catch (error) {
      if (error instanceof InputError) throw error;
      const remedy = "Budgets depend on it, so free some disk space or fix its permissions.";
      throw new InputError(`Cannot use the journal ${path}: ${messageOf(error)}. ${remedy}`, {
        cause: error,
      });
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  function write(entry: object): void {
    withFile("a+", (file) => {
      const { size } = fstatSync(file);
      const last = Buffer.of(NEWLINE);
      if (size > 0) readSync(file, last, 0, 1, size - 1);
      // One write for each line, so that the lines of several processes never mix.
      writeFileSync(
        file,
        `${last[0] === NEWLINE ? "" : "\n"}${JSON.stringify({ v: VERSION, scope, ...entry })}\n`,
      );
    });
  }

  function countLine(line: string): void {
    const entry = parseLine(line);
    const head = headSchema.safeParse(entry).data;
    if (head && head.v > VERSION) {
      throw new InputError(
        `The journal ${path} was written by a newer release of joan-agents. Upgrade to read it.`,
      );
    }
    if (scope && head?.scope && head.scope !== scope) return;
    const call = head?.type === "model-call" ? callSchema.safeParse(entry).data : undefined;
    if (call) void sums.record(call);
  }

  /** Counts the lines that any process has added since the last time. */
  function catchUp(): Ledger {
    if (!existsSync(path)) return sums;
    withFile("r", (file) => {
      const { size, ino } = fstatSync(file);
      if (ino !== position.inode || size < position.offset) {
        sums = memoryLedger();
        position = { inode: ino, offset: 0 };
      }
      while (position.offset < size) {
        const chunk = Buffer.alloc(Math.min(CHUNK_BYTES, size - position.offset));
        readSync(file, chunk, 0, chunk.length, position.offset);
        const wholeLines = chunk.lastIndexOf(NEWLINE) + 1;
        if (wholeLines === 0 && chunk.length < CHUNK_BYTES) return;
        for (const line of chunk.toString("utf8", 0, wholeLines).split("\n")) if (line) countLine(line);
        position.offset += wholeLines || chunk.length;
      }
    });
    return sums;
  }

  return {
    record: async (call) => write({ type: "model-call", ...call }),
    async checkWritable() {
      withFile("a+", (file) => {
        if (!fstatSync(file).isFile()) throw new Error("it is not a regular file");
      });
    },
    spentOn: async (day) => catchUp().spentOn(day),
    spentBy: async (account) => catchUp().spentBy(account),
    append(event) {
      const isStep = event.type === "task" && event.durationMs !== undefined && !event.writes;
      if (!isStep) return;
      const { agent, id, outcome, message, durationMs } = event;
      write({
        type: "step",
        at: new Date(clock.now()).toISOString(),
        agent,
        id,
        outcome,
        message,
        durationMs,
      });
    },
  };
}
