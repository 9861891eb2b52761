import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ApiError, asApiError } from "../api.js";

interface Action {
  busy: boolean;
  error?: ApiError;
  /** Does nothing while an earlier run is in progress, so that a double click posts once. */
  run(work: () => Promise<unknown>): Promise<void>;
}

const errorClearers = new Set<() => void>();

/** Errors are cleared when the person tries another action or the situation changes, since they no longer apply then. */
function clearErrors(): void {
  for (const clear of errorClearers) clear();
}

let currentSituation: string | undefined;

export function useClearErrorsOn(situation: string): void {
  currentSituation = situation;
  useLayoutEffect(clearErrors, [situation]);
}

export function useAction(): Action {
  const running = useRef(false);
  const [status, setStatus] = useState<Omit<Action, "run">>({ busy: false });
  useEffect(() => {
    const clear = (): void => setStatus((last) => (last.error ? { busy: false } : last));
    errorClearers.add(clear);
    return () => void errorClearers.delete(clear);
  }, []);

  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    clearErrors();
    setStatus({ busy: true });
    const situation = currentSituation;
    const error = await work().then(() => undefined, asApiError);
    running.current = false;
    // When a reply is lost but the task has moved on, the screen already shows what happened.
    const isOvertaken = error?.status === 0 && situation !== currentSituation;
    setStatus({ busy: false, error: isOvertaken ? undefined : error });
  }
  return { ...status, run };
}
