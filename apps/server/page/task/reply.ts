import type { Seen } from "@joan-agents/core";
import { newIdempotencyKey, type TaskDetail } from "../api.js";
import type { Draft } from "../hooks/use-draft.js";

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
  command: { label: "", button: "Send as written", route: "comments", hint: "" },
};

export type Intent = keyof typeof INTENTS;

/** An unsent text, with its intent and what was on screen when the person began to type it. */
export interface Reply {
  text: string;
  /** Comments on single items of the plan, by the item's Markdown. */
  notes: Record<string, string>;
  intent: Intent;
  seen: Seen;
  idempotencyKey: string;
}

/** A near miss such as `/approve-plan` counts too, because its writer did not mean to ask for a revision. */
const COMMAND = /(?<![\w`])[@/](?:approve|revise|explain)[-_ ](?:plan|split)\b/i;

/** The intents that the task accepts in its present state. The first is the default. */
export function intentsFor({ state, plan }: TaskDetail): [Intent, ...Intent[]] {
  const explain: Intent[] = plan?.questionsLeft ? ["explain"] : [];
  if (plan && state === "needs-review") return ["revise", ...explain, "comment"];
  if (plan && state === "handed-over") return ["comment", ...explain, "sendBack"];
  return plan && ["paused", "stranded", "to-plan"].includes(state) ? ["comment", "revise"] : ["comment"];
}

/** How changes are asked for in the task's present state, if they can be. */
export const revisingIntent = (task: TaskDetail): Intent | undefined =>
  intentsFor(task).find((intent) => INTENTS[intent].route === "revise");

/** The buttons for a reply, the main one first. The agents act on a command, so a text with one is never "only a comment". */
export function choicesFor(task: TaskDetail, reply: Reply | undefined): [Intent, ...Intent[]] {
  const offered = intentsFor(task);
  if (!reply || task.closed) return offered;
  const hasCommand = COMMAND.test(reply.text);
  const hasNotes = Object.keys(reply.notes).length > 0;
  const main = hasNotes ? (revisingIntent(task) ?? "revise") : hasCommand ? "command" : reply.intent;
  const others = offered.map((intent) => (hasCommand && intent === "comment" ? "command" : intent));
  return [main, ...others.filter((intent) => INTENTS[intent].route !== INTENTS[main].route)];
}

export function editReply(
  { task, seen, reply }: { task: TaskDetail; seen: Seen; reply: Draft<Reply> },
  change: Partial<Reply>,
): void {
  const next = { text: "", notes: {}, intent: intentsFor(task)[0], seen, ...reply.latest(), ...change };
  const notes = Object.entries(next.notes).filter(([, text]) => text);
  const isEmpty = !next.text && notes.length === 0;
  reply.set(
    isEmpty ? undefined : { ...next, notes: Object.fromEntries(notes), idempotencyKey: newIdempotencyKey() },
  );
}

/** One request for changes: the text, then each comment below the item that it is about. */
export function withNotes(text: string, notes: Reply["notes"]): string {
  const quoted = Object.entries(notes)
    .filter(([, note]) => note.trim())
    .map(([subject, note]) => `> ${subject}\n\n${note.trim()}`);
  return [text.trim(), ...quoted].filter(Boolean).join("\n\n");
}
