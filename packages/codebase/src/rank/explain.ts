import type { RankedFile } from "../types.js";
import { findDefinitions, qualifiedName } from "./definitions.js";
import type { Clue } from "./query.js";
import type { Candidate, Evidence } from "./signals.js";
import { definitionTerm, wordTerm } from "./terms.js";

const MOST_NAMED = 3;
/** A definition that scores less than this share of the file's best is not worth pointing to. */
const SYMBOL_SHARE = 0.75;

const codeList = (words: readonly string[]): string =>
  words
    .slice(0, MOST_NAMED)
    .map((word) => `\`${word}\``)
    .join(", ");

const isWorthSaying = ({ text, isPart }: Clue): boolean => !isPart && !/^[A-Za-z][a-z]{0,2}$/.test(text);

/** Says why a file was chosen. It repeats only words and identifiers, so the text cannot bring markup in. */
export function explain(
  { place, file, signals }: Candidate,
  evidence: Evidence,
  source: Buffer | undefined,
  quote: string | undefined,
): Pick<RankedFile, "named" | "symbols" | "reasons"> {
  const definitions = source ? findDefinitions(file.path, source) : [];
  const sections: { section: number; score: number }[] = [];
  evidence.scoreSections(place, (section, score) => section > 0 && sections.push({ section, score }));
  sections.sort((a, b) => b.score - a.score);
  const symbols = sections
    .filter(({ score }) => score >= (sections[0]?.score ?? 0) * SYMBOL_SHARE)
    .slice(0, MOST_NAMED)
    .flatMap(({ section }) => qualifiedName(definitions, section - 1) ?? []);

  const held = evidence.cluesIn(place);
  const inPath = evidence.tellingPathClues(file.path).map(({ text }) => text);
  // An ordinary word is taken for a name only when the file is named after it too.
  const defined = held
    .filter(
      ({ clue, holders }) =>
        clue.kind === "name" &&
        holders <= 5 &&
        clue.text.length > 2 &&
        (clue.isCode || (clue.inTitle && inPath.includes(clue.text))),
    )
    .slice(0, MOST_NAMED)
    .flatMap(({ clue }) => {
      const spellings = definitions
        .filter(({ name }) => definitionTerm(wordTerm(name)) === clue.terms[0])
        .map(({ name }) => name);
      return spellings.includes(clue.text) ? clue.text : spellings.slice(0, 1);
    });
  const said = new Set([...defined, ...inPath].map(wordTerm));
  const words = held
    .filter(({ clue }) => clue.kind === "word" && isWorthSaying(clue) && !said.has(wordTerm(clue.text)))
    .map(({ clue }) => clue.text);

  const direct = [
    signals.path > 0 && (signals.path === 1 ? "the task names it" : "the task names a file of this name"),
    signals.frame > 0 && "it is in the stack trace",
    quote !== undefined && `holds the quoted text "${quote}"`,
    defined.length > 0 && `defines ${codeList(defined)}`,
    signals.module === 1 && signals.path + signals.frame === 0 && "the task refers to this module",
  ].filter((reason) => reason !== false);
  const indirect = [
    inPath.length > 0 && `its path matches ${codeList(inPath)}`,
    words.length > 0 && `mentions ${codeList(words)}`,
  ].filter((reason) => reason !== false);
  const reasons = [...direct, ...indirect];
  return {
    named: direct.length > 0,
    symbols: [...new Set(symbols)],
    reasons: reasons.length > 0 ? reasons : ["shares words with the task"],
  };
}
