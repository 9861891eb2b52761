import type { Seen } from "@joan-agents/core";
import type { TaskDetail } from "../api.js";

/** What a text can be sent as. */
export const INTENTS = {
  revise: {
    label: "What should change?",
    button: "Ask for changes",
    route: "revise",
    hint: "The architect will revise the plan.",
  },
  explain: { label: "Your question about the plan", button: "Ask a question", route: "explain", hint: "" },
  sendBack: { label: "Why is it sent back?", button: "Send back", route: "revise", hint: "" },
  comment: { label: "Add a comment", button: "Comment", route: "comments", hint: "Markdown works." },
};

export type Intent = keyof typeof INTENTS;

/** An unsent text keeps the meaning that it was begun with, and what was on screen then. */
export interface Reply {
  text: string;
  intent: Intent;
  seen: Seen;
  idempotencyKey: string;
}

/** What the task takes now. A new text is begun as the first. */
export function intentsFor({ state, plan }: TaskDetail): [Intent, ...Intent[]] {
  if (plan && state === "needs-review") return ["revise", "explain", "comment"];
  if (plan && state === "handed-over") return ["comment", "sendBack"];
  return plan && ["paused", "stranded", "to-plan"].includes(state) ? ["comment", "revise"] : ["comment"];
}
