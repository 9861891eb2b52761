const SLICE_MS = 50;

/**
 * Synchronous file calls are several times faster than promised ones. A loop of them uses this to yield
 * now and then, so that a server in the same process keeps answering.
 */
export function pacer(): { due(): boolean; pause(): Promise<void> } {
  let since = Date.now();
  return {
    due: () => Date.now() - since > SLICE_MS,
    async pause() {
      await new Promise((resolve) => setImmediate(resolve));
      since = Date.now();
    },
  };
}

/** Runs `work` one at a time. Callers share a run, but never one that began before they called. */
export function coalesced<T>(work: () => Promise<T>): () => Promise<T> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  return () => {
    if (!next) {
      next = running.then(() => {
        next = undefined;
        return work();
      });
      running = next.catch(() => undefined);
    }
    return next;
  };
}
