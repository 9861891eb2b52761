import { ownWords } from "../text/inline.js";
import * as cues from "./cues.js";
import type { Reading } from "./reading.js";
import { isDemand } from "./results.js";

/** How much a task gives a developer to go on, from 0 to 1: the mean of four signals. Nothing in it is fitted. */
export function evidenceOf({ title, passages, prose, listed, hasCode, technical }: Reading): number {
  const sentences = [title, ...prose.map(({ text }) => text)];
  const doubts = sentences.filter((text) => cues.isQuestion(text) || cues.HEDGE.test(ownWords(text)));
  const statesResult = listed.length > 0 || passages.some((each) => each.form !== "label" && isDemand(each));
  const showsExample = hasCode || prose.some(({ section }) => section === "steps");
  const isExact = technical || sentences.some((text) => cues.EXACT_VALUE.test(text));
  const certainty = 1 / (1 + doubts.length);
  return (Number(statesResult) + Number(showsExample) + Number(isExact) + certainty) / 4;
}
