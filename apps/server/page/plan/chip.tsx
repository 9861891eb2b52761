import type { VNode } from "preact";
import type { Focus } from "./highlight.js";

/** `DES`, `DEV`, `TEST` or `AC`, which the styles colour by. */
export const kindOf = (id: string): string => id.split("-")[0] ?? "";

export function Chip({ id, focus }: { id: string; focus: Focus }): VNode {
  return (
    <button
      type="button"
      class="chip"
      data-kind={kindOf(id)}
      aria-pressed={focus.picked === id}
      onClick={() => focus.toggle(id)}
    >
      {id}
    </button>
  );
}

export function Chips({ ids, focus }: { ids: string[]; focus: Focus }): VNode {
  return (
    <span class="chips">
      {ids.map((id) => (
        <Chip key={id} id={id} focus={focus} />
      ))}
    </span>
  );
}
