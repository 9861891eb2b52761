import pLimit, { type LimitFunction } from "p-limit";
import { MAX_WAIT_MS } from "../adapter/retry-after.js";
import type { Clock } from "../clock.js";
import type { Board, CallOptions } from "../contracts/board.js";
import type { Cooldown } from "../contracts/dispatcher.js";
import { BoardError, InputError, messageOf } from "../errors.js";
import { withLinkedSignal } from "../signals.js";

const RETRY_DELAYS_MS = [250, 1000];
const DEFAULT_RATE_LIMIT_WAIT_MS = 60_000;
/** A longer wait ends the pass, so that the caller can report it and decide. */
const MAX_WAIT_IN_PLACE_MS = 60_000;

/** Every request to a board goes through this. It adds rate-limit waits, retries and write pacing to any adapter. */
export interface Access {
  /** Makes a read, and retries it while the board is unavailable. */
  read<T>(request: (options: CallOptions) => Promise<T>): Promise<T>;
  /** Makes a write once, and never cancels it. After a failure, the caller reads again to see what was applied. */
  write<T>(request: () => Promise<T>): Promise<T>;
  /** Retries a write like a read. With `onlyIfRefused` it retries only after a rate limit, when nothing was applied. */
  writeUntilDone<T>(request: () => Promise<T>, options?: { onlyIfRefused?: boolean }): Promise<T>;
  /** On a board that paces writes, runs `use` alone, so that its reads are still fresh when it writes. */
  inTurn<T>(use: () => Promise<T>): Promise<T>;
  /** When the last rate limit that a request waited for ends. */
  waitingUntil(): number;
}

interface AccessOptions {
  board: Board;
  clock: Clock;
  cooldown?: Cooldown;
  signal?: AbortSignal;
  onWait(until: number): void;
}

/** What all users of one board in this process share, such as a server's page and its agents. */
interface Traffic {
  clock: Clock;
  cooldown: Cooldown;
  nextWriteAt: number;
  exclusive: LimitFunction;
}

const trafficByBoard = new WeakMap<Board, Traffic>();

function trafficOf(board: Board, clock: Clock): Traffic {
  const known = trafficByBoard.get(board);
  if (known?.clock === clock) return known;
  let until = 0;
  const cooldown: Cooldown = {
    until: async () => until,
    async extend(time) {
      until = Math.max(until, time);
    },
  };
  const traffic = { clock, cooldown, nextWriteAt: 0, exclusive: pLimit(1) };
  trafficByBoard.set(board, traffic);
  return traffic;
}

export function openAccess({ board, clock, signal, onWait, cooldown: shared }: AccessOptions): Access {
  const traffic = trafficOf(board, clock);
  const cooldown = shared ?? traffic.cooldown;
  const interval = board.limits.writeIntervalMs ?? 0;
  let announcedWait = 0;

  async function awaitCooldown(maxWaitMs: number): Promise<void> {
    for (;;) {
      const until = await cooldown.until();
      const retryAfterMs = until - clock.now();
      if (retryAfterMs <= 0) return;
      if (retryAfterMs > maxWaitMs) {
        throw new BoardError("rate-limited", "The board's rate limit is reached.", { retryAfterMs });
      }
      if (until !== announcedWait) onWait(until);
      announcedWait = until;
      await clock.sleep(retryAfterMs, signal);
      signal?.throwIfAborted();
    }
  }

  async function send<T>(request: () => Promise<T>): Promise<T> {
    try {
      return await request();
    } catch (error) {
      if (error instanceof InputError) throw error;
      if (!(error instanceof BoardError)) {
        throw new BoardError("unavailable", `The board failed: ${messageOf(error)}`, { cause: error });
      }
      const wait = error.retryAfterMs ?? (error.kind === "rate-limited" ? DEFAULT_RATE_LIMIT_WAIT_MS : 0);
      if (wait > 0) await cooldown.extend(clock.now() + Math.min(wait, MAX_WAIT_MS));
      if (wait <= MAX_WAIT_MS) throw error;
      // An adapter that reads `Retry-After` by itself may have taken a time since the epoch for a delay.
      throw new BoardError(error.kind, error.message, { cause: error, retryAfterMs: MAX_WAIT_MS });
    }
  }

  async function retrying<T>(attempt: () => Promise<T>, onlyIfRefused = false): Promise<T> {
    for (let retries = 0; ; retries++) {
      signal?.throwIfAborted();
      await awaitCooldown(MAX_WAIT_IN_PLACE_MS);
      try {
        return await attempt();
      } catch (error) {
        const delay = RETRY_DELAYS_MS[retries];
        if (delay === undefined || !isTransient(error)) throw error;
        if (onlyIfRefused && error.kind !== "rate-limited") throw error;
        if ((error.retryAfterMs ?? 0) > MAX_WAIT_IN_PLACE_MS) throw error;
        if (error.kind === "unavailable") await clock.sleep(delay, signal);
      }
    }
  }

  async function write<T>(request: () => Promise<T>): Promise<T> {
    const wait = traffic.nextWriteAt - clock.now();
    traffic.nextWriteAt = Math.max(traffic.nextWriteAt, clock.now()) + interval;
    if (interval > 0 && wait > 0) await clock.sleep(wait);
    // A write does not wait out a rate limit, because the read that it is based on would be stale by then.
    await awaitCooldown(0);
    try {
      return await send(request);
    } finally {
      traffic.nextWriteAt = Math.max(traffic.nextWriteAt, clock.now() + interval);
    }
  }

  return {
    read: (request) =>
      retrying(() => withLinkedSignal([signal], (linked) => send(() => request({ signal: linked })))),
    write,
    waitingUntil: () => announcedWait,
    writeUntilDone: (request, options) => retrying(() => write(request), options?.onlyIfRefused),
    inTurn(use) {
      if (interval === 0) return use();
      return traffic.exclusive(async () => {
        await clock.sleep(Math.max(0, traffic.nextWriteAt - clock.now()), signal);
        return use();
      });
    },
  };
}

/** Whether a board's failure may go away by itself, so that a retry makes sense. */
export function isTransient(error: unknown): error is BoardError {
  return error instanceof BoardError && (error.kind === "unavailable" || error.kind === "rate-limited");
}
