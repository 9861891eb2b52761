// A verification as Markdown.

import type { Concern, CriterionCheck } from "../contracts/verifier.js";
import { codeSpan, safeLine } from "../markdown/safe.js";
import { OPENINGS } from "../thread/openings.js";
import { reasonsToFail } from "./check-branch.js";
import type { Result } from "./types.js";

const MAX_LISTED = 30;

/** File names come from the branch, which may be a stranger's. */
const pathSpan = (path: string): string => safeLine(codeSpan(path));

function section(label: string, items: string[], max = MAX_LISTED): string | false {
  const rest = items.length > max ? [`and ${items.length - max} more`] : [];
  const lines = [...items.slice(0, max), ...rest].map((item) => `- ${item}`);
  return items.length > 0 && `**${label}**\n\n${lines.join("\n")}`;
}

function withEvidence({ reason, evidence }: Concern | CriterionCheck): string {
  return [reason && safeLine(reason), evidence.map(pathSpan).join(", ")].filter(Boolean).join(" ");
}

function criterionLine(criterion: CriterionCheck): string {
  const { id, text, status, caveat } = criterion;
  return [
    `${id} is ${status}: ${safeLine(text)}`,
    withEvidence(criterion),
    caveat && `Caveat: ${safeLine(caveat)}`,
  ]
    .filter(Boolean)
    .join("\n  - ");
}

function headline(result: Result): string {
  const { ok, criteria, concerns } = result;
  if (!ok) return [OPENINGS.failedCheck, ...reasonsToFail(result)].join(" ");
  const met = criteria.filter(({ status }) => status === "met").length;
  const seeConcerns = concerns.length > 0 ? " Read the concerns before you merge it." : "";
  if (met === 0)
    return `The branch changes every planned file. Its criteria are not confirmed.${seeConcerns}`;
  return met === criteria.length
    ? `The branch meets every criterion.${seeConcerns}`
    : `The branch meets ${met} of its ${criteria.length} criteria. Reading the code cannot settle the rest.${seeConcerns}`;
}

export function renderResult(result: Result): string {
  const { method, base, hidden } = result;
  const judge =
    method === "code" ? "by its files alone, with no model" : `by ${safeLine(method)}, from reading it`;
  return [
    headline(result),
    `It was compared with ${codeSpan(base.slice(0, 10))} ${judge}. None of the repository's code was run, tests included.`,
    result.requirementsChanged &&
      "**The task's requirements have changed since the plan was made.** The branch was checked against the plan's criteria.",
    section(
      "Uncommitted changes, which this check counts and a merge would not",
      result.uncommitted.map(pathSpan),
    ),
    section("Acceptance criteria", result.criteria.map(criterionLine), Infinity),
    section("Concerns outside the criteria", result.concerns.map(withEvidence)),
    section("Planned files that are deleted or emptied", result.deleted.map(pathSpan)),
    section("Planned files that are untouched", result.untouched.map(pathSpan)),
    section("Test sub-tasks with no changed test", result.untested),
    section("Changed files that were not planned", result.unplanned.map(pathSpan)),
    section("Changed files that the model did not read whole", result.unread.map(pathSpan)),
    section("Changes outside the project's folder, which were not checked", result.outside.map(pathSpan)),
    hidden > 0 &&
      `Changed files that are ignored, excluded or may hold secrets, and were not looked at: ${hidden}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/**
 * What must differ for two results to count as different. A model words each run differently, so its reasons are left
 * out. A finding that is absent adds nothing, so results that earlier releases posted are still recognised.
 */
export function comparableResult(result: Result): string {
  const { untouched, unplanned, untested, criteria, deleted, unconfirmed, outside } = result;
  const notes = [
    result.empty && "empty",
    result.requirementsChanged && "requirements changed",
    result.uncommitted.length > 0 && "uncommitted",
    result.concerns.length > 0 && "concerns",
  ].filter(Boolean);
  const statuses = criteria.map(({ status }) => status);
  return JSON.stringify([
    untouched,
    unplanned,
    untested,
    statuses,
    ...notes,
    ...deleted,
    ...unconfirmed,
    ...outside,
  ]);
}
