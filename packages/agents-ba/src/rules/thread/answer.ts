import { quotesIn } from "../../text/inline.js";
import { keywordsOf, wordsOf } from "../../text/words.js";
import { BLANK } from "../cues.js";
import type { Gap } from "../topics.js";
import { vagueWordIn } from "../vague.js";
import type { Reply } from "./reply.js";

/** How a question was settled. `waived` means that criteria were given which make it needless. */
export interface Answer {
  gap: Gap;
  stance: Reply["stance"] | "waived";
  statements: string[];
}

const YES_OR_NO = /(?:^|[.:“] ?)(?:should|shall|is|are|do|does|can|could|must|will|may)\b[^?]*\?/i;

/** What a question is about, in the task's words where it quotes them. */
export function subjectOf(gap: Gap): Set<string> {
  return keywordsOf(gap.topic === "other" ? gap.text : (quotesIn(gap.text)[0] ?? ""));
}

/** Whether a reply that is aimed at this question settles it. */
export function settles({ topic, text, suggestion }: Gap, { stance, statements }: Reply): boolean {
  const isYesOrNo =
    (topic === "decision" || topic === "other") && YES_OR_NO.test(text) && !/ or (?!not\b)/.test(text);
  if (stance === "delegates" || (stance !== "none" && isYesOrNo)) return true;
  if (stance === "accepts" && suggestion) return true;
  if (topic !== "vague" && topic !== "outcome") return statements.length > 0;
  return statements.some((each) => !BLANK.test(each) && (!vagueWordIn(each) || wordsOf(each).length > 12));
}
