import type { RankedFile } from "../types.js";
import { findDefinitions } from "./definitions.js";
import { isReportWord } from "./english.js";
import type { Keyword } from "./query.js";
import type { Candidate, Evidence } from "./signals.js";
import { chooseSymbols, type Names } from "./symbols.js";
import { definitionTerm, partsOf, wordsOfName, wordTerm } from "./terms.js";

const MAX_NAMED = 3;

const codeList = (words: readonly string[]): string =>
  words
    .slice(0, MAX_NAMED)
    .map((word) => `\`${word}\``)
    .join(", ");

const isWorthSaying = ({ text, isPart }: Keyword): boolean =>
  !isPart && !isReportWord(text) && !/^[A-Za-z][a-z]{0,2}$/.test(text);

/** Says why a file was chosen. It repeats only words and identifiers, so that a task cannot inject markup. */
export function explain(
  { file, signals }: Candidate,
  evidence: Evidence,
  source: Buffer | undefined,
  quote: string | undefined,
  names: Names,
  commit: string | undefined,
): Pick<RankedFile, "named" | "symbols" | "reasons"> {
  const definitions = source ? findDefinitions(file.path, source) : [];
  const scores = evidence.scoreSections(file).subarray(1);

  const held = evidence.keywordsIn(file);
  const pathKeywords = evidence.distinctivePathKeywords(file);
  const inPath = pathKeywords.map(({ text }) => text);
  // An ordinary word is taken for a name only when the file is named after it too.
  const defined = held
    .filter(
      ({ keyword, fileCount }) =>
        keyword.kind === "name" &&
        fileCount <= 5 &&
        keyword.text.length > 2 &&
        (keyword.isCode || (keyword.inTitle && inPath.includes(keyword.text))),
    )
    .slice(0, MAX_NAMED)
    .flatMap(({ keyword }) => {
      const spellings = definitions
        .filter(({ name }) => definitionTerm(wordTerm(name)) === keyword.terms[0])
        .map(({ name }) => name);
      return spellings.includes(keyword.text) ? keyword.text : spellings.slice(0, 1);
    });

  const direct = [
    signals.path > 0 && (signals.path === 1 ? "the task names it" : "the task names a file of this name"),
    signals.frame > 0 && "it is in the stack trace",
    quote !== undefined && `holds the quoted text "${quote}"`,
    defined.length > 0 && `defines ${codeList(defined)}`,
    signals.module === 1 && signals.path + signals.frame === 0 && "the task refers to this module",
  ].filter((reason) => reason !== false);

  // When there is direct evidence, only the file's own name and the title's identifiers are worth mentioning too.
  const isGuess = direct.length === 0;
  const ownName = wordsOfName(file.path.slice(file.path.lastIndexOf("/") + 1)).map(wordTerm);
  const pathWords = pathKeywords
    .filter(
      (keyword) =>
        signals.path + signals.frame === 0 && isWorthSaying(keyword) && !defined.includes(keyword.text),
    )
    .filter(({ terms, inTitle }) => (isGuess && inTitle) || terms.some((term) => ownName.includes(term)))
    .map(({ text }) => text);
  const said = new Set([...defined, ...inPath].map(wordTerm));
  const shared = held
    .map(({ keyword }) => keyword)
    .filter(
      (keyword) => keyword.kind === "word" && isWorthSaying(keyword) && !said.has(wordTerm(keyword.text)),
    );
  const distinctive = shared.filter(({ text, inTitle }) =>
    isGuess ? inTitle || partsOf(text).length > 1 : inTitle && partsOf(text).length > 1,
  );
  const words = (isGuess && distinctive.length === 0 ? shared : distinctive).map(({ text }) => text);
  const indirect = [
    pathWords.length > 0 && `its path matches ${codeList(pathWords)}`,
    words.length > 0 && `mentions ${codeList(words)}`,
    commit !== undefined &&
      signals.history >= 0.5 &&
      `changed by commit ${commit.slice(0, 10)}, whose message shares words with the task`,
  ].filter((reason) => reason !== false);
  const reasons = [...direct, ...indirect];
  return {
    named: direct.length > 0,
    symbols: source ? chooseSymbols(file.path, definitions, source, scores, names) : [],
    reasons: reasons.length > 0 ? reasons : ["shares words with the task"],
  };
}
