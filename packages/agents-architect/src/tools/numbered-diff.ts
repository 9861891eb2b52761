import type { OutlineEntry } from "@joan-agents/codebase";
import { diffLines } from "diff";

/** Diffing is quadratic in the lines that differ. Past this, a file is shown as wholly replaced. */
const MAX_CHANGED_LINES = 2000;
const CONTEXT_LINES = 3;
/** A longer definition is only named, and the model can ask for it. */
const MAX_DEFINITION_LINES = 80;
/** A longer line is wrapped, so that every row fits into the smallest observation. */
const ROW = /.{1,300}/gsu;

interface Line {
  sign: "+" | "-" | " ";
  text: string;
  /** Its number in the file as it is now, or as it was if it is removed. */
  number: number;
  /** Where it is, or would be, in the file as it is now. */
  position: number;
}

function compareLines(before: string, after: string): Line[] {
  const parts = diffLines(before, after, { maxEditLength: MAX_CHANGED_LINES }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  let [old, now] = [1, 1];
  return parts.flatMap(({ value, added, removed }) => {
    const texts = value ? value.replace(/\n$/, "").split("\n") : [];
    return texts.map((text): Line => {
      const sign = added ? "+" : removed ? "-" : " ";
      const line = { sign, text, number: removed ? old : now, position: now } as const;
      if (!added) old++;
      if (!removed) now++;
      return line;
    });
  });
}

/** The rows of a diff, each with its line number. A change is shown with the whole definition that it lies in. */
export function numberedDiff(before = "", after = "", outline: OutlineEntry[] = []): string[] {
  const lines = compareLines(before, after);
  const definitionAt = (position: number): OutlineEntry | undefined =>
    outline.findLast(({ startLine, endLine }) => startLine <= position && position <= endLine);

  const shown = new Set<number>();
  for (const { sign, text, position } of lines) {
    if (sign === " ") continue;
    const definition = text.trim() ? definitionAt(position) : undefined;
    const isShort = definition && definition.endLine - definition.startLine < MAX_DEFINITION_LINES;
    const { startLine = position, endLine = position } = isShort ? definition : {};
    const last = Math.max(endLine, position + CONTEXT_LINES);
    for (let at = Math.min(startLine, position - CONTEXT_LINES); at <= last; at++) shown.add(at);
  }

  return lines.flatMap(({ sign, text, number, position }, index) => {
    if (!shown.has(position)) return [];
    const startsHunk = index === 0 || !shown.has(lines[index - 1]?.position ?? 0);
    const heading = startsHunk ? [`@@ ${definitionAt(position)?.name ?? ""}`.trimEnd()] : [];
    return [...heading, ...(`${number} ${sign}${text}`.match(ROW) ?? [])];
  });
}
