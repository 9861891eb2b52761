import { diffArrays } from "diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";

const PATIENCE_MS = 200;
/** How many unchanged characters stay on each side of a change. */
const CONTEXT = 60;

/** A word keeps the space after it. Spaces that matched on their own would cut a rewritten phrase into single words. */
const wordsOf = (text: string): string[] => `${text} `.match(/\S+\s*|\s+/g) ?? [];

/** Unchanged text goes on one line, so that a list of short lines cannot push a change out of view. */
function shortened(unchanged: string, isFirst: boolean, isLast: boolean): string {
  const text = unchanged.replace(/\s+/g, " ");
  if (text.length <= 3 * CONTEXT) return text;
  return `${isFirst ? "" : text.slice(0, CONTEXT)} … ${isLast ? "" : text.slice(-CONTEXT)}`;
}

/** Shows the removed and the added words. Long unchanged stretches are left out. */
export function Difference({ before, after }: { before: string; after: string }): VNode {
  return useMemo(() => {
    const changes =
      diffArrays(wordsOf(before), wordsOf(after), {
        timeout: PATIENCE_MS,
        comparator: (a, b) => a.trim() === b.trim(),
      }) ?? [];
    const parts = changes.map((change, at) => {
      const value = change.value.join("");
      return { ...change, value: at === changes.length - 1 ? value.trimEnd() : value };
    });
    const kept = parts.flatMap(({ added, removed, value }) => (added || removed ? [] : value)).join("");
    // Texts that share little read better whole than interleaved.
    if (kept.length < Math.min(before.length, after.length) / 2 || parts.length === 0) {
      return (
        <span class="difference" dir="auto">
          <del>{before}</del> <ins>{after}</ins>
        </span>
      );
    }
    return (
      <span class="difference" dir="auto">
        {parts.map(({ added, removed, value }, at) => {
          if (added) return <ins key={at}>{value}</ins>;
          return removed ? <del key={at}>{value}</del> : shortened(value, at === 0, at === parts.length - 1);
        })}
      </span>
    );
  }, [before, after]);
}
