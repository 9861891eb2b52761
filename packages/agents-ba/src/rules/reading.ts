import { IMAGE, ownWords, plain } from "../text/inline.js";
import { type Passage, passagesOf } from "../text/passages.js";
import type { Section } from "../text/sections.js";
import { isEnglish, wordsOf } from "../text/words.js";
import * as cues from "./cues.js";
import { isGibberish } from "./gibberish.js";
import { parseStory, type Story } from "./story.js";
import { vagueWordIn } from "./vague.js";

/** What the rules see in a task's title and description. */
export interface Reading {
  title: string;
  passages: Passage[];
  /** The author's own sentences and list items, without a template's words or the list of versions. */
  prose: Passage[];
  english: boolean;
  kind: "bug" | "feature";
  story: Story | undefined;
  /** The names from the code that the title and the prose use. */
  identifiers: Set<string>;
  /** Whether it is written in terms of code, as a developer's report is. */
  technical: boolean;
  /** What the author marked as acceptance criteria. */
  listed: string[];
  /** Other statements of what should be true afterwards. */
  demands: string[];
}

const isProse = ({ form, text, section }: Passage): boolean =>
  (form === "sentence" || form === "item" || form === "task") &&
  section !== "environment" &&
  text !== IMAGE &&
  !cues.BLANK.test(text) &&
  !cues.TEMPLATE.test(text) &&
  !(text.length < 80 && isGibberish(text));

/** Whether a statement is definite enough to check. */
export function isTestable(text: string): boolean {
  const own = ownWords(text);
  return !cues.isQuestion(text) && !cues.PLACEHOLDER.test(own) && !cues.HEDGE.test(own) && !vagueWordIn(text);
}

/** Boxes that a bug form makes its reporter tick. */
const PLEDGE = /^(?:I|I.ve|I.m|my)\b(?! can\b)|^(?:minimal|complete|verifiable) example|^new issue/i;

/** Joins the lines of each Given, When, Then scenario. */
function scenariosIn(lines: string[]): string[] {
  const joined: string[] = [];
  for (const line of lines) {
    const last = joined.at(-1) ?? "";
    const follows = /^(?:then|and|but)\b/i.test(line) || (/^when\b/i.test(line) && !/\bthen\b/i.test(last));
    if (follows && last.length < 600 && /^(?:given|when)\b/i.test(last)) {
      joined[joined.length - 1] =
        `${last.replace(/[.,]$/, "")}, ${line.charAt(0).toLowerCase()}${line.slice(1)}`;
    } else joined.push(line);
  }
  return joined;
}

/** The criteria under a heading, or else a checklist, or else scenarios. */
export function criteriaIn(passages: Passage[]): string[] {
  const prose = passages.filter(isProse);
  const under = prose.filter(({ section }) => section === "criteria");
  const items = under.filter(({ form }) => form !== "sentence");
  if (under.length > 0) {
    const lines = (items.length > 0 ? items : under).map(({ text }) => text);
    return scenariosIn(lines).filter((line) => !line.endsWith(":"));
  }
  const free = prose.filter(({ section }) => section === "other" || section === "summary");
  const tasks = free.filter(({ form, text }) => form === "task" && !PLEDGE.test(text));
  if (tasks.length > 1) return tasks.map(({ text }) => text);

  const gherkin = passages.filter(
    ({ form, text }) => form === "code" && /^(?:Feature:|Scenario|Given )/.test(text),
  );
  const lines = gherkin.flatMap(({ text }) => text.split("\n").map((line) => line.trim().slice(0, 500)));
  return scenariosIn([...free.map(({ text }) => text), ...lines]).filter((line) =>
    /^given\b.*\bthen\b/i.test(line),
  );
}

const NOT_DEMANDS: Section[] = ["criteria", "actual", "questions", "excluded"];

function demandsIn(passages: Passage[], english: boolean, technical: boolean): string[] {
  return passages.flatMap((passage, index) => {
    const { form, text, section } = passage;
    if (!isProse(passage) || NOT_DEMANDS.includes(section) || cues.isQuestion(text)) return [];
    if (!english) return form !== "sentence" && wordsOf(text).length >= 3 ? [text] : [];
    const own = ownWords(text);
    const isDemand =
      section === "expected" ||
      cues.DEMAND.test(own) ||
      cues.SCENARIO.test(own) ||
      (technical ? cues.PROPOSAL.test(own) : section !== "steps" && isBehaviour(passage));
    if (!isDemand || parseStory(text)) return [];
    const next = passages[index + 1];
    if (next?.form !== "code" || /[.!]$/.test(text)) return text.endsWith(":") ? [] : [text];
    const isShort = next.text.length <= 100 && !/[\n`]/.test(next.text.trim());
    return [
      `${text.replace(/[:,]$/, "")}: ${isShort ? `\`${next.text.trim()}\`` : "(see the code in the task)"}`,
    ];
  });
}

/** A list item, or a sentence with an exact value, that says how the product behaves. */
function isBehaviour({ form, text }: Passage): boolean {
  if (cues.STATUS_QUO.test(text) || wordsOf(text).length < 3) return false;
  return (
    cues.BEHAVIOUR.test(text) && (form !== "sentence" || /[\d"“`]/.test(text) || /^(?:when|if)\b/i.test(text))
  );
}

function kindOf(title: string, prose: Passage[], passages: Passage[]): Reading["kind"] {
  if (passages.some(({ section }) => section === "actual" || section === "steps")) return "bug";
  if (cues.REQUEST.test(title.replace(/^\W+/, ""))) return "feature";
  if (cues.FAULT.test(title)) return "bug";
  const faults = prose.filter(({ text }) => cues.FAULT.test(text) && !cues.DEMAND.test(text));
  const hasError = passages.some(({ form, text }) => form === "code" && cues.ERROR_LINE.test(text));
  return hasError || faults.length > 1 ? "bug" : "feature";
}

/** Reads a task. This takes time in proportion to its length. */
export function readTask(task: { title: string; description: string }): Reading {
  const title = plain(task.title.replace(/\s+/g, " ").trim().slice(0, 1000));
  const passages = passagesOf(task.description);
  const prose = passages.filter(isProse);
  const sentences = [title, ...prose.map(({ text }) => text)];

  const english = isEnglish(wordsOf(sentences.slice(0, 40).map(ownWords).join(" ")));
  const story = sentences.slice(0, 3).map(parseStory).find(Boolean);
  const identifiers = new Set(
    sentences.flatMap((text) => text.replace(cues.NOT_IDENTIFIER, " ").match(cues.IDENTIFIER) ?? []),
  );
  const technical = !story && (identifiers.size > 1 || passages.some(({ form }) => form === "code"));
  return {
    title,
    passages,
    prose,
    english,
    kind: story ? "feature" : kindOf(title, prose, passages),
    story,
    identifiers,
    technical,
    listed: criteriaIn(passages),
    demands: demandsIn(passages, english, technical),
  };
}
