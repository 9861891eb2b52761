// A verification as Markdown, and as a comment.
import { prepareWrites } from "../board/apply.js";
import type { Connection } from "../board/connection.js";
import { inspect, requireTask } from "../board/inspect.js";
import type { CriterionCheck } from "../contracts/verifier.js";
import { codeSpan, safeLine } from "../markdown/safe.js";
import { profileOf } from "../runner/compose.js";
import { digest } from "../thread/fingerprint.js";
import type { Footer } from "../thread/footer.js";
import { newest } from "../thread/thread.js";
import { comment } from "../workflow/change.js";
import type { Verification } from "./types.js";

export type Result = Omit<Verification, "markdown" | "posted">;

const MOST_LISTED = 30;

/** File names come from the branch, which may be a stranger's. */
const pathSpan = (path: string): string => safeLine(codeSpan(path));

function section(label: string, items: string[], most = MOST_LISTED): string | false {
  const rest = items.length > most ? [`and ${items.length - most} more`] : [];
  const lines = [...items.slice(0, most), ...rest].map((item) => `- ${item}`);
  return items.length > 0 && `**${label}**\n\n${lines.join("\n")}`;
}

function criterionLine({ id, text, status, reason, evidence }: CriterionCheck): string {
  const why = [reason && safeLine(reason), evidence.map(pathSpan).join(", ")].filter(Boolean).join(" ");
  return `${id} is ${status}: ${safeLine(text)}${why && `\n  - ${why}`}`;
}

function verdictOf({ ok, criteria }: Result): string {
  if (!ok) return "The branch falls short of the approved plan.";
  return criteria.length > 0 && criteria.every(({ status }) => status === "met")
    ? "The branch changes every planned file, and meets every criterion."
    : "The branch changes every planned file. Its criteria are not all confirmed.";
}

export function renderResult(result: Result): string {
  const { method, base, hidden } = result;
  const judge =
    method === "code" ? "by its files alone, with no model" : `by ${safeLine(method)}, from reading it`;
  return [
    verdictOf(result),
    `It was compared with ${codeSpan(base.slice(0, 10))} ${judge}. None of the repository's code was run, tests included.`,
    section("Planned files that are untouched", result.untouched.map(pathSpan)),
    section("Acceptance criteria", result.criteria.map(criterionLine), Infinity),
    section("Test sub-tasks with no changed test", result.untested),
    section("Changed files that were not planned", result.unplanned.map(pathSpan)),
    section("Changed files that the model did not read whole", result.unread.map(pathSpan)),
    hidden > 0 &&
      `Changed files that are ignored, excluded or may hold secrets, and were not looked at: ${hidden}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/**
 * Comments, unless the last check found the same or this commit has had this result. The comment is a `reply`, which
 * is no news and no record. A model words each run differently, so only its statuses count.
 */
export async function postResult(connection: Connection, result: Result, head: string): Promise<boolean> {
  const { task, untouched, unplanned, untested, criteria } = result;
  // A model may have taken minutes, in which another run can have posted.
  const { snapshot } = await inspect(connection, await requireTask(connection, task.id));
  const found = JSON.stringify([untouched, unplanned, untested, criteria.map(({ status }) => status)]);
  const input = digest(newest(snapshot.thread, "plan")?.comment.id, found);
  const footer: Footer = {
    kind: "reply",
    id: digest(task.id, input, head),
    input,
    checked: head.slice(0, 10),
  };
  const checks = snapshot.thread.flatMap((entry) => (entry.footer?.checked ? entry.footer : []));
  if (checks.at(-1)?.input === input || checks.some(({ id }) => id === footer.id)) return false;

  const write = comment(snapshot, renderResult(result), footer, await profileOf(connection));
  for (const send of await prepareWrites(connection, task.id, [write])) await send();
  return true;
}
