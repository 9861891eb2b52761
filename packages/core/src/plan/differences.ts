// A plan that is edited in place leaves no copy of what was posted, so its footer keeps a short digest of each part.

import { normalisedText } from "../markdown/normalised.js";
import { codeSpan, safeLine } from "../markdown/safe.js";
import { parseInline } from "../markdown/tree.js";
import { digest } from "../thread/fingerprint.js";
import { subtaskLine } from "./render.js";
import type { Criterion, PlanDocument, Subtask } from "./schema.js";

const CODES = { DES: "s", DEV: "d", TEST: "t" };
const DIGEST_LENGTH = 3;

const short = (...texts: string[]): string =>
  digest(...texts.map((text) => normalisedText(parseInline(text)))).slice(0, DIGEST_LENGTH);

const criteriaDigest = (criteria: Criterion[]): string => short(...criteria.map(({ text }) => text));

/** `DEV-12` as `d12`. */
function codeOf({ id }: Subtask): string {
  const [prefix, number] = id.split("-");
  return CODES[prefix as keyof typeof CODES] + number;
}

function idOf(code: string): string | undefined {
  const prefix = Object.entries(CODES).find(([, letter]) => code.startsWith(letter))?.[0];
  return prefix && `${prefix}-${code.slice(1)}`;
}

function digestsOf({ branch, criteria, subtasks }: PlanDocument): Map<string, string> {
  return new Map([
    ["b", short(branch)],
    ["c", criteriaDigest(criteria)],
    ...subtasks.map((subtask): [string, string] => [
      codeOf(subtask),
      short(subtaskLine(subtask), ...subtask.files.map(({ path }) => codeSpan(path))),
    ]),
  ]);
}

/** The `items` field of a plan's footer: `b` for the branch, `c` for the criteria, then each sub-task. */
export function itemDigests(plan: PlanDocument): string {
  return [...digestsOf(plan)].map((entry) => entry.join("")).join("-");
}

/** How an edited plan differs from the one whose footer has `items`, as lines of Markdown. */
export function planDifferences(plan: PlanDocument, items: string | undefined): string[] {
  if (!items) return ["It was edited after it was posted. Read it again before you start."];
  const posted = new Map(
    items.split("-").map((item) => [item.slice(0, -DIGEST_LENGTH), item.slice(-DIGEST_LENGTH)]),
  );
  const current = digestsOf(plan);
  const differs = (code: string): boolean => posted.get(code) !== current.get(code);
  const describe = (subtask: Subtask): string => {
    const files = subtask.files.map(({ path }) => safeLine(codeSpan(path))).join(", ");
    const verb = posted.has(codeOf(subtask)) ? "Changed" : "Added";
    return `${verb} ${subtaskLine(subtask)}${files && ` (files: ${files})`}`;
  };
  const removed = [...posted.keys()].flatMap((code) => (current.has(code) ? [] : (idOf(code) ?? [])));
  const lines = [
    ...(differs("b") ? [`Changed the branch to ${codeSpan(plan.branch)}`] : []),
    ...(differs("c") ? ["Changed the acceptance criteria"] : []),
    ...removed.map((id) => `Removed ${id}`),
    ...plan.subtasks.filter((subtask) => differs(codeOf(subtask))).map(describe),
  ];
  return lines.length > 0
    ? lines
    : ["Its text was edited, outside the sub-tasks, the criteria and the branch."];
}
