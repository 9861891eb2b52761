import { BLANK } from "../cues.js";
import type { Gap } from "../topics.js";
import { isVague } from "../vague.js";
import type { Reply } from "./reply.js";

/** How a question was settled. `waived` means that criteria were given which make it needless. */
export interface Answer {
  gap: Gap;
  stance: Reply["stance"] | "waived";
  statements: string[];
}

const YES_OR_NO = /(?:^|[.:,“] ?)(?:should|shall|is|are|do|does|can|could|must|will|may|would)\b[^?]*\?/i;
const WH_QUESTION = /(?:^|“)(?:\w+ )?(?:what|which|who|whom|where|when|how|why)\b[^?,]*\?/i;

/** Whether a reply that is aimed at this question settles it. */
export function settles({ topic, text, suggestion }: Gap, { stance, statements }: Reply): boolean {
  // In another language the form of a question is unknown, so the author's own may take a yes.
  const isClosed =
    YES_OR_NO.test(text) || (topic === "decision" && text.includes("?”") && !WH_QUESTION.test(text));
  const isYesOrNo = (topic === "decision" || topic === "other") && isClosed && !/ or (?!not\b)/.test(text);
  if (stance === "delegates" || (stance !== "none" && isYesOrNo)) return true;
  if (stance === "accepts" && suggestion) return true;
  if (topic !== "vague" && topic !== "outcome") return statements.length > 0;
  return statements.some((each) => !BLANK.test(each) && (!isVague(each) || each.split(" ").length > 12));
}
