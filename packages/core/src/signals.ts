import { setMaxListeners } from "node:events";

/**
 * Runs `use` with a controller that aborts when any of `parents` does. Unlike `AbortSignal.any`, it leaves nothing
 * behind on a parent that lives for weeks.
 */
export async function withLinkedController<T>(
  parents: (AbortSignal | undefined)[],
  use: (controller: AbortController) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const signals = parents.filter((signal) => signal !== undefined);
  const abort = (): void => controller.abort(signals.find(({ aborted }) => aborted)?.reason);
  setMaxListeners(0, controller.signal, ...signals);
  for (const signal of signals) signal.addEventListener("abort", abort);
  if (signals.some(({ aborted }) => aborted)) abort();
  try {
    return await use(controller);
  } finally {
    for (const signal of signals) signal.removeEventListener("abort", abort);
  }
}
