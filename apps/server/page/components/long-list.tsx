import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

const STEP = 50;

/** How many items each list shows, so that it shows as many when the person comes back. */
const opened = new Map<string, number>();

interface Props<T> {
  name: string;
  items: T[];
  /** How many are drawn at first. */
  first: number;
  class: string;
  children(item: T): ComponentChildren;
}

/** Draws the start of a list and more on request, so that a board of thousands stays quick. */
export function LongList<T extends { id: string }>({
  name,
  items,
  first,
  class: style,
  children,
}: Props<T>): VNode {
  const [shown, setShown] = useState(opened.get(name) ?? first);
  opened.set(name, shown);
  const hidden = items.length - shown;
  return (
    <>
      <ul class={style}>
        {items.slice(0, shown).map((item) => (
          <li key={item.id}>{children(item)}</li>
        ))}
      </ul>
      {hidden > 0 && (
        <button type="button" class="button plain more" onClick={() => setShown(shown + STEP)}>
          Show {hidden > STEP ? `${STEP} more of ${hidden.toLocaleString("en")}` : `${hidden} more`}
        </button>
      )}
    </>
  );
}
