import { asSentence, IMAGE, markdown, quote } from "../text/inline.js";
import { wordsOf } from "../text/words.js";
import { activityOf } from "./activities.js";
import { impliedCriterion, requestOf } from "./criteria.js";
import * as cues from "./cues.js";
import { openQuestions, placeholders, unfilledTemplate, vagueWords } from "./loose-ends.js";
import { isTestable, type Reading } from "./reading.js";
import { type Gap, gap } from "./topics.js";

const has = ({ passages }: Reading, section: string): boolean =>
  passages.some((passage) => passage.section === section && passage.form === "code");
const says = ({ prose }: Reading, section: string): boolean =>
  prose.some((passage) => passage.section === section);

/** Whether a bug report tells what happens. */
function hasSymptom(reading: Reading): boolean {
  if (says(reading, "actual") || reading.passages.some(({ form }) => form === "code")) return true;
  return reading.prose.some(({ text }) => !cues.DEMAND.test(text) && wordsOf(text).length >= 6);
}

/** Whether a bug report tells how to see the fault. */
function hasSteps(reading: Reading): boolean {
  if (says(reading, "steps") || reading.passages.some(({ form }) => form === "code")) return true;
  const items = reading.prose.filter(({ form }) => form === "item");
  return items.length > 1 || reading.prose.some(({ text }) => cues.TRIGGER.test(text));
}

/** Whether the task says enough by itself: criteria, or a bug's three parts, or several definite demands. */
export function isComplete(reading: Reading): boolean {
  if (reading.listed.some(isTestable)) return true;
  const demands = reading.demands.filter(isTestable);
  if (!reading.english) {
    const sentences = reading.prose.filter(({ text }) => isTestable(text) && wordsOf(text).length >= 5);
    return demands.length > 1 || (sentences.length > 2 && sentences.some(({ text }) => /\p{N}/u.test(text)));
  }
  if (reading.kind === "bug") return demands.length > 0 && hasSymptom(reading) && hasSteps(reading);
  return demands.length > 1 || demands.some((text) => /[\d"“`]/.test(text));
}

function outcome(reading: Reading): Gap {
  const request = quote(requestOf(reading));
  const implied = impliedCriterion(reading);
  const [demand] = [...reading.listed, ...reading.demands].filter(isTestable);
  if (demand || has(reading, "expected")) {
    const subject = demand
      ? `The task says ${quote(demand, 200)}`
      : `The task shows what it expects for ${request}`;
    const question = `${subject}. Can you give one case to test: the exact input or action, and the exact result?`;
    return gap("example", question, "What the task says is enough, and the developer picks the case.");
  }
  const question =
    reading.kind === "bug"
      ? `${request} says what is wrong, but not what is right. What exactly should happen instead?`
      : `How will a tester know that ${request} is done? Please list what they would do and see.`;
  return gap("outcome", question, implied && asSentence(markdown(implied)));
}

function bugGaps(reading: Reading): Gap[] {
  const request = quote(requestOf(reading));
  const gaps: Gap[] = [];
  if (!hasSymptom(reading)) {
    const ask = reading.passages.some(({ text }) => text.includes(IMAGE))
      ? "Can you put into words what the picture shows, with any error message?"
      : "What do you see, and what is the exact error message or wrong value?";
    gaps.push(gap("symptom", `${request} does not say how the fault shows. ${ask}`));
  }
  if (!hasSteps(reading)) {
    const means = reading.technical ? "Which code or command" : "Which steps";
    const question = `${means} would let a developer see ${request}, and on which version?`;
    gaps.push(gap("steps", question, "It shows on the current version, with no special data or settings."));
  }
  return gaps;
}

function featureGaps(reading: Reading): Gap[] {
  // Questions about users and screens make no sense to the author of an API change.
  if (reading.technical) return [];
  const { prose, story, title, english } = reading;
  const request = quote(requestOf(reading), 80);
  const activity = english ? activityOf(requestOf(reading)) : undefined;
  const details = prose.map(({ text }) => text).filter((text) => !story || !text.includes(story.wish));
  const gaps: Gap[] = [];

  if (!details.some((text) => isTestable(text) && cues.BOUNDARY.test(text))) {
    if (activity)
      gaps.push(gap("scope", `For ${request}, ${activity.scope.text}`, activity.scope.suggestion));
    else if (details.length === 0) {
      const question = `What is part of ${request}, and what can wait for another task?`;
      gaps.push(gap("scope", question, "Only what the task names is built, and nothing else changes."));
    }
  }
  if (activity && !details.some((text) => cues.EDGE_CASE.test(text))) {
    gaps.push(gap("edge", activity.edge.text, activity.edge.suggestion));
  }
  if (activity && !story && ![title, ...details].some((text) => cues.AUDIENCE.test(text))) {
    gaps.push(
      gap(
        "audience",
        `Who is ${request} for?`,
        "It is for everyone who can use that part of the product today.",
      ),
    );
  }
  return gaps;
}

/** Everything that could be asked about a task, the most important first. */
export function findGaps(reading: Reading): Gap[] {
  const loose = [
    ...unfilledTemplate(reading),
    ...placeholders(reading),
    ...openQuestions(reading),
    ...vagueWords(reading),
  ];
  if (reading.listed.some(isTestable)) return loose;
  const isBug = reading.kind === "bug";
  return [
    outcome(reading),
    ...(isBug ? bugGaps(reading) : []),
    ...loose,
    ...(isBug ? [] : featureGaps(reading)),
  ];
}
