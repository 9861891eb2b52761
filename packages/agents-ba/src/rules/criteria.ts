import { asSentence, markdown, ownWords, shorten } from "../text/inline.js";
import type { Passage } from "../text/passages.js";
import { wordsOf } from "../text/words.js";
import * as cues from "./cues.js";
import { wholeLines } from "./listed.js";
import { isOnlyPlaceholder } from "./loose-ends.js";
import type { Reading } from "./reading.js";
import { isDemand } from "./results.js";

/** Past this, unlisted statements are more likely an argument than a specification. */
const MOST_PICKED = 8;

/** A statement from a task or an answer, in its author's words, as the Ready comment shows it. */
export const asCriterion = (text: string): string => asSentence(markdown(shorten(text, 700)));

/** The criterion that points at the task, for when its words cannot be trusted to stand alone. */
export const pointAtTask = ({ isFault }: Reading): string =>
  isFault
    ? "The fault that the task describes no longer occurs."
    : "The change is made as the task describes.";

const LEANS_ON_CONTEXT =
  /^(?:this|that|these|which|here|even|note|so|also|however|therefore|ultimately|unfortunately|because|since|otherwise|instead|yes|or|\()|https?:|#\d|\b(?:above|below|following|here|but)\b|[:,]$|\b(?:be|like|that|to|is)\.?$/i;

/** Whether a line of a report states a result by itself, and is no part of an argument. */
function standsAlone(text: string, { technical }: Reading): boolean {
  const own = ownWords(text).replace(/^(?:I|we)(?: would|.d)? (?:expect|think|believe)/i, "");
  const isArgument = technical && (/\b(?:I|we|my|our|you)\b/i.test(own) || text.length > 250);
  return !isArgument && !LEANS_ON_CONTEXT.test(text) && wordsOf(text).length > 2;
}

/**
 * The criteria that the description gives, never reworded. `isAnswer` says that it had no result until it was asked
 * for one, so that whatever result it holds now is the answer.
 */
export function statedCriteria(reading: Reading, isAnswer: boolean): string[] {
  const { results, prose, technical, english, kind } = reading;
  const listed = reading.listed.filter((text) => !isOnlyPlaceholder(text) && !cues.TEMPLATE.test(text));
  const own = listed.map((text) => markdown(shorten(text, 900)));
  if (isAnswer)
    return [
      ...own,
      ...results.filter(({ section }) => section !== "criteria").map(({ text }) => asCriterion(text)),
    ];
  if (own.length > 0) {
    const known = wordsOf(listed.slice(0, 60).join(" ")).join(" ");
    const isNew = ({ text }: Passage): boolean => !known.includes(wordsOf(text).join(" "));
    const demands = technical
      ? []
      : results.filter((each) => isDemand(each) && standsAlone(each.text, reading));
    return [
      ...own,
      ...demands
        .slice(0, 60)
        .filter(isNew)
        .map(({ text }) => asCriterion(text)),
    ];
  }

  const isExpected = ({ section, form }: Passage): boolean => section === "expected" && form !== "label";
  const expected = wholeLines(results.filter(isExpected)).filter((text) =>
    technical ? standsAlone(text, reading) : !text.endsWith(":"),
  );
  if (expected.length > 0 && expected.length <= MOST_PICKED) {
    const isAll = expected.length === wholeLines(reading.passages.filter(isExpected)).length;
    return [...(isAll ? [] : [pointAtTask(reading)]), ...expected.map(asCriterion)];
  }

  // What comes before "Add …" describes today, and so may any plain statement in a report.
  const order = results.findIndex(({ text, form }) => form === "sentence" && cues.ORDER.test(text));
  const isReport = technical || !english || kind !== "feature";
  const isOrder = ({ text }: Passage): boolean => kind === "feature" && cues.ORDER.test(text);
  const isSure = results.some(
    (each) => each.form !== "sentence" || isDemand(each) || isOrder(each) || cues.BEHAVIOUR.test(each.text),
  );
  const picked = results.filter((each, index) =>
    isReport
      ? (isDemand(each) || isOrder(each)) && standsAlone(each.text, reading)
      : isSure && (index >= order || isDemand(each)) && !each.text.endsWith(":"),
  );
  const isWhole = picked.length > 0 && picked.length === (technical || !english ? prose : results).length;
  const criteria = picked.length > MOST_PICKED && isReport ? [] : picked.map(({ text }) => asCriterion(text));
  return isWhole || results.length === 0 ? criteria : [pointAtTask(reading), ...criteria];
}
