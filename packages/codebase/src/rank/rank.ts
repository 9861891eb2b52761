import type { RankedFile, RankQuery } from "../types.js";
import type { IndexedFile } from "./file-index.js";
import { findClues, textsOf } from "./query.js";
import { SECTION_HEADER } from "./scan.js";

export function rank(
  _root: string,
  files: readonly IndexedFile[],
  query: RankQuery,
  top: number,
): RankedFile[] {
  const clues = findClues(...textsOf(query));
  const byTerm = new Map(clues.flatMap((clue) => clue.terms.map((term) => [term, clue] as const)));
  const found = files.map(({ sections }) => {
    const hits = new Set<(typeof clues)[number]>();
    for (let at = 0; at < sections.length; ) {
      const end = at + SECTION_HEADER + (sections[at] ?? 0);
      for (at += SECTION_HEADER; at < end; at++) {
        const clue = byTerm.get((sections[at] ?? 0) & ~15);
        if (clue) hits.add(clue);
      }
    }
    return [...hits];
  });
  const holders = new Map<unknown, number>();
  for (const clue of found.flat()) holders.set(clue, (holders.get(clue) ?? 0) + 1);
  return files
    .map(({ path, kind }, index) => {
      const hits = found[index] ?? [];
      const rarity = hits.reduce(
        (sum, clue) => sum + Math.log(1 + files.length / (holders.get(clue) ?? 1)),
        0,
      );
      return {
        path,
        score: rarity * (kind === "source" ? 1 : 0.3),
        symbols: hits
          .filter((clue) => clue.kind === "name")
          .map(({ text }) => text)
          .slice(0, 3),
        named: hits.some((clue) => clue.kind === "name"),
        reasons: ["shares words with the task"],
      };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, top);
}
