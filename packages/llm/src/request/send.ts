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
import { type Gate, gateOf } from "./gate.js";

const RETRIES = 2;
const FIRST_BACKOFF_MS = 500;
/** A longer wait is the runner's to make: it frees the job's slot, and shows the wait. */
const LONGEST_WAIT_MS = 20_000;

/** Sends a request, and sends it again after a transient failure of the service. */
export function send(
  model: Model,
  request: Omit<ModelRequest, "signal">,
  estimate: Usage,
  context: JobContext,
): Promise<ModelReply> {
  const { meter, signal, clock = systemClock } = context;
  const gate = gateOf(model);

  return gate.pass(async () => {
    for (let retries = 0; ; retries++) {
      await waitOutHold(gate, clock, signal);
      signal?.throwIfAborted();
      // Outside the `try`: a spent budget is not a failure to retry.
      await meter.authorize(model, estimate);
      try {
        return await attempt(model, { ...request, signal }, { meter, estimate });
      } catch (error) {
        if (!isTransient(error)) throw error;
        if (error.retryAfterMs) gate.holdUntil(clock.now() + error.retryAfterMs, error);
        const waitMs = error.retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** retries * (1 + Math.random());
        if (waitMs > LONGEST_WAIT_MS) throw longWait(error, waitMs, clock);
        if (retries === RETRIES) throw error;
        context.warn?.(`${error.message} Trying again in ${Math.ceil(waitMs / 1000)} s.`);
        if (!error.retryAfterMs) await clock.sleep(waitMs, signal);
      }
    }
  }, signal);
}

/** A request that timed out or whose reply was too large has been paid for, and would most likely end the same way. */
function isTransient(error: unknown): error is ModelError {
  if (!(error instanceof ModelError)) return false;
  return error.kind === "rate-limited" || (error.kind === "unavailable" && !error.reason);
}

async function waitOutHold(gate: Gate, clock: Clock, signal?: AbortSignal): Promise<void> {
  // Another job can extend the hold while this one sleeps.
  for (let served: Gate["hold"]; gate.hold && gate.hold !== served; ) {
    served = gate.hold;
    const waitMs = served.until - clock.now();
    if (waitMs > LONGEST_WAIT_MS) throw longWait(served.cause, waitMs, clock);
    if (waitMs > 0) await clock.sleep(waitMs, signal);
  }
}

function longWait(cause: ModelError, retryAfterMs: number, clock: Clock): ModelError {
  const time = new Date(clock.now() + retryAfterMs).toISOString().slice(11, 19);
  const message = `${cause.message} It is left alone for ${Math.ceil(retryAfterMs / 1000)} s, until ${time} UTC.`;
  return new ModelError("rate-limited", message, { retryAfterMs, cause, reason: cause.reason });
}
