import { asSentence, markdown, quote, quotesIn, shorten } from "../text/inline.js";
import { wordsOf } from "../text/words.js";
import { asCriterion, statedCriteria } from "./criteria.js";
import * as cues from "./cues.js";
import type { Reading } from "./reading.js";
import { asDescribed, impliedCriterion, requestOf } from "./request.js";
import { isTestable } from "./statements.js";
import type { Answer } from "./thread/answer.js";
import { CODE_IN_REPLY } from "./thread/reply.js";
import type { Gap, Topic } from "./topics.js";

/** What a Ready comment lists. */
interface Agreement {
  criteria: string[];
  assumptions: string[];
}

/** What people say on these topics is context. On the others it is something to test. */
const CONTEXT: Topic[] = ["symptom", "steps", "audience"];
/** The suggestions on these topics can be tested. The others limit the work. */
const TESTABLE_SUGGESTIONS: Topic[] = ["outcome", "vague", "edge"];

/** What must stand before an answer for it to make sense without the thread. */
function leadOf({ topic, text }: Gap): string {
  const [subject = "", sentence = subject] = quotesIn(text);
  if (topic === "vague") return `“${sentence}”, where “${subject}” means:`;
  if (topic === "decision" || topic === "placeholder" || topic === "template") return `“${subject}”:`;
  if (topic === "outcome" || topic === "example") return "Expected result:";
  if (topic === "steps") return "To see the fault:";
  if (topic === "symptom") return "What happens today:";
  if (topic === "scope" && text.includes("what must be included")) return "Scope:";
  if (topic === "other") return shorten(text, 400);
  const question = text.replace(/^[\w ]+: (?:For “[^”]*”, )?/, "").replace(/\?[^?]*$/, "");
  const [, condition] = /^what should (?:happen|appear) (when .+)/.exec(question) ?? [];
  return condition ? `W${condition.slice(1)}:` : asSentence(`${question}?`);
}

function standsAlone(text: string, topic: Topic): boolean {
  if (topic === "vague" || topic === "steps" || topic === "symptom" || wordsOf(text).length < 4) return false;
  if (topic === "outcome" || topic === "example" || topic === "template") return text !== CODE_IN_REPLY;
  if (topic === "edge") return /\b(?:if|when|with no|without)\b/i.test(text);
  return !/^(?:only|it|they|just)\b/i.test(text) && (cues.DEMAND.test(text) || cues.BEHAVIOUR.test(text));
}

/** Whether an answer writes out the sentence that held a placeholder: "The columns are date and total". */
function fillsIn(text: string, gap: Gap): boolean {
  const [before = ""] = (quotesIn(gap.text)[0] ?? "").split(cues.PLACEHOLDER);
  const opening = wordsOf(before).join(" ");
  return gap.topic === "placeholder" && opening !== "" && wordsOf(text).join(" ").startsWith(`${opening} `);
}

function restate({ gap, statements }: Answer): string[] {
  const isWhole = (text: string): boolean => standsAlone(text, gap.topic) || fillsIn(text, gap);
  if (statements.every(isWhole)) return statements.map(asCriterion);
  const joined = statements.map((text) => text.replace(/\.$/, "")).join("; ");
  const answer = markdown(shorten(joined, 500));
  if (gap.topic === "placeholder" && wordsOf(answer).length < 6) {
    return [asSentence((quotesIn(gap.text)[0] ?? "").replace(cues.PLACEHOLDER, () => answer))];
  }
  const lead = leadOf(gap);
  return [`${lead} ${lead.endsWith("?") ? asSentence(answer) : `${answer}.`}`];
}

function suggestionOf(gap: Gap): string | undefined {
  const needsLead = ["vague", "decision", "placeholder", "other"].includes(gap.topic);
  return gap.suggestion ? `${needsLead ? `${leadOf(gap)} ` : ""}${gap.suggestion}` : undefined;
}

/** What is put off limits the work, and is nothing to build. */
const PUT_OFF = cues.anyOf(
  "can wait|out of scope|not in scope|(?:come|for) later|(?:another|separate|later) (?:task|ticket)",
);

/** A sentence that serves as a criterion already is not repeated under a routine question. */
function withoutRepeats(answers: Answer[]): Answer[] {
  const isRoutine = ({ gap, stance }: Answer): boolean =>
    stance === "none" && ["scope", "edge", "audience"].includes(gap.topic);
  const given = new Set(
    answers
      .filter(({ gap, stance }) => stance === "waived" || gap.topic === "outcome")
      .flatMap(({ statements }) => statements),
  );
  return answers.map((answer) =>
    isRoutine(answer)
      ? { ...answer, statements: answer.statements.filter((text) => !given.has(text)) }
      : answer,
  );
}

