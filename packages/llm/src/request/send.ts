import {
  type Clock,
  type JobContext,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type Usage,
} from "@joan-agents/core";
import { systemClock } from "@joan-agents/core/internal";
import { attempt } from "./attempt.js";

const RETRIES = 2;
const FIRST_BACKOFF_MS = 500;
/** A longer wait is left to the runner, which frees the job's slot and shows the wait. */
const MAX_WAIT_MS = 20_000;

/** Sends a request, and sends it again after a transient failure of the service. */
export async function send(
  model: Model,
  request: Omit<ModelRequest, "signal">,
  estimate: Usage,
  context: JobContext,
): Promise<ModelReply> {
  const { meter, signal, clock = systemClock } = context;
  for (let retries = 0; ; retries++) {
    signal?.throwIfAborted();
    // This is outside the `try`, because a spent budget is not a failure to retry.
    await meter.authorize(model, estimate);
    try {
      return await attempt(model, { ...request, signal }, { meter, estimate });
    } catch (error) {
      if (!isTransient(error)) throw error;
      if (error.retryAfterMs) meter.noteRateLimit?.(error);
      const waitMs = error.retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** retries * (1 + Math.random());
      if (waitMs > MAX_WAIT_MS) throw longWait(error, waitMs, clock);
      if (retries === RETRIES) throw error;
      context.warn?.(`${error.message} Trying again in ${Math.ceil(waitMs / 1000)} s.`);
      await clock.sleep(waitMs, signal);
    }
  }
}

/** A request that timed out or whose reply was too large has been paid for, and would most likely end the same way. */
function isTransient(error: unknown): error is ModelError {
  if (!(error instanceof ModelError)) return false;
  return error.kind === "rate-limited" || (error.kind === "unavailable" && !error.reason);
}

function longWait(cause: ModelError, retryAfterMs: number, clock: Clock): ModelError {
  const time = new Date(clock.now() + retryAfterMs).toISOString().slice(11, 19);
  const message = `${cause.message} It is left alone for ${Math.ceil(retryAfterMs / 1000)} s, until ${time} UTC.`;
  return new ModelError("rate-limited", message, { retryAfterMs, cause, reason: cause.reason });
}
