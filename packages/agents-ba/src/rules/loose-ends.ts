import { ownWords, quote } from "../text/inline.js";
import { keywordsOf, shared } from "../text/words.js";
import * as cues from "./cues.js";
import type { Reading } from "./reading.js";
import { isTestable } from "./statements.js";
import { type Gap, gap } from "./topics.js";
import { vagueWordIn } from "./vague.js";

/** More than a comment can hold. It bounds the work on a hostile text. */
const MOST = 10;
const LEAVE_OUT = "That point is left out of this task.";

/** Sentences that still hold a TBD or the like. */
export function placeholders({ title, prose }: Reading): Gap[] {
  return [title.replace(/^\W*todo\b/i, ""), ...prose.map(({ text }) => text)]
    .filter((text) => cues.PLACEHOLDER.test(ownWords(text)) && !cues.isOnlyPlaceholder(text))
    .slice(0, MOST)
    .map((text) => ({
      ...gap("placeholder", `${quote(text)} is not filled in. What belongs there?`, LEAVE_OUT),
      blocks: true,
    }));
}

/** The first piece of a template that nobody replaced. */
export function unfilledTemplate(reading: Reading): Gap[] {
  const texts = reading.passages
    .filter(({ form }) => form !== "code" && form !== "label")
    .map(({ text }) => text);
  const left = [reading.title, ...texts].find((text) => cues.TEMPLATE.test(ownWords(text)));
  if (!left) return [];
  const question = `${quote(left)} is the template's own text. What should it say for this task?`;
  return [{ ...gap("template", question), blocks: !reading.technical || reading.listed.length > 0 }];
}

const REPLY = /^(?:yes|no|a:|answer|decided|decision|resolved|update|edit|->|→)(?![\w-])/i;

/** In a developer's report, other questions are mostly musings on the cause. */
const CHOICE = cues.anyOf("should|shall|which|whether|or|do we|worth|would it|what about");

/** Questions that the author asks and the task does not go on to answer. */
export function openQuestions({ prose, technical, listed }: Reading): Gap[] {
  const asked = prose
    .map((passage, index) => ({ ...passage, index }))
    .filter(({ text, section }) =>
      cues.isQuestion(text)
        ? text.length > 8 && !cues.COURTESY.test(text)
        : cues.UNDECIDED.test(text) && section !== "excluded",
    )
    .slice(0, MOST);
  if (asked.length === 0) return [];
  const statements = prose.filter(({ text }) => isTestable(text) && !cues.UNDECIDED.test(text));
  const said = statements.map(({ text }) => keywordsOf(text));

  return asked.flatMap(({ text, section, index }) => {
    const keywords = keywordsOf(text);
    const needed = Math.max(2, 0.7 * keywords.size);
    const isAnswered =
      REPLY.test(prose[index + 1]?.text ?? "") ||
      (!technical && said.some((each) => shared(keywords, each) >= needed));
    if (isAnswered) return [];
    // Developers think aloud in their reports, so there a question only lowers the score.
    const blocks = !technical || listed.length > 0 || section === "questions";
    if (!blocks && !CHOICE.test(text)) return [];
    // Nothing is suggested, so that "yes" answers the author's question and cannot be taken for its opposite.
    return {
      ...gap("decision", `What is the decision on ${quote(text, 220)}${text.endsWith("?") ? "" : "?"}`),
      blocks,
    };
  });
}

/** Vague words in what the task asks for, one for each family, unless the task gives a measure elsewhere. */
export function vagueWords({ title, prose, listed, demands, technical, story, kind }: Reading): Gap[] {
  const stated = listed.length > 0 ? listed : demands;
  const context =
    technical || kind === "bug"
      ? []
      : prose.map(({ text }) => text).filter((text) => !cues.STATUS_QUO.test(text));
  // A story's "so that" gives a reason, and a reason may be vague.
  const request = story ? [story.wish] : [title, ...context];
  const hasCriteria = stated.some(isTestable);
  const seen = new Set<RegExp>();

  return [...stated, ...request].flatMap((sentence, index) => {
    const vague = vagueWordIn(sentence);
    if (!vague || seen.has(vague.words)) return [];
    seen.add(vague.words);
    const isStated = index < stated.length;
    const { measure } = vague;
    const pointsBack = (text: string): boolean =>
      vague.words.test(text) && /\bmeans?\b|\bi\.e\.|\d/i.test(text);
    if (prose.some(({ text }) => pointsBack(text) || (measure?.test(text) && !cues.STATUS_QUO.test(text))))
      return [];
    if (!isStated && hasCriteria) return [];
    const place = sentence.length > vague.word.length + 1 ? ` in ${quote(sentence)}` : "";
    const question = `${quote(vague.word)}${place} cannot be tested as it stands. ${vague.ask}`;
    return {
      ...gap("vague", question, vague.suggestion),
      blocks: isStated && (listed.length > 0 || !technical),
    };
  });
}
