import { useEffect, useState } from "preact/hooks";
import { type ApiError, asApiError, read, readers } from "../api.js";

const CHECK_EVERY_MS = 1000;
const STALLED_AFTER_MS = 5000;

/** After an `error`, `data` keeps its last good value. While both are absent, the data is loading. */
export interface Live<T> {
  data?: T;
  error?: ApiError;
  /** A read has gone unanswered for some seconds. */
  stalled?: boolean;
}

/**
 * Keeps a path's data current while the tab is visible. It polls the server's copy of the board, and keeps no open
 * connection, because a browser has only six for all its tabs.
 */
export function useLive<T>(path: string): Live<T> {
  const [live, setLive] = useState<Live<T>>({});

  useEffect(() => {
    let tag: string | undefined;
    let timer: number | undefined;
    /** Counts the requests, so that the reply to an older one is ignored. */
    let latest = 0;

    async function check(): Promise<void> {
      const turn = ++latest;
      clearTimeout(timer);
      timer = window.setTimeout(() => setLive((last) => ({ ...last, stalled: true })), STALLED_AFTER_MS);
      const { reply, error } = await read<T>(path, tag).then(
        (reply) => ({ reply, error: undefined }),
        (thrown) => ({ reply: undefined, error: asApiError(thrown) }),
      );
      if (turn !== latest) return;
      clearTimeout(timer);
      tag = reply?.tag ?? tag;
      setLive((last) =>
        reply || error || last.error || last.stalled ? { data: reply?.data ?? last.data, error } : last,
      );
      if (!document.hidden && error?.status !== 401) timer = window.setTimeout(check, CHECK_EVERY_MS);
    }

    const onVisibility = (): unknown => document.hidden || check();
    readers.add(check);
    document.addEventListener("visibilitychange", onVisibility);
    void check();
    return () => {
      readers.delete(check);
      document.removeEventListener("visibilitychange", onVisibility);
      latest++;
      clearTimeout(timer);
    };
  }, [path]);

  return live;
}

/** Reads a path once, for data that does not change or is costly to read. It tries again while the server cannot be reached. */
export function useRead<T>(path: string): Live<T> {
  const [result, setResult] = useState<Live<T> & { path?: string }>({});
  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    async function load(): Promise<void> {
      const outcome = await read<T>(path).then(
        (reply): Live<T> => ({ data: reply?.data }),
        (thrown): Live<T> => ({ error: asApiError(thrown) }),
      );
      if (!isWanted) return;
      setResult({ path, ...outcome });
      if (outcome.error?.status === 0) timer = window.setTimeout(load, CHECK_EVERY_MS);
    }
    void load();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path]);
  return result.path === path ? result : {};
}
