import { useEffect, useState } from "preact/hooks";
import { type ApiError, asApiError, news, read } from "../api.js";

const CHECK_EVERY_MS = 1000;

/** The last good `data` stays beside an `error`. With neither, it is loading. */
export interface Live<T> {
  data?: T;
  error?: ApiError;
}

/**
 * Keeps a path's data current while the tab is visible. It asks the server's copy of the board, and holds no
 * connection, because a browser has only six for all its tabs.
 */
export function useLive<T>(path: string): Live<T> {
  const [live, setLive] = useState<Live<T>>({});

  useEffect(() => {
    let tag: string | undefined;
    let timer: number | undefined;
    let current = new AbortController();

    function stop(): void {
      current.abort();
      clearTimeout(timer);
    }

    async function check(): Promise<void> {
      stop();
      current = new AbortController();
      const { signal } = current;
      try {
        const reply = await read<T>(path, tag, signal);
        if (signal.aborted) return;
        tag = reply?.tag ?? tag;
        setLive((last) => (reply ? { data: reply.data } : last.error ? { data: last.data } : last));
      } catch (thrown) {
        if (signal.aborted) return;
        const error = asApiError(thrown);
        setLive(({ data }) => ({ data, error }));
        if (error.status === 401) return;
      }
      if (!document.hidden) timer = window.setTimeout(check, CHECK_EVERY_MS);
    }

    const mounted = new AbortController();
    news.addEventListener("refresh", check, { signal: mounted.signal });
    document.addEventListener("visibilitychange", () => document.hidden || check(), {
      signal: mounted.signal,
    });
    void check();
    return () => {
      mounted.abort();
      stop();
    };
  }, [path]);

  return live;
}
