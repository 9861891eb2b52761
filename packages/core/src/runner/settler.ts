import type { Clock } from "../clock.js";

/** Someone who never stops editing is judged after this many periods all the same. */
const MOST_PERIODS = 6;

/** Holds back tasks whose text is being edited, until it has rested. */
export interface Settler {
  edited(taskId: string): void;
  isSettling(taskId: string): boolean;
  count(): number;
}

interface SettlerOptions {
  settleMs: number;
  clock: Clock;
  signal: AbortSignal;
  onSettled(taskId: string): void;
}

export function createSettler({ settleMs, clock, signal, onSettled }: SettlerOptions): Settler {
  const restsAt = new Map<string, number>();

  async function awaitRest(taskId: string): Promise<void> {
    const latest = clock.now() + settleMs * MOST_PERIODS;
    const remaining = (): number => Math.min(restsAt.get(taskId) ?? 0, latest) - clock.now();
    do await clock.sleep(remaining(), signal);
    while (remaining() > 0 && !signal.aborted);
    restsAt.delete(taskId);
    if (!signal.aborted) onSettled(taskId);
  }

  return {
    edited(taskId) {
      const isNew = !restsAt.has(taskId);
      restsAt.set(taskId, clock.now() + settleMs);
      if (isNew) void awaitRest(taskId);
    },
    isSettling: (taskId) => restsAt.has(taskId),
    count: () => restsAt.size,
  };
}
