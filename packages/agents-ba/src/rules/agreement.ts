import { asSentence, markdown, quote, quotesIn, shorten } from "../text/inline.js";
import { wordsOf } from "../text/words.js";
import { asCriterion, impliedCriterion, requestOf, statedCriteria } from "./criteria.js";
import * as cues from "./cues.js";
import type { Reading } from "./reading.js";
import type { Answer } from "./thread.js";
import type { Topic } from "./topics.js";

/** What a Ready comment lists. */
export interface Agreement {
  criteria: string[];
  assumptions: string[];
}

/** Answers on these topics say what to test. The others give context. */
const TESTED: Topic[] = ["outcome", "example", "vague", "placeholder", "edge", "scope", "other"];

const standsAlone = (text: string): boolean =>
  wordsOf(text).length > 3 && (cues.DEMAND.test(text) || cues.BEHAVIOUR.test(text));

/** An answer in words that make sense without its question. */
function restate({ gap, statements }: Answer): string[] {
  const [subject = "", sentence = subject] = quotesIn(gap.text);
  const answer = markdown(
    shorten(statements.join(statements.every((text) => /[.!]$/.test(text)) ? " " : "; "), 500),
  );
  if (gap.topic === "vague") return [asSentence(`In “${sentence}”, “${subject}” means: ${answer}`)];
  if (gap.topic === "steps") return [asSentence(`To see the fault: ${answer}`)];
  if (gap.topic === "symptom") return [asSentence(`What happens today: ${answer}`)];
  if (statements.every(standsAlone) || (gap.topic === "outcome" && wordsOf(answer).length > 3)) {
    return statements.map(asCriterion);
  }
  if (gap.topic === "placeholder")
    return [asSentence(subject.replace(cues.PLACEHOLDER, () => answer.replace(/\.$/, "")))];
  return [asSentence(`${questionOf(gap)} ${asSentence(answer)}`)];
}

/** The question without its label and its closing request. */
function questionOf({ topic, text }: Answer["gap"]): string {
  if (topic === "decision") return `“${quotesIn(text)[0]}”`;
  if (topic === "outcome" || topic === "example") return "Expected result:";
  const question = topic === "other" ? text : text.slice(text.indexOf(": ") + 2);
  return shorten(question, 400);
}

function record(answer: Answer, { criteria, assumptions }: Agreement): void {
  const { gap, stance, statements } = answer;
  const [subject, sentence] = quotesIn(gap.text);
  const about =
    gap.topic === "vague"
      ? `In “${sentence}”, “${subject}” means: `
      : isLooseEnd(gap.topic)
        ? `“${subject}”: `
        : "";
  const suggestion = gap.suggestion && `${about}${gap.suggestion}`;

  if (stance === "waived") criteria.push(...statements.map(asCriterion));
  else if (stance === "delegates") {
    const open = about ? `${about}the developer decides.` : shorten(gap.text, 400);
    assumptions.push(
      suggestion
        ? `${suggestion} (Left to us.)`
        : `Left to the developer: ${about ? `“${sentence ?? subject}”` : open}`,
    );
    if (suggestion && gap.topic === "outcome") criteria.push(suggestion);
  } else {
    if (stance === "accepts" && suggestion) {
      const isTested = gap.topic === "outcome" || gap.topic === "vague" || gap.topic === "edge";
      (isTested ? criteria : assumptions).push(suggestion);
    } else if (stance !== "none" && statements.length === 0) {
      assumptions.push(`${questionOf(gap)} ${stance === "accepts" ? "Yes." : "No."}`);
    }
    if (statements.length === 0) return;
    const isTested =
      TESTED.includes(gap.topic) || (gap.topic === "decision" && statements.every(standsAlone));
    (isTested ? criteria : assumptions).push(...restate(answer));
  }
}

const isLooseEnd = (topic: Topic): boolean => topic === "placeholder" || topic === "decision";

/** Drops repeats, and joins what is past the limit into the last entry, so that the cut shows. */
function fit(texts: string[], most: number): string[] {
  const unique = [...new Map(texts.map((text) => [wordsOf(text).join(" "), shorten(text, 1000)])).values()];
  if (unique.length <= most) return unique;
  return [
    ...unique.slice(0, most - 1),
    `The ${unique.length - most + 1} further points in the task and its thread also hold.`,
  ];
}

/** The criteria and assumptions that follow from a task and the answers to its questions. */
export function agreementOf(reading: Reading, answers: Answer[]): Agreement {
  const agreement: Agreement = { criteria: statedCriteria(reading), assumptions: [] };
  const isListed = reading.listed.length > 0;
  for (const answer of answers) record(answer, agreement);

  const implied = impliedCriterion(reading);
  const hasOutcome = answers.some(({ gap, stance }) => gap.topic === "outcome" && stance !== "delegates");
  const needsImplied =
    agreement.criteria.length === 0 ||
    (!isListed && !hasOutcome && reading.technical && reading.kind === "bug");
  if (needsImplied && implied) agreement.criteria.unshift(asSentence(markdown(implied)));
  if (agreement.criteria.length === 0) {
    agreement.criteria.push(
      `A test that fails today and passes afterwards shows ${quote(requestOf(reading), 300)} to be done.`,
    );
  }
  return { criteria: fit(agreement.criteria, 30), assumptions: fit(agreement.assumptions, 15) };
}