function agreedIn(answer: Answer): Agreement {
  const { gap, stance, statements } = answer;
  if (stance === "waived") return { criteria: statements.map(asCriterion), assumptions: [] };
  const suggestion = suggestionOf(gap);
  const isCriterion = TESTABLE_SUGGESTIONS.includes(gap.topic);
  const agreement: Agreement = { criteria: [], assumptions: [] };

  if (stance === "delegates" && statements.length === 0 && suggestion && gap.topic === "outcome") {
    agreement.criteria.push(suggestion);
    agreement.assumptions.push("The criteria were left to us, so we assume no more than the task says.");
  } else if (stance === "delegates" && statements.length === 0 && gap.topic === "outcome") {
    agreement.assumptions.push("The criteria were left to us, so the developer decides the details.");
  } else if (stance === "delegates" && statements.length === 0) {
    const question = gap.text.replace(/^[\w ]{1,20}: /, "");
    agreement.assumptions.push(
      suggestion ? `${suggestion} (This was left to us.)` : `Left to the developer: ${question}`,
    );
  } else if (stance === "accepts" && suggestion) {
    (isCriterion ? agreement.criteria : agreement.assumptions).push(suggestion);
  } else if (
    (stance === "accepts" || stance === "refuses") &&
    (statements.length === 0 || gap.topic === "decision")
  ) {
    agreement.assumptions.push(`${leadOf(gap)} ${stance === "accepts" ? "Yes." : "No."}`);
  }
  if (gap.topic === "scope" && statements.length === 1 && statements.every((text) => PUT_OFF.test(text))) {
    agreement.assumptions.push(...statements.map((text) => `Scope: ${asCriterion(text)}`));
  } else if (statements.length > 0) {
    (CONTEXT.includes(gap.topic) ? agreement.assumptions : agreement.criteria).push(...restate(answer));
  }
  return agreement;
}

/** Drops repeats. Past the limit, the last entry says how many were left out. */
function fit(texts: string[], most: number): string[] {
  const byWords = new Map(texts.map((text) => [wordsOf(text).join(" ") || text, shorten(text, 1000)]));
  const unique = [...byWords.values()];
  if (unique.length <= most) return unique;
  const rest = `The ${unique.length - most + 1} further points in the task and its thread also hold.`;
  return [...unique.slice(0, most - 1), rest];
}

/** Whether what the title implies belongs among the criteria, because nothing else is sure to cover it. */
function needsTitle(reading: Reading, stated: string[], answers: Answer[]): boolean {
  const givesOutcome = ({ gap, stance, statements }: Answer): boolean =>
    stance === "waived" ||
    ((gap.topic === "outcome" || gap.topic === "example") &&
      statements.some((text) => standsAlone(text, gap.topic)));
  if (reading.listed.length > 0 || answers.some(givesOutcome)) return false;
  // Sentences picked from a developer's report may miss its main point.
  return (
    stated.length === 0 || (reading.technical && (reading.kind === "bug" || cues.DEMAND.test(reading.title)))
  );
}

function lastResort(reading: Reading): string {
  const proposal = reading.demands.find((text) => isTestable(text) && cues.PROPOSAL.test(text));
  if (proposal) return `The behaviour is as the task proposes: ${quote(proposal, 400)}.`;
  return `${asDescribed(requestOf(reading))}.`;
}

/** The criteria and assumptions that follow from a task and the answers to its questions. */
export function agreementOf(reading: Reading, answers: Answer[]): Agreement {
  const stated = statedCriteria(reading);
  const agreed = withoutRepeats(answers).map(agreedIn);
  const answered = agreed.flatMap(({ criteria }) => criteria);
  const assumptions = agreed.flatMap((each) => each.assumptions);
  const restated = new Set(
    answered.filter((text) => text.startsWith("“")).map((text) => `“${quotesIn(text)[0]}”`),
  );
  // One sentence can answer two questions.
  const given = new Set(answered);
  const isRepeat = (text: string): boolean => given.has(text.split("” means: ")[1] ?? "");
  const implied = needsTitle(reading, stated, answers) ? impliedCriterion(reading) : undefined;
  const criteria = [
    ...(implied ? [implied] : []),
    ...stated.filter((text) => !restated.has(quote(text))),
    ...answered.filter((text) => !isRepeat(text)),
  ];
  return {
    criteria: criteria.length > 0 ? fit(criteria, 30) : [lastResort(reading)],
    assumptions: fit(assumptions, 15),
  };
}
