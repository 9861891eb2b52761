import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

/** About as long as it takes to notice a change, and longer than a double click. */
const REST_MS = 600;

interface Props {
  /** Names what a click would do, and to what. */
  meaning: string;
  busy?: boolean;
  class?: string;
  onClick(): void;
  children: ComponentChildren;
}

/** A button that ignores clicks for a moment after it appears or its meaning changes, since those were meant for something else. */
export function ActionButton({ meaning, busy = false, class: style = "", onClick, children }: Props): VNode {
  const [known, setKnown] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setKnown(meaning), REST_MS);
    return () => clearTimeout(timer);
  }, [meaning]);

  const resting = busy || known !== meaning;
  return (
    <button
      type="button"
      class={`button ${style}`}
      aria-busy={busy}
      aria-disabled={resting}
      onClick={({ detail: clicks }) => resting || clicks > 1 || onClick()}
    >
      {children}
    </button>
  );
}
