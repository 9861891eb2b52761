import type { AgentEvent, AgentRole, Outcome, Write } from "@joan-agents/core";
import type { Context } from "../context.js";
import { AGENT_NAMES } from "./names.js";
import { style } from "./style.js";
import { indent, oneLine } from "./text.js";

const OUTCOME_STYLES: Record<Outcome, (text: string) => string> = {
  ready: style.green,
  clarified: style.green,
  "plan-approved": style.green,
  "plan-created": style.cyan,
  "plan-revised": style.cyan,
  "needs-clarification": style.yellow,
  "needs-more-clarification": style.yellow,
  replied: style.yellow,
  invalid: style.red,
  paused: style.red,
  failed: style.red,
  "awaiting-clarification": style.dim,
  "awaiting-approval": style.dim,
  skipped: style.dim,
  deferred: style.dim,
};

function describeWrite(write: Write): string {
  const withText = (action: string, text: string): string =>
    `${style.dim(action)}\n${indent(text.trimEnd(), 4)}`;
  switch (write.type) {
    case "put-document":
      return withText(`Would attach ${write.name}:`, write.content);
    case "add-comment":
      return withText("Would comment:", write.body);
    case "set-description":
      return withText("Would set the description to:", write.description);
    case "tick":
      return style.dim(`Would tick ${write.subtasks.join(", ")}`);
    case "move":
      return style.dim(`Would move it to ${write.column}`);
    case "remove-tag":
      return style.dim(`Would remove the tag ${write.tag}`);
    case "add-tag":
      return style.dim(`Would add the tag ${write.tag}`);
    case "create-task":
      return withText(
        `Would create the task '${oneLine(write.title)}' in ${write.column}:`,
        write.description,
      );
    case "link-task":
      return style.dim(`Would link task ${write.id} to its ${write.link.kind} ${write.link.taskId}`);
  }
}

function describeEvent(event: AgentEvent): string {
  if (event.type !== "task") return event.message;
  const writes = (event.writes ?? []).map((write) => `\n${indent(describeWrite(write))}`).join("");
  const report = OUTCOME_STYLES[event.outcome](event.message);
  // Other tools match on the start of the line, so the key comes last. Without a title, the line starts with it.
  const key = event.message.startsWith(`${event.key}: `) ? "" : style.dim(` (${oneLine(event.key)})`);
  return `${report}${key}${writes}${writes && "\n"}`;
}

/** Tasks that are left for later can run to thousands, and the summary counts them. */
const isDetail = (event: AgentEvent): boolean =>
  event.type === "model-call" || (event.type === "task" && event.outcome === "deferred");

/** Prints a run's events as they happen, with a line of progress on a terminal. */
export function eventReporter(
  { out, flags }: Context,
  { loop }: { loop?: boolean },
): (event: AgentEvent) => void {
  let pass: { agent: AgentRole; done: number; total: number } | undefined;

  function trackProgress(event: AgentEvent): void {
    if (event.type === "queue") pass = { agent: event.agent, done: 0, total: event.count };
    else if (event.type === "idle") pass = undefined;
    else if (event.type === "task" && pass) pass.done++;
    const isUnderWay = pass && pass.done < pass.total;
    out.progress(
      pass && isUnderWay ? `${AGENT_NAMES[pass.agent]}: ${pass.done} of ${pass.total} done` : undefined,
    );
  }

  return (event) => {
    trackProgress(event);
    if (loop && flags.json) out.event(event);
    else if (event.type === "warning") out.warn(event.message);
    else if (event.type === "backoff") out.notice(style.yellow(event.message));
    else if (isDetail(event)) out.debug(event.message);
    else out.print(describeEvent(event));
  };
}
