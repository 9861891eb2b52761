import type { Clock } from "../clock.js";

/** A task that is edited without a break is still judged after this many periods of `settleMs`. */
const MAX_PERIODS = 6;

/** Holds back a task whose text is being edited, until no edit has come for `settleMs`. */
export interface Debouncer {
  edited(taskId: string): void;
  isSettling(taskId: string): boolean;
  count(): number;
}

interface DebouncerOptions {
  settleMs: number;
  clock: Clock;
  signal: AbortSignal;
  onSettled(taskId: string): void;
}

export function createDebouncer({ settleMs, clock, signal, onSettled }: DebouncerOptions): Debouncer {
  const dueAt = new Map<string, number>();

  async function awaitQuiet(taskId: string): Promise<void> {
    const latest = clock.now() + settleMs * MAX_PERIODS;
    const remaining = (): number => Math.min(dueAt.get(taskId) ?? 0, latest) - clock.now();
    do await clock.sleep(remaining(), signal);
    while (remaining() > 0 && !signal.aborted);
    dueAt.delete(taskId);
    if (!signal.aborted) onSettled(taskId);
  }

  return {
    edited(taskId) {
      const isNew = !dueAt.has(taskId);
      dueAt.set(taskId, clock.now() + settleMs);
      if (isNew) void awaitQuiet(taskId);
    },
    isSettling: (taskId) => dueAt.has(taskId),
    count: () => dueAt.size,
  };
}
