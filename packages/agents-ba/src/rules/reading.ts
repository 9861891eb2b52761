import { ownWords, plain } from "../text/inline.js";
import { type Passage, passagesOf } from "../text/passages.js";
import { isEnglish, wordsOf } from "../text/words.js";
import * as cues from "./cues.js";
import { demandsIn, isProse, markedCriteria } from "./statements.js";
import { parseStory, type Story } from "./story.js";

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
  const kind = story ? "feature" : kindOf(title, prose, passages);
  const manner = technical ? "technical" : kind;
  return {
    title,
    passages,
    prose,
    english,
    kind,
    story,
    identifiers,
    technical,
    listed: markedCriteria(task.description, passages, prose),
    demands: demandsIn(passages, english ? manner : "foreign"),
  };
}
