import { useRef, useState } from "preact/hooks";

export interface Held<T> {
  shown: T | undefined;
  /** Whether the board holds another revision than the one on screen. */
  newer: boolean;
  /** The revision that was on screen before this one. */
  replaced: T | undefined;
  /** Lets the next revision replace this one, as the reader asked for it. */
  release(): void;
}

/** Holds a plan or a proposal still while it is read. A revision that slid in before a click would be approved unseen. */
export function useHeld<T extends { revision: string }>(latest: T | undefined): Held<T> {
  const held = useRef<Pick<Held<T>, "shown" | "replaced">>({ shown: latest, replaced: undefined });
  const [replaceable, setReplaceable] = useState<string>();

  const { shown } = held.current;
  if (shown?.revision === latest?.revision) held.current.shown = latest;
  else if (!shown || !latest || shown.revision === replaceable)
    held.current = { shown: latest, replaced: shown };
  return {
    ...held.current,
    newer: held.current.shown !== latest,
    release: () => setReplaceable(held.current.shown?.revision),
  };
}
