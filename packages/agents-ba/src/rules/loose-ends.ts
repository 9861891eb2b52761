import { ownWords, quote } from "../text/inline.js";
import * as cues from "./cues.js";
import type { Reading } from "./reading.js";
import { isDemand } from "./results.js";
import { type Gap, gap } from "./topics.js";
import { unmeasuredWordIn } from "./vague.js";

/** More than a comment can hold. It bounds the work on a hostile text. */
const MOST = 10;

/** Whether a text is nothing but a placeholder. */
export const isOnlyPlaceholder = (text: string): boolean =>
  !/\p{L}/u.test(text.replace(cues.PLACEHOLDER, ""));

/** Sentences that still hold a TBD or the like. A bare one is known by its label, and is asked for if `withBare`. */
export function placeholders({ title, prose }: Reading, withBare: boolean): Gap[] {
  const sentences = prose.flatMap(({ text, label }) => {
    if (!isOnlyPlaceholder(text)) return text;
    return withBare && label ? `${label}: ${text}` : [];
  });
  return [title.replace(/^\W*todo\b/i, ""), ...sentences]
    .filter((text) => cues.PLACEHOLDER.test(ownWords(text)) && !isOnlyPlaceholder(text))
    .slice(0, MOST)
    .map((passage) =>
      gap("placeholder", `${quote(passage)} is not filled in. What belongs there?`, { passage }),
    );
}

/** The first of the texts that is a template's, and that nobody replaced. */
export function unfilledTemplate(texts: string[]): Gap[] {
  const passage = texts.find((text) => cues.TEMPLATE.test(ownWords(text)));
  if (!passage) return [];
  return [gap("template", `${quote(passage)} is the template's own text. What should it say?`, { passage })];
}

/** A question that asks for no decision. */
const COURTESY = cues.anyOf(
  "any (?:ideas?|thoughts|updates?|help|suggestions)|thoughts|what do you think|am I|make sense|wouldn.t|why",
  "is (?:this|that|it) (?:an? )?(?:bug|expected|intended|intentional|known|normal|correct)|(?:can|could|would) (?:you|someone|anyone)",
  "PR|pull request|patch|right(?=\\?)|should I|(?:would|is) it (?:be )?possible|is there (?:an?|any|some) (?:way|reason)|your (?:feature )?request",
);
/** Developers think aloud, so in their reports only a question that puts a choice to the team is open. */
const CHOICE = /^(?:(?:or|and|but|also|so),? )?(?:should|shall|which|do we (?:want|need))\b/i;
const REPLY = /^(?:yes|no|a:|answer|decided|decision|resolved|update|edit|->|→)(?![\w-])/i;

/** Questions that the author asks and does not answer in the next breath. */
export function openQuestions({ prose, technical, listed, kind }: Reading): Gap[] {
  const musing = (technical || kind !== "feature") && listed.length === 0;
  return prose
    .filter(({ text, section }, index) => {
      if (REPLY.test(prose[index + 1]?.text ?? "")) return false;
      if (!cues.isQuestion(text)) return cues.UNDECIDED.test(text) && !(musing && /sure|unclear/i.test(text));
      if (section === "questions") return true;
      return text.length > 8 && !COURTESY.test(text) && (!musing || CHOICE.test(text));
    })
    .slice(0, MOST)
    .map(({ text: passage }) => {
      // Nothing is suggested, so that "yes" answers the author's question and cannot be taken for its opposite.
      const verb = cues.isQuestion(passage) ? "asks" : "says";
      return gap(
        "decision",
        `The task ${verb} ${quote(passage, 220)}${verb === "says" ? "." : ""} What is the decision?`,
        { passage },
      );
    });
}

/** The question for a word such as "fast", unless the task gives a measure elsewhere. */
export function askForMeasure(passage: string, { prose }: Reading, topic: "vague" | "outcome"): Gap[] {
  const vague = unmeasuredWordIn(passage);
  if (!vague || prose.some(({ text }) => vague.measure.test(text) && !cues.BACKGROUND.test(text))) return [];
  const question = `${quote(vague.word)} in ${quote(passage)} cannot be tested as it stands. ${vague.ask}`;
  return [gap(topic, question, { passage, suggestion: vague.suggestion })];
}

/** Words that need a measure, in the author's criteria or demands. */
export function unmeasuredWords(reading: Reading): Gap[] {
  const { listed, prose, technical } = reading;
  const stated = listed.length > 0 || technical ? listed : prose.filter(isDemand).map(({ text }) => text);
  return stated
    .filter(unmeasuredWordIn)
    .slice(0, MOST)
    .flatMap((text) => askForMeasure(text, reading, "vague"));
}
