import type { Definition } from "./definitions.js";
import { isCommonWord, isReportWord, variantsOf } from "./english.js";
import { outlineOf } from "./outline.js";
import { partsOf } from "./terms.js";

/** The names that a text spells out. */
export interface Names {
  /** Written as code is, or capitalised as a type is. */
  inTitle: Set<string>;
  /** Outside the frames of a traceback, which name the functions of many files. */
  inBody: Set<string>;
  frames: { path: string; name: string }[];
  /** In lower case, with their other forms. */
  titleWords: Set<string>;
  /** Its letters alone, in which `cartTotal` is found as "cart total". */
  titleLetters: string;
}

const MAX_SYMBOLS = 3;
/** A definition that is not named must score this share of the file's best to be worth pointing to. */
const UNNAMED_SHARE = 0.75;

const FRAME =
  /File "([^"\n]{1,300})", line \d{1,7}, in (\w{1,100})(?:\r?\n(?![ \t]{0,20}File ")[^\n]{0,300})?/g;

/** A word after a dot or a backtick, one that is called, or one in `snake_case` or `camelCase`. */
const CODE_WORD = /(?<=[.`])\w+|\b(?=\w+\(|\w*?(?:_|[a-z][A-Z]))\w+/g;

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, "");

const codeWordsOf = (text: string): string[] => text.match(CODE_WORD) ?? [];

export function namesIn(title: string, body: string): Names {
  const words = (title.match(/\w+/g) ?? []).filter((word) => !isCommonWord(word) && !isReportWord(word));
  const lower = words.flatMap(partsOf).map((word) => word.toLowerCase());
  return {
    inTitle: new Set([...codeWordsOf(title), ...words.filter((word) => /^[A-Z]/.test(word))]),
    inBody: new Set(codeWordsOf(body.replace(FRAME, " "))),
    frames: [...body.matchAll(FRAME)].map(([, path = "", name = ""]) => ({
      path: `/${path.replaceAll("\\", "/")}`,
      name,
    })),
    titleLetters: lettersOf(title),
    titleWords: new Set([...lower, ...lower.flatMap(variantsOf)]),
  };
}

/**
 * The definitions worth pointing to: those that the title names, those that the body names, then the best matches
 * whose names share a word with the title. `scores` is by position. A match on the words inside a definition is not enough.
 */
export function chooseSymbols(
  path: string,
  definitions: readonly Definition[],
  source: Buffer,
  scores: Float64Array,
  { inTitle, inBody, frames, titleWords, titleLetters }: Names,
): string[] {
  const nameCounts = new Map<string, number>();
  for (const { name } of definitions) nameCounts.set(name, (nameCounts.get(name) ?? 0) + 1);
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  const inTrace = new Set(frames.filter((frame) => frame.path.endsWith(`/${path}`)).map(({ name }) => name));
  let owner = "";

  const candidates = definitions.flatMap(({ name, indent }, position) => {
    if (indent === 0) owner = name;
    const score = scores[position] ?? 0;
    const isOwnerNamed = indent > 0 && inTitle.has(owner);
    // `__init__` or `save` could be any class's.
    const isDistinct = isOwnerNamed || (nameCounts.get(name) === 1 && !name.startsWith("__"));
    const isStrong = score > 0 && score >= best * UNNAMED_SHARE;
    const sharesTitleWord = isStrong && partsOf(name).some((part) => titleWords.has(part.toLowerCase()));
    const isSpelledOut =
      sharesTitleWord && /^[a-z]+[A-Z_]/.test(name) && titleLetters.includes(lettersOf(name));

    let evidence = 0;
    if ((inTitle.has(name) || isSpelledOut) && isDistinct) evidence = /^[A-Z]/.test(name) ? 4 : 5;
    else if ((inTitle.has(name) && !name.startsWith("__")) || (sharesTitleWord && isOwnerNamed)) evidence = 3;
    else if ((inBody.has(name) || inTrace.has(name)) && isDistinct) evidence = 2;
    else if (sharesTitleWord) evidence = 1;
    return evidence > 0 ? { position, evidence, score: isOwnerNamed ? score + best : score } : [];
  });
  candidates.sort((a, b) => b.evidence - a.evidence || b.score - a.score);
  const chosen = candidates.slice(0, MAX_SYMBOLS);
  const outline = chosen.length > 0 ? outlineOf(definitions, source) : [];
  return [...new Set(chosen.flatMap(({ position }) => outline[position]?.name ?? []))];
}
