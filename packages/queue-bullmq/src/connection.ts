import { BoardError, InputError } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";
import { Redis } from "ioredis";

/** How long a caller waits for Redis, which is long enough for Redis to restart. */
const TIMEOUT_MS = 5000;

/** A connection to Redis that reconnects by itself after an outage. */
export interface Connection {
  /** Its commands wait for as long as Redis is unreachable. */
  client: Redis;
  isUp(): boolean;
  /** Runs `command`, or throws an `unavailable` error when Redis stays unreachable or refuses it. */
  ask<T>(command: () => Promise<T>): Promise<T>;
  close(): void;
}

/** The server without its credentials, for messages. */
function addressOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  // An unescaped "/", "?" or "#" in a password ends the host early, which would put the password in the address.
  if (
    !parsed?.hostname ||
    !/^rediss?:$/.test(parsed.protocol) ||
    !/^\/?\d*$/.test(parsed.pathname) ||
    `${parsed.search}${parsed.hash}`.includes("@")
  ) {
    throw new InputError(
      "The Redis URL is not valid. Write it as redis://[user:password@]host[:port][/database], or rediss:// for TLS, and percent-encode special characters in the password.",
    );
  }
  return `${parsed.hostname}:${parsed.port || 6379}`;
}

function reasonOf(error: unknown): string {
  // Node reports a host with several addresses as one error with no message.
  return error instanceof AggregateError ? reasonOf(error.errors[0]) : messageOf(error);
}

/** Settles as `work` does, or rejects when that takes too long. */
export async function withTimeout<T>(work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer in ${TIMEOUT_MS / 1000} seconds`)), TIMEOUT_MS);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

// The client's errors include the failed command with its password, so none is kept as a cause.
function startFailure(address: string, reason: string): Error {
  if (/^(WRONGPASS|NOAUTH|NOPERM|ERR)\b/.test(reason)) {
    return new InputError(
      `Redis at ${address} refused the connection (${reason}). Check the user, password and database in its URL.`,
    );
  }
  return new BoardError(
    "unavailable",
    `Cannot reach Redis at ${address} (${reason}). Check that it is running, and its URL.`,
  );
}

export async function connect(url: string, warn: (message: string) => void): Promise<Connection> {
  const address = addressOf(url);
  const client = new Redis(url, {
    maxRetriesPerRequest: null,
    retryStrategy: (attempt) => Math.min(attempt * 100, 2000),
    // After a failover, the old primary answers as a replica. Connect again, and send the command again.
    reconnectOnError: (error) => (error.message.startsWith("READONLY") ? 2 : false),
  });
  const isUp = (): boolean => client.status === "ready";

  try {
    await withTimeout(new Promise((resolve, reject) => client.once("ready", resolve).on("error", reject)));
  } catch (error) {
    client.disconnect();
    throw startFailure(address, reasonOf(error));
  }

  const waiting = new Set<() => void>();
  let warned = false;
  client.on("reconnecting", () => {
    if (!warned) warn(`Lost the connection to Redis at ${address}. No task is written to until it is back.`);
    warned = true;
  });
  client.on("ready", () => {
    warned = false;
    for (const wake of waiting) wake();
  });

  return {
    client,
    isUp,
    async ask(command) {
      // Commands are held back here, not in the client, where a long outage would pile them up.
      let wake = (): void => undefined;
      const up = new Promise<void>((resolve) => {
        wake = resolve;
      });
      if (isUp()) wake();
      waiting.add(wake);
      try {
        return await withTimeout(up.then(command));
      } catch (error) {
        throw new BoardError(
          "unavailable",
          `Redis at ${address} failed (${reasonOf(error)}). Check that it is running and has memory to spare.`,
        );
      } finally {
        waiting.delete(wake);
      }
    },
    close: () => client.disconnect(),
  };
}
