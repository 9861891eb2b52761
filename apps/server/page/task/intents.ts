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

/** An unsent text, with its intent and what was on screen when the person began to type it. */
export interface Reply {
  text: string;
  intent: Intent;
  seen: Seen;
  idempotencyKey: string;
}

/** The intents that the task accepts in its present state. The first is the default. */
export function intentsFor({ state, plan }: TaskDetail): [Intent, ...Intent[]] {
  if (plan && state === "needs-review") return ["revise", "explain", "comment"];
  if (plan && state === "handed-over") return ["comment", "sendBack"];
  return plan && ["paused", "stranded", "to-plan"].includes(state) ? ["comment", "revise"] : ["comment"];
}
