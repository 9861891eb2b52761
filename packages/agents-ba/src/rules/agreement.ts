import { asSentence, markdown, quote, quotesIn, shorten } from "../text/inline.js";
import { wordsOf } from "../text/words.js";
import { asCriterion, pointAtTask, statedCriteria } from "./criteria.js";
import * as cues from "./cues.js";
import type { Reading } from "./reading.js";
import type { Answer } from "./thread/answer.js";
import type { Standing } from "./thread/replay.js";
import { CODE_IN_REPLY } from "./thread/reply.js";
import { type Gap, keyOf } from "./topics.js";

/** What a Ready comment lists. */
interface Agreement {
  criteria: string[];
  assumptions: string[];
}

/** What people say on these topics is context. On the others it is something to test. */
const isContext = ({ topic }: Gap): boolean =>
  topic === "symptom" || topic === "steps" || topic === "retired";

const wordsKey = (text: string): string => wordsOf(text).join(" ") || text;
const withoutStop = (text: string): string => text.replace(/[.!]$/, "");
const withoutLabel = ({ topic, text }: Gap): string =>
  topic === "other" ? text : text.replace(/^[\w ]{1,20}: /, "");

/** What must stand before an answer for it to make sense without the thread. */
function leadOf(gap: Gap): string {
  const [subject = "", sentence] = quotesIn(gap.text);
  if (gap.topic === "steps") return "To see the fault:";
  if (gap.topic === "symptom") return "What happens today:";
  if (gap.topic === "other" || gap.topic === "retired") return shorten(withoutLabel(gap), 400);
  if (gap.topic === "decision") return `“${subject}”:`;
  return sentence && gap.topic !== "template"
    ? `“${sentence}”, where “${subject}” means:`
    : "Expected result:";
}

/** A sentence with its placeholder replaced. */
function filledIn({ passage = "" }: Gap, value: string): string {
  const [before = "", after = ""] = passage.split(cues.PLACEHOLDER);
  const isInside = /\w,? $/.test(before);
  const text = isInside ? value.replace(/^(?:The|An?|Only|All)\b/, (word) => word.toLowerCase()) : value;
  return asCriterion(before + text + after);
}

function standsAlone(text: string, { topic, passage = "" }: Gap): boolean {
  if (topic === "vague" || topic === "steps" || topic === "symptom" || text === CODE_IN_REPLY) return false;
  if (wordsOf(text).length < 4 || /^(?:under|within|at most|less than|up to)\b/i.test(text)) return false;
  if (topic === "outcome" || topic === "template") return true;
  const opening = wordsKey(passage.split(cues.PLACEHOLDER)[0] ?? "");
  if (topic === "placeholder" && opening && wordsKey(text).startsWith(`${opening} `)) return true;
  return (
    !/^(?:it|they|just)\b/i.test(text) &&
    (cues.DEMAND.test(text) || /\b(?:is|are|can|will|has|have)\b/.test(text))
  );
}

/** An answer that is a sentence of its own, with a measure. */
const MEASURED_SENTENCE = /^(?:It|The|An?|Each|Every) .*\b(?:is|are|takes?|loads?|runs?|must|should)\b.*\d/;

/** The statements of an answer, with what they answer where they need it. */
function restate({ gap, statements }: Answer): string[] {
  const [first = "", ...rest] = statements;
  if (standsAlone(first, gap)) return statements.map(asCriterion);
  if (gap.topic === "placeholder") return [filledIn(gap, first.replace(/\.$/, "")), ...rest.map(asCriterion)];
  const answer = markdown(shorten(statements.map((text) => text.replace(/\.$/, "")).join("; "), 500));
  if (gap.topic === "vague" && gap.passage && MEASURED_SENTENCE.test(answer))
    return [`${withoutStop(asCriterion(gap.passage))}: ${answer.charAt(0).toLowerCase()}${answer.slice(1)}.`];
  const lead = leadOf(gap);
  return [`${lead} ${/[?.]$/.test(lead) ? asSentence(answer) : `${answer}.`}`];
}

