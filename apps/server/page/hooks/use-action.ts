import { useRef, useState } from "preact/hooks";
import { type ApiError, asApiError } from "../api.js";

export interface Action {
  busy: boolean;
  error?: ApiError;
  /** Does nothing while an earlier run is in progress, so that a double click posts once. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const running = useRef(false);
  const [status, setStatus] = useState<Omit<Action, "run">>({ busy: false });

  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setStatus({ busy: true });
    const error = await work().then(() => undefined, asApiError);
    running.current = false;
    setStatus({ busy: false, error });
  }
  return { ...status, run };
}
