import { isChore } from "@joan-agents/core/internal";
import { IMAGE, ownWords, plain } from "../text/inline.js";
import { type Passage, passagesOf } from "../text/passages.js";
import { isEnglish, wordsOf } from "../text/words.js";
import * as cues from "./cues.js";
import { isGibberish } from "./gibberish.js";
import { listedIn, withoutStockBoxes } from "./listed.js";
import { resultsIn } from "./results.js";

/** What the rules see in a task's title and description. */
export interface Reading {
  /** Without a prefix such as `[Feature]:`. */
  title: string;
  /** The words that name what is asked for: the title, or the wish of a user story. */
  request: string;
  passages: Passage[];
  /** The author's own sentences and list items, without a form's words, links to tasks or the list of versions. */
  prose: Passage[];
  english: boolean;
  kind: "bug" | "feature" | "chore";
  /** Whether it is beyond doubt a report of a fault. */
  isFault: boolean;
  hasCode: boolean;
  hasPicture: boolean;
  /** Whether it is written in terms of code, as a developer's report is. */
  technical: boolean;
  /** What the author marked as acceptance criteria. */
  listed: string[];
  /** The other passages that may say what should be true afterwards. */
  results: Passage[];
}

const TITLE_TAG =
  /^(?:\[[^\]]{1,20}\]:? ?|(?:bug|feat(?:ure)?(?: request)?|enh|fix|todo)(?:\([\w -]{1,20}\))?: )+/i;

/** Whether a passage is the author's own words about the work. */
export function isProse({ form, text, section }: Passage): boolean {
  if (form === "code" || form === "label" || section === "aside" || text === IMAGE) return false;
  const isStock = cues.BLANK.test(text) || cues.TEMPLATE.test(text);
  return !isStock && !cues.TASK_LINK.test(text) && !(text.length < 80 && isGibberish(text));
}

const hasTrace = (passages: Passage[]): boolean =>
  passages.some(({ form, text }) => form === "code" && /[a-z](?:Error|Exception)\b/.test(text));

/** Whether a task has the form of a bug report: it says so, gives steps or an actual result, or shows an exception. */
function isReport(title: string, passages: Passage[]): boolean {
  const isPart = ({ section, label }: Passage): boolean =>
    (section === "actual" && !/current/i.test(label)) || (section === "steps" && !/example/i.test(label));
  return /^\W?(?:bug|fix)\b/i.test(title) || passages.some(isPart) || hasTrace(passages);
}

function kindOf(title: string, prose: Passage[], passages: Passage[]): Reading["kind"] {
  if (isChore(title)) return "chore";
  const isTaggedBug = /^\W?(?:bug|fix)\b/i.test(title);
  const isRequest =
    /^\W?(?:feat|enh)/i.test(title) ||
    cues.ORDER.test(title.replace(TITLE_TAG, "")) ||
    [title, ...prose.map(({ text }) => text)].some((text) => cues.STORY.test(text));
  if (isRequest && !isTaggedBug) return "feature";
  // In "A banner for when a payment fails", the fault is the occasion and not the subject.
  const [mainClause = ""] = title.split(/ (?:when|if|after|for|on|about|that|of) /i);
  const faults = prose.filter(
    ({ text }) => cues.FAULT.test(text) && !cues.DEMAND.test(text) && !/^(?:if|when (?!I))\b/i.test(text),
  );
  const isMostlyFaults = 2 * faults.length > Math.max(cues.FAULT.test(title) ? 0 : 2, prose.length);
  return isReport(title, passages) || cues.FAULT.test(mainClause) || isMostlyFaults ? "bug" : "feature";
}

/** Reads a task. This takes time in proportion to its length. */
export function readTask(task: { title: string; description: string }): Reading {
  const fullTitle = plain(task.title.slice(0, 1000));
  const title = fullTitle.replace(TITLE_TAG, "") || fullTitle;
  const passages = passagesOf(task.description);
  const prose = withoutStockBoxes(passages).filter(isProse);
  const sentences = [title, ...prose.map(({ text }) => text)];
  const kind = kindOf(fullTitle, prose, passages);
  const hasCode = passages.some(({ form, text }) => form === "code" && !cues.BLANK.test(text));
  const identifiers = new Set(
    sentences.flatMap((text) => text.replace(cues.NOT_IDENTIFIER, " ").match(cues.IDENTIFIER) ?? []),
  );
  return {
    title,
    request:
      sentences
        .slice(0, 3)
        .map((text) => cues.STORY.exec(text)?.[1])
        .find(Boolean) ?? title,
    passages,
    prose,
    english: isEnglish(wordsOf(sentences.slice(0, 40).map(ownWords).join(" "))),
    kind,
    isFault: kind === "bug" && cues.FAULT.test(fullTitle) && isReport(fullTitle, passages),
    hasCode,
    hasPicture: passages.some(({ text }) => text.includes(IMAGE)),
    technical: hasCode || identifiers.size > 1,
    listed: listedIn(task.description, passages).filter((text) => !cues.TASK_LINK.test(text)),
    results: resultsIn(prose, title, kind !== "feature"),
  };
}