function leftToUs(gap: Gap): string {
  const [subject = "", sentence] = quotesIn(gap.text);
  if (gap.suggestion) return `${gap.suggestion} (This was left to us.)`;
  if (gap.topic === "placeholder") return filledIn(gap, "left to the developer");
  if (gap.topic === "decision") return `Left to the developer: “${subject}”`;
  if (gap.topic === "symptom") return "The developer finds out how the fault shows.";
  if (gap.topic === "steps") return "The developer finds out how to bring the fault about.";
  if (gap.topic === "other" || gap.topic === "retired") return `Left to the developer: ${withoutLabel(gap)}`;
  return sentence
    ? `The developer decides what “${subject}” means in “${sentence}”.`
    : "The details of the result are left to the developer.";
}

function agreedIn(answer: Answer): Agreement {
  const { gap, stance, statements } = answer;
  const said = statements.length > 0 ? restate(answer) : [];
  const agreement = { criteria: isContext(gap) ? [] : said, assumptions: isContext(gap) ? said : [] };

  if (stance === "delegates" && said.length === 0) agreement.assumptions.push(leftToUs(gap));
  else if (stance === "accepts" && gap.suggestion) {
    const lead = gap.topic === "vague" || gap.topic === "other" ? `${leadOf(gap)} ` : "";
    (gap.topic === "outcome" ? agreement.criteria : agreement.assumptions).push(lead + gap.suggestion);
  } else if (
    (stance === "accepts" || stance === "refuses") &&
    (said.length === 0 || gap.topic === "decision")
  ) {
    agreement.assumptions.push(`${leadOf(gap)} ${stance === "accepts" ? "Yes." : "No."}`);
  }
  return agreement;
}

/** Drops repeats. Past the limit, the last entry says how many were left out. */
function fit(texts: string[], most: number): string[] {
  const key = (text: string): string => text.toLowerCase().replace(/[\s.`]/g, "");
  const unique = [...new Map(texts.map((text) => [key(text), shorten(text, 1000)])).values()];
  if (unique.length <= most) return unique;
  const rest = `The ${unique.length - most + 1} further points in the task and its thread also hold.`;
  return [...unique.slice(0, most - 1), rest];
}

/** The criteria and assumptions that follow from a task and the answers to its questions. */
export function agreementOf(
  reading: Reading,
  gaps: Gap[],
  { rounds, answers, remarks }: Standing,
): Agreement {
  const current = new Map(gaps.map((gap) => [keyOf(gap), gap]));
  // An answer to a blank is outdated once an edit has filled the blank.
  const settled = [...answers]
    .filter(([key, { gap }]) => gap.topic !== "placeholder" || current.has(key))
    .map(([key, answer]) => ({ ...answer, gap: { ...answer.gap, passage: current.get(key)?.passage } }));
  const agreed = settled.map((answer) => ({ ...agreedIn(answer), gap: answer.gap }));

  // A criterion with a blank or a vague word gives its place to the answer.
  const mended = (criterion: string): string[] => {
    const { criteria, assumptions, gap } =
      agreed.find(({ gap }) => gap.passage && wordsKey(criterion).includes(wordsKey(gap.passage))) ?? {};
    if (gap?.topic === "placeholder") {
      const filled = criteria?.[0] ?? assumptions?.[0] ?? "";
      return [
        wordsKey(criterion) === wordsKey(gap.passage ?? "")
          ? filled
          : criterion.replace(markdown(gap.passage ?? ""), () => filled),
      ];
    }
    const openings = [quote(criterion), `${withoutStop(asSentence(criterion))}: `];
    return gap?.topic === "vague" && criteria && openings.some((each) => criteria[0]?.startsWith(each))
      ? criteria
      : [criterion];
  };
  const wasAsked = rounds.flat().some(({ topic }) => topic === "outcome" || topic === "template");
  const isAnswer =
    wasAsked && !current.has("outcome") && !answers.has("outcome") && reading.kind === "feature";
  const given = new Set(settled.flatMap(({ gap, statements }) => (isContext(gap) ? [] : statements)));
  const criteria = [
    ...statedCriteria(reading, isAnswer).flatMap(mended),
    ...agreed.flatMap((each) => each.criteria),
    ...remarks.filter((text) => !given.has(text)).map(asCriterion),
  ];
  // Answers about details leave the request itself unsaid.
  const isMainPointMissing =
    current.has("outcome") && !answers.get("outcome")?.statements.length && remarks.length === 0;
  const pointer = criteria.length === 0 || isMainPointMissing ? [pointAtTask(reading)] : [];
  const assumptions = agreed.flatMap((each) => each.assumptions).filter((text) => !criteria.includes(text));
  return { criteria: fit([...pointer, ...criteria], 30), assumptions: fit(assumptions, 15) };
}
