import { createHash } from "node:crypto";
import type { Cooldown, Dispatcher, Ledger } from "@joan-agents/core";
import { connect } from "./connection.js";
import { redisCooldown } from "./cooldown.js";
import { bullmqDispatcher } from "./dispatcher.js";
import { redisLedger, withFloor } from "./ledger.js";

/** The options of `connectQueue`. */
export interface QueueOptions {
  /** `redis://[user:password@]host[:port][/database]`, or `rediss://` for TLS. */
  url: string;
  /** Names the board, as `Board.id` does. Processes with the same name and prefix form one group. */
  boardId: string;
  /** What every key starts with. Default `joan-agents`. */
  prefix?: string;
  /** How long a dead worker keeps its task. Default 30 seconds. */
  leaseMs?: number;
  /** This machine's own ledger. It gets each call too, and its sums still count after Redis is wiped. */
  localLedger?: Ledger;
  /** Called with a message about an outage or a failed job. */
  warn?(message: string): void;
}

/** What the processes of one group share. Pass the three parts to `startService`. */
export interface SharedQueue {
  dispatcher: Dispatcher;
  cooldown: Cooldown;
  ledger: Ledger;
  /** Closes the dispatcher, then the connection. */
  close(): Promise<void>;
}

/** The version of the layout of the keys and the jobs. */
const FORMAT = "v1";

/**
 * Joins a board's group. Throws an `InputError` for a bad URL or password, and an `unavailable` `BoardError` when
 * Redis cannot be reached. After a later outage it reconnects by itself.
 */
export async function connectQueue(options: QueueOptions): Promise<SharedQueue> {
  const { prefix = "joan-agents", leaseMs = 30_000, localLedger, warn = () => undefined } = options;
  const name = `${FORMAT}-${createHash("sha256").update(options.boardId).digest("hex").slice(0, 16)}`;
  const connection = await connect(options.url, warn);
  try {
    const dispatcher = await bullmqDispatcher({
      connection,
      name,
      prefix,
      leaseMs: Math.ceil(leaseMs),
      warn,
    });
    const ledger = redisLedger(connection, `${prefix}:${name}:spend`);
    return {
      dispatcher,
      cooldown: redisCooldown(connection, `${prefix}:${name}:cooldown`),
      ledger: localLedger ? withFloor(ledger, localLedger) : ledger,
      close: () => dispatcher.close().finally(connection.close),
    };
  } catch (error) {
    connection.close();
    throw error;
  }
}
