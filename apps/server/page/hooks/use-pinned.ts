import { useRef, useState } from "preact/hooks";

export interface Pinned<T> {
  shown: T | undefined;
  /** Whether the board has a newer revision than the one on screen. */
  newer: boolean;
  /** The revision that was on screen before this one. */
  replaced: T | undefined;
  /** Lets the next revision replace this one, because the reader asked for it. */
  release(): void;
}

/** Keeps a plan or a proposal on screen while it is read. If a new revision replaced it just before a click, that would be approved unseen. */
export function usePinned<T extends { revision: string }>(latest: T | undefined): Pinned<T> {
  const pinned = useRef<Pick<Pinned<T>, "shown" | "replaced">>({ shown: latest, replaced: undefined });
  const [replaceable, setReplaceable] = useState<string>();

  const { shown } = pinned.current;
  if (shown?.revision === latest?.revision) pinned.current.shown = latest;
  else if (!shown || !latest || shown.revision === replaceable)
    pinned.current = { shown: latest, replaced: shown };
  return {
    ...pinned.current,
    newer: pinned.current.shown !== latest,
    release: () => setReplaceable(pinned.current.shown?.revision),
  };
}
