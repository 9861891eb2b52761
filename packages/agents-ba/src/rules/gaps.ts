import { quote, quotesIn } from "../text/inline.js";
import type { Section } from "../text/sections.js";
import { wordsOf } from "../text/words.js";
import * as cues from "./cues.js";
import {
  askForMeasure,
  openQuestions,
  placeholders,
  unfilledTemplate,
  unmeasuredWords,
} from "./loose-ends.js";
import type { Reading } from "./reading.js";
import { isDemand, isTestable, resultsIn } from "./results.js";
import { isSmallTalk } from "./small-talk.js";
import { type Gap, gap } from "./topics.js";

/** Steps of a team's process, which a template lists for every task. */
const PROCESS =
  /^(?:\w+ ){0,3}(?:reviewed|approved|merged|deployed|pass(?:es|ing)?|updated|written|added|green)\W*$/i;

/** A title that gives the value itself, as in "Raise the limit to 50 MB". */
const EXACT_TITLE = /\b(?:to|after|at|than|within|every|most|least|by) (?:\d|["“])/;

const says = ({ prose }: Reading, section: Section): boolean =>
  prose.some((each) => each.section === section);
const sentencesOf = ({ title, prose }: Reading): string[] => [title, ...prose.map(({ text }) => text)];
const isTelling = (text: string): boolean =>
  wordsOf(text).length >= 6 && isTestable(text) && !isSmallTalk(text);

function isLonePicture({ hasPicture, hasCode, prose }: Reading): boolean {
  return (
    hasPicture && !hasCode && !prose.some(({ text, section }) => section === "actual" || isTelling(text))
  );
}

/** Whether the task gives a result that can be tested. */
function hasResult(reading: Reading): boolean {
  const { title, passages, prose, results, kind, technical } = reading;
  if (kind === "chore" || results.length > 0) return true;
  if (passages.some(({ form, section }) => form === "code" && section === "expected")) return true;
  const isExact = cues.DEMAND.test(title) || (kind === "feature" && EXACT_TITLE.test(title));
  if (isExact && wordsOf(title).length >= 5 && isTestable(title) && !cues.STORY.test(title)) return true;
  const shown = [title, ...passages.filter(({ form }) => form !== "label").map(({ text }) => text)];
  if (kind === "bug" && shown.some((text) => cues.PLAIN_FAULT.test(text))) return true;
  // A developer who proposes a change, or shows code for one, has said what is wanted.
  const proposes = prose.some(({ text }) => cues.PROPOSAL.test(text) && isTelling(text));
  return (
    technical &&
    (proposes ||
      (reading.hasCode &&
        (cues.ORDER.test(title) || shown.some((text) => cues.PROPOSAL.test(text) || cues.DEMAND.test(text)))))
  );
}

const RIGHT_RESULT = "What is the right result?";

const plainStatements = ({ prose, title }: Reading): string[] =>
  resultsIn(prose, title, false).flatMap(({ text }) => (cues.FAULT.test(text) ? [] : text));

/**
 * What a bug report has gained since it was asked for the right result. No word tells "The total is 18" from "The
 * total is 20", so the question quotes the last such statement, and any that follow it are the answer.
 */
export function addedSince({ text }: Gap, reading: Reading): string[] {
  if (!text.endsWith(RIGHT_RESULT)) return [];
  const statements = [reading.request, ...plainStatements(reading)];
  const quoted = wordsOf(quotesIn(text)[0] ?? "").join(" ");
  const last = statements.findLastIndex((each) => wordsOf(quote(each)).join(" ") === quoted);
  return last < 0 ? [] : statements.slice(last + 1);
}

function askForResult(reading: Reading): Gap {
  const { request, kind, technical } = reading;
  const subject = quote(request);
  const [measure] = askForMeasure(request, reading, "outcome");
  if (measure) return measure;
  if (kind === "bug") {
    const reported = quote(plainStatements(reading).at(-1) ?? request);
    return gap("outcome", `The task reports ${reported}. ${RIGHT_RESULT}`);
  }
  if (isLonePicture(reading))
    return gap(
      "outcome",
      `${subject} is described only by a picture. What in it should a tester see, in words?`,
    );
  if (technical)
    return gap("outcome", `For ${subject}, what would a test call or run, and what result would it check?`);
  return gap("outcome", `What would a tester do, and what should they see, to confirm ${subject}?`);
}

/** The parts that a report of a fault lacks: what happens, and how to see it. */
function missingParts(reading: Reading): Gap[] {
  const { request, title, prose, hasCode, technical, english } = reading;
  if (hasCode) return [];
  const subject = quote(request, 70);
  const gaps: Gap[] = [];
  const hasSymptom =
    says(reading, "actual") ||
    wordsOf(title).length >= 6 ||
    prose.some(
      (each) =>
        (isTelling(each.text) || cues.EXACT_VALUE.test(each.text)) &&
        each.section !== "steps" &&
        (!isDemand(each) || /\b(?:but|instead)\b/i.test(each.text)),
    );
  if (isLonePicture(reading))
    gaps.push(gap("symptom", `${subject} is shown only in a picture. What is wrong in it, in words?`));
  else if (!hasSymptom)
    gaps.push(
      gap("symptom", `For ${subject}, what do you see? Please give the error message or the wrong value.`),
    );

  const hasSteps =
    says(reading, "steps") ||
    (technical && prose.length > 0) ||
    (!english && hasSymptom) ||
    prose.filter(({ form }) => form === "item").length > 1 ||
    prose.some(({ text }) => /["“`]/.test(text) && reading.results.length > 0) ||
    sentencesOf(reading).some((text) => cues.TRIGGER.test(text));
  if (!hasSteps) gaps.push(gap("steps", `For ${subject}, which steps show the fault, and on which version?`));
  return gaps;
}

/** What is plainly missing from a task, the most important first. */
export function findGaps(reading: Reading): Gap[] {
  const { listed, kind, title, passages } = reading;
  // The long body of a chore is mostly pasted release notes, whose loose ends are someone else's.
  if (kind === "chore" && listed.length === 0 && reading.prose.length > 3) return [];
  const hasCriteria = listed.some((text) => isTestable(text) && !PROCESS.test(text));
  const isStated = hasCriteria || hasResult(reading);
  const unmeasured = unmeasuredWords(reading);
  const loose = [...placeholders(reading, isStated), ...openQuestions(reading), ...unmeasured];
  const parts = kind === "bug" && !hasCriteria ? missingParts(reading) : [];
  if (isStated) return [...parts, ...unfilledTemplate(listed), ...loose];

  // A form that was sent as it came needs filling in, and listed criteria that are loose need mending.
  const texts = passages.filter(({ form }) => form !== "code" && form !== "label").map(({ text }) => text);
  const template =
    reading.prose.length === 0 ? unfilledTemplate([title, ...texts]) : unfilledTemplate(listed);
  const isMendable =
    template.length > 0 ||
    unmeasured.length > 0 ||
    listed.some((text) => cues.PLACEHOLDER.test(text) && wordsOf(text).length > 2);
  return [...parts, ...(isMendable ? template : [askForResult(reading)]), ...loose];
}
