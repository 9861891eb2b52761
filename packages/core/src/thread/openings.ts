import type { CommentKind } from "../contracts/agent.js";
import { type Node, textOf } from "../markdown/tree.js";

/** How the agents' comments start. People and other tools match on these. */
export const OPENINGS = {
  ready: "Requirements validated. Task ready for planning.",
  clarified: "Clarification received. Requirements validated. Task ready for planning.",
  questions: "Clarification Needed",
  plan: "Plan ready for review. Approve with @approve-plan mention.",
  closing: "Plan approved. Task ready for implementation.",
} as const;

/** The kind of a comment by Joan's prompt-based agents, which wrote no footers. */
export function kindByOpening([first]: Node[]): CommentKind | undefined {
  if (first?.type === "heading")
    return textOf(first).startsWith(OPENINGS.questions) ? "questions" : undefined;
  if (first?.type !== "paragraph") return undefined;
  const text = textOf(first).replace(/\s+/g, " ");
  if (text.startsWith(OPENINGS.ready) || text.startsWith(OPENINGS.clarified)) return "ready";
  if (text.startsWith(OPENINGS.plan)) return "plan";
  return text.startsWith(OPENINGS.closing) ? "closing" : undefined;
}
