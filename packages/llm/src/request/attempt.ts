import {
  type Meter,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type Usage,
} from "@joan-agents/core";
import { abortable } from "./abortable.js";

export const DEFAULT_TIMEOUT_MS = 300_000;

const NOTHING: Usage = { inputTokens: 0, outputTokens: 0 };

/** One request: within its time, and recorded however it ends. */
export async function attempt(
  model: Model,
  request: ModelRequest,
  { meter, estimate }: { meter: Meter; estimate: Usage },
): Promise<ModelReply> {
  const { signal, release } = deadline(model, request.signal);
  let sent = false;
  let reply: ModelReply;
  try {
    signal.throwIfAborted();
    sent = true;
    reply = await abortable(model.generate({ ...request, signal }), signal);
  } catch (error) {
    // A provider bills for a request that we abandon, and never tells us how much. The estimate stands in.
    const unreported = sent && signal.aborted ? estimate : NOTHING;
    await meter.record(model, (error instanceof ModelError && error.usage) || unreported, { failed: true });
    throw signal.aborted ? signal.reason : error;
  } finally {
    release();
  }
  await meter.record(model, reply.usage);
  return reply;
}

// `AbortSignal.any` would keep every request reachable from the signal of a run that lasts for months.
function deadline(model: Model, outer?: AbortSignal): { signal: AbortSignal; release(): void } {
  const controller = new AbortController();
  const timeoutMs = Math.min(model.timeoutMs ?? DEFAULT_TIMEOUT_MS, 2 ** 31 - 1);
  const message = `${model.id} gave no reply within ${timeoutMs / 1000} s. For a slow model, raise llm.timeoutSeconds.`;
  const timer = setTimeout(() => controller.abort(new ModelError("unavailable", message)), timeoutMs);
  const cancel = (): void => controller.abort(outer?.reason);
  if (outer?.aborted) cancel();
  outer?.addEventListener("abort", cancel, { once: true });
  return {
    signal: controller.signal,
    release() {
      clearTimeout(timer);
      outer?.removeEventListener("abort", cancel);
    },
  };
}
