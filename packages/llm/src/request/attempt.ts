import {
  type Meter,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type Usage,
} from "@joan-agents/core";
import { abortable } from "./abortable.js";

const DEFAULT_TIMEOUT_MS = 300_000;
/** A reply that keeps arriving may take this many times the time-out, so that a trickle cannot hold a job for ever. */
const STREAM_ALLOWANCE = 10;
const MAX_TIMER_MS = 2 ** 31 - 1;

const NOTHING: Usage = { inputTokens: 0, outputTokens: 0 };

/** Makes one request within the model's time-out, and records it in the meter however it ends. */
export async function attempt(
  model: Model,
  request: ModelRequest,
  { meter, estimate }: { meter: Meter; estimate: Usage },
): Promise<ModelReply> {
  const { signal, extend, release } = deadline(model, request.signal);
  let sent = false;
  let replyBegan = false;
  function onProgress(): void {
    replyBegan = true;
    extend();
  }
  let reply: ModelReply;
  try {
    signal.throwIfAborted();
    sent = true;
    reply = await abortable(model.generate({ ...request, signal, onProgress }), signal);
  } catch (error) {
    const { usage, reason } = error instanceof ModelError ? error : { usage: undefined, reason: undefined };
    // A provider bills for a reply that is abandoned or breaks off, and never says how much. The estimate is recorded instead.
    const isBilled = replyBegan || reason === "oversized" || (sent && signal.aborted);
    await meter.record(model, usage ?? (isBilled ? estimate : NOTHING), { failed: true });
    throw signal.aborted ? signal.reason : error;
  } finally {
    release();
  }
  await meter.record(model, reply.usage);
  return reply;
}

// `AbortSignal.any` would keep every request reachable from the signal of a run that lasts for months.
function deadline(
  model: Model,
  outer?: AbortSignal,
): { signal: AbortSignal; extend(): void; release(): void } {
  const controller = new AbortController();
  const timeOutAfter = (ms: number, what: string): NodeJS.Timeout => {
    const message = `${model.id} ${what} within ${ms / 1000} s. For a slow model, raise llm.timeoutSeconds.`;
    const abort = (): void =>
      controller.abort(new ModelError("unavailable", message, { reason: "time-out" }));
    return setTimeout(abort, Math.min(ms, MAX_TIMER_MS));
  };
  const timeoutMs = model.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const silence = timeOutAfter(timeoutMs, "gave no reply");
  const whole = timeOutAfter(timeoutMs * STREAM_ALLOWANCE, "did not finish its reply");
  const cancel = (): void => controller.abort(outer?.reason);
  if (outer?.aborted) cancel();
  outer?.addEventListener("abort", cancel, { once: true });
  return {
    signal: controller.signal,
    extend: () => void silence.refresh(),
    release() {
      clearTimeout(silence);
      clearTimeout(whole);
      outer?.removeEventListener("abort", cancel);
    },
  };
}
