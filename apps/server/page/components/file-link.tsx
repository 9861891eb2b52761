import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";

/** A file of the repository, and the first and last line to show. */
export interface Place {
  path: string;
  lines?: [first: number, last: number];
}

export const NO_FILES = { cited: new Map<string, string>(), open: (_place: Place): void => {} };

/** The files that a task's texts name, by the text that names each, and how to open one. */
export const Files = createContext(NO_FILES);

/** The lines that can follow a file's name, as in `a.ts:4-9`, `a.ts#L4` or `a.ts (lines 4-9)`. */
const LINES = /(?:(?::|#L|`?,? \(?lines? )(\d+)(?:[-–]L?(\d+))?)?/.source;

function patternFor(names: string[]): RegExp {
  const escaped = names
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(String.raw`(?<![\w./-])(?:\.{1,2}/)*(${escaped.join("|")})(?![\w/]|\.\w)${LINES}`, "gi");
}

/** Each place where a text names one of the `cited` files. */
export function citationsIn(
  text: string,
  cited: Map<string, string>,
): (Place & { start: number; end: number })[] {
  if (cited.size === 0) return [];
  return [...text.matchAll(patternFor([...cited.keys()]))].flatMap(
    ({ 0: whole, 1: name = "", 2: first, 3: last = first, index }) => {
      const path = cited.get(name);
      const lines: Place["lines"] = first ? [Number(first), Number(last)] : undefined;
      return path ? { path, lines, start: index, end: index + whole.length } : [];
    },
  );
}

export function FileLink({ place, children }: { place: Place; children: ComponentChildren }): VNode {
  const { open } = useContext(Files);
  return (
    <button type="button" class="file-link" onClick={() => open(place)}>
      {children}
    </button>
  );
}

/** Plain text in which the names of the repository's files can be clicked. */
export function WithFileLinks({ text }: { text: string }): VNode {
  const citations = citationsIn(text, useContext(Files).cited);
  return (
    <>
      {citations.map(({ start, end, ...place }, at) => [
        text.slice(citations[at - 1]?.end ?? 0, start),
        <FileLink key={start} place={place}>
          {text.slice(start, end)}
        </FileLink>,
      ])}
      {text.slice(citations.at(-1)?.end ?? 0)}
    </>
  );
}
