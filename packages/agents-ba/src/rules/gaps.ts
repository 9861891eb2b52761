// The checklist: what a task plainly leaves open, as questions that quote it.
import type { Question } from "@joan-agents/core";
import { isQuestion, ownWords, quote, wordsOf } from "../text/words.js";
import { isOnlyPlaceholder } from "./criteria.js";
import { isTemplate, PLACEHOLDER } from "./form.js";
import { givesResult, withoutStoryFrame } from "./result.js";
import type { ParsedTask } from "./task.js";
import { unmeasuredWordIn } from "./vague.js";

/** The topic of the question for a task's result. */
export const RESULT = "Acceptance criteria";

/** Each question starts with its topic. The last seven are no longer asked, but stored threads can hold them. */
const TOPIC =
  /^(Acceptance criteria|Placeholder|Open question|Wording|Example|What happens|Steps|Template|Scope|Edge case|Audience): /;

/** This bounds the work on a hostile text. It is more than people will answer. */
const MAX_OF_A_KIND = 20;

/**
 * Equal for two questions about the same gap, even after the title was edited or a tracker rewrote the text.
 * `undefined` for a question that a model asked.
 */
export function gapOf({ text }: Question): string | undefined {
  const topic = TOPIC.exec(text)?.[1];
  if (topic === RESULT || topic === "Example" || topic === "Template") return RESULT;
  const quotes = text.match(/“[^“”]*”/g) ?? [];
  return topic && [topic, ...wordsOf(quotes.join(" "))].join(" ");
}

const asCodeIfMarkup = (word: string): string => (/^[^`]*(?:\*|__)/.test(word) ? `\`${word}\`` : word);

function askForResult({ title, lines }: ParsedTask): Question {
  // A title is plain text, so a word that Markdown would read as emphasis is shown as code.
  const subject = quote(withoutStoryFrame(title).replace(/`[^`]*`|[^\s`]+/g, asCodeIfMarkup));
  const vague = unmeasuredWordIn(title);
  const hasPicture = lines.some(({ text }) => /!\[|<img\b/.test(text));
  const more = hasPicture
    ? "The picture cannot be read without a model, so please say it in words."
    : vague?.ask;
  const question = `What would a tester do, and what should they see, to confirm ${subject}?`;
  return { text: `${RESULT}: ${question} ${more ?? "For a bug, also say what happens now."}` };
}

/** Sentences that still hold a TBD or the like. A bare one is known by its label, and is asked for if `withBare`. */
function placeholders({ title, sentences }: ParsedTask, withBare: boolean): Question[] {
  const texts = sentences.flatMap(({ text, label }) => {
    if (!isOnlyPlaceholder(text)) return text;
    return withBare && label ? `${label}: ${text}` : [];
  });
  return [title.replace(/^\W*todo\b/i, ""), ...texts]
    .filter(
      (text) =>
        (PLACEHOLDER.test(ownWords(text)) || (withBare && isTemplate(text))) && !isOnlyPlaceholder(text),
    )
    .slice(0, MAX_OF_A_KIND)
    .map((text) => ({ text: `Placeholder: ${quote(text)} is not filled in. What belongs there?` }));
}

/**
 * The author's questions that nothing follows under the same label. People think aloud in bug reports, so there a
 * question counts only under a label such as "Open questions".
 */
function openQuestions({ sentences, hasCode }: ParsedTask): Question[] {
  const isReport = hasCode || sentences.some(({ section }) => section === "steps" || section === "actual");
  const lastStatements = new Map(
    sentences.flatMap(({ label, text }, index) => (isQuestion(text) ? [] : [[label, index] as const])),
  );
  const open = sentences.filter(({ text, label, section, form }, index) => {
    if (!isQuestion(text) || wordsOf(text).length < 3) return false;
    const next = sentences[index + 1];
    const isAnswered = next?.label === label && !isQuestion(next.text);
    if (section === "questions") return !isAnswered;
    const isCriterion = section === "criteria" && form !== "text";
    return !isReport && (isCriterion || index > (lastStatements.get(label) ?? -1));
  });
  // Nothing is suggested, so that "yes" answers the author's question and cannot be taken for its opposite.
  return open
    .slice(0, MAX_OF_A_KIND)
    .map(({ text }) => ({ text: `Open question: The task asks ${quote(text)} What is the decision?` }));
}

/** Words such as "fast" in the author's criteria, unless the task gives a measure somewhere. */
function unmeasuredWords({ listed, sentences }: ParsedTask): Question[] {
  const wholeTask = sentences.map(({ text }) => text).join("\n");
  return listed
    .filter((criterion) => unmeasuredWordIn(criterion))
    .slice(0, MAX_OF_A_KIND)
    .flatMap((criterion) => {
      const { word, ask, suggestion } = unmeasuredWordIn(criterion, wholeTask) ?? {};
      const text = `Wording: “${word}” in ${quote(criterion)} cannot be tested as it stands. ${ask}`;
      return word ? { text, ...(suggestion && { suggestion }) } : [];
    });
}

/** What is plainly missing from a task, the most important first. `needsResult` is false when that is known from elsewhere. */
export function findGaps(task: ParsedTask, needsResult: boolean): Question[] {
  const hasResult = !needsResult || givesResult(task);
  const unmeasured = unmeasuredWords(task);
  // Criteria that lack only a value or a measure get a question of their own.
  const lacksOnlyValues =
    unmeasured.length > 0 || task.listed.some((text) => PLACEHOLDER.test(ownWords(text)));
  return [
    ...(hasResult || lacksOnlyValues ? [] : [askForResult(task)]),
    ...placeholders(task, hasResult),
    ...openQuestions(task),
    ...unmeasured,
  ];
}
