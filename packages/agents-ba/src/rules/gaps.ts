import { IMAGE, quote } from "../text/inline.js";
import type { Section } from "../text/sections.js";
import { wordsOf } from "../text/words.js";
import * as cues from "./cues.js";
import { openQuestions, placeholders, unfilledTemplate, vagueWords } from "./loose-ends.js";
import type { Reading } from "./reading.js";
import { impliedCriterion, requestOf } from "./request.js";
import { routineGaps } from "./routine.js";
import { isTestable } from "./statements.js";
import { type Gap, gap } from "./topics.js";

const says = ({ prose }: Reading, section: Section): boolean =>
  prose.some((each) => each.section === section);
const hasCode = ({ passages }: Reading): boolean => passages.some(({ form }) => form === "code");
const hasPicture = ({ passages }: Reading): boolean => passages.some(({ text }) => text.includes(IMAGE));

/** Whether a bug report tells what happens. */
function hasSymptom(reading: Reading): boolean {
  if (says(reading, "actual") || hasCode(reading) || wordsOf(reading.title).length >= 6) return true;
  const tells = (text: string): boolean => !cues.DEMAND.test(text) || /\b(?:but|instead)\b/i.test(text);
  return reading.prose.some(
    ({ text, section }) =>
      section !== "expected" && tells(text) && isTestable(text) && wordsOf(text).length >= 6,
  );
}

/** Whether a bug report tells how to see the fault. */
function hasSteps(reading: Reading): boolean {
  if (says(reading, "steps") || hasCode(reading)) return true;
  const items = reading.prose.filter(({ form }) => form === "item");
  return (
    items.length > 1 ||
    [reading.title, ...reading.prose.map(({ text }) => text)].some((text) => cues.TRIGGER.test(text))
  );
}

/** Whether a task in terms of code is plain enough to pass whatever its score: all demands, and no doubt. */
function isPlain(reading: Reading, demands: number): boolean {
  if (hasPicture(reading) || !reading.prose.every(({ text }) => isTestable(text))) return false;
  if (reading.kind === "bug" && says(reading, "expected")) return demands > 0 && hasSteps(reading);
  return demands > 1 && 2 * demands >= reading.prose.length;
}

/** Whether the task says enough by itself: criteria, or a bug's three parts, or definite demands. */
export function isComplete(reading: Reading): boolean {
  if (reading.listed.some(isTestable)) return true;
  const demands = reading.demands.filter(isTestable);
  if (!reading.english) {
    const sentences = reading.prose.filter(({ text }) => isTestable(text) && wordsOf(text).length >= 5);
    const isExact = hasCode(reading) || sentences.some(({ text }) => /\p{N}/u.test(text));
    return demands.length > 1 || (sentences.length > 2 && isExact);
  }
  if (reading.technical) return isPlain(reading, demands.length);
  const isExact = reading.prose.length <= 3 && demands.some((text) => /[\d"“`]/.test(text));
  if (reading.kind === "feature") return demands.length > 1 || isExact;
  return demands.length > 0 && hasSymptom(reading) && (hasSteps(reading) || isExact);
}

function outcomeQuestion(reading: Reading): string {
  const { kind, technical, story } = reading;
  const request = quote(requestOf(reading));
  if (kind === "bug" && /^fix\b/i.test(requestOf(reading)))
    return `What exactly should happen once ${request} is done?`;
  if (kind === "bug") return `The task reports ${request}. What exactly should happen instead?`;
  if (technical) return `For ${request}, what would a test call or run, and what result would it check?`;
  if (story) return `What would a tester do, and what should they see, to confirm ${request}?`;
  return `How will a tester know that ${request} is done? Please list what they would do and see.`;
}

function outcome(reading: Reading): Gap {
  const demands = reading.demands.filter(isTestable);
  const demand = demands.find((text) => cues.DEMAND.test(text)) ?? demands[0];
  const isShown = reading.passages.some(({ form, section }) => form === "code" && section === "expected");
  if (demand || isShown) {
    const subject = demand
      ? `The task says ${quote(demand, 200)}`
      : `The task shows a result for ${quote(requestOf(reading))}`;
    const question = `${subject}. What is one case to test: the exact input or action, and the exact result?`;
    return gap("example", question, "What the task says is enough, and the developer picks the test cases.");
  }
  return gap("outcome", outcomeQuestion(reading), impliedCriterion(reading));
}

function bugGaps(reading: Reading): Gap[] {
  const request = quote(requestOf(reading), 70);
  const gaps: Gap[] = [];
  if (!hasSymptom(reading)) {
    const ask = hasPicture(reading)
      ? "Can you put into words what the picture shows, with any error message?"
      : "What do you see, and what is the exact error message or wrong value?";
    gaps.push(gap("symptom", `${request} does not say how the fault shows. ${ask}`));
  }
  if (!hasSteps(reading)) {
    const means = reading.technical ? "Which code or command shows" : "Which steps show";
    const suggestion = "The fault shows on the current version, with no special data or settings.";
    gaps.push(gap("steps", `${means} the fault in ${request}, and on which version?`, suggestion));
  }
  return gaps;
}

/** Everything that could be asked about a task, the most important first. */
export function findGaps(reading: Reading): Gap[] {
  const loose = [unfilledTemplate, placeholders, openQuestions, vagueWords].flatMap((find) => find(reading));
  // Criteria that are listed but loose need mending, not a second list.
  const isLooseList = reading.listed.length > 0 && loose.some(({ blocks }) => blocks);
  if (isLooseList || reading.listed.some(isTestable)) return loose;
  if (reading.kind === "bug") return [outcome(reading), ...bugGaps(reading), ...loose];
  // Questions about users and screens make no sense to the author of an API change.
  return [outcome(reading), ...loose, ...(reading.technical ? [] : routineGaps(reading))];
}
