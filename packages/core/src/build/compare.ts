// What code alone can tell from a branch's files, and from the lines that a verifier cites.
import { posix } from "node:path";
import type { BranchDiff, ChangedFile } from "../contracts/diff.js";
import type { Concern, CriterionCheck, Findings } from "../contracts/verifier.js";
import { messageOf } from "../errors.js";
import type { Criterion, PlanDocument, Subtask } from "../plan/schema.js";
import type { Verification } from "./types.js";

type Citation = Findings["criteria"][number]["evidence"][number];

const namesOf = ({ path, from }: ChangedFile): string[] => (from ? [path, from] : [path]);

async function isDeletedOrEmptied({ path, status }: ChangedFile, diff: BranchDiff): Promise<boolean> {
  if (status !== "modified") return status === "deleted";
  try {
    return (await diff.read(path)).after?.trim() === "";
  } catch {
    // A file that is binary or too large to read is not empty.
    return false;
  }
}

/** A suffix, or a new extension such as `.old`, takes a file out of use as deleting it does. */
function isPutOutOfUse({ path, from = path }: ChangedFile): boolean {
  const extension = posix.extname(path);
  const isShelved =
    /^\.(?:bak|old|orig|disabled|off|unused|txt)$/i.test(extension) && extension !== posix.extname(from);
  return isShelved || path.startsWith(`${from}.`);
}

/** A rename touches both of its paths, and is planned if either is. */
export async function compareFiles(
  { subtasks }: PlanDocument,
  diff: BranchDiff,
): Promise<Pick<Verification, "empty" | "untouched" | "deleted" | "unplanned" | "untested">> {
  const { files } = diff;
  const planned = new Set(subtasks.flatMap((subtask) => subtask.files.map(({ path }) => path)));
  const touched = new Set(files.flatMap(namesOf));
  const deleted: string[] = [];
  for (const file of files) {
    if (planned.has(file.path) && (await isDeletedOrEmptied(file, diff))) deleted.push(file.path);
    if (file.from && planned.has(file.from) && !planned.has(file.path) && isPutOutOfUse(file))
      deleted.push(file.from);
  }
  const present = files.filter(({ path, status }) => status !== "deleted" && !deleted.includes(path));
  const hasTest = ({ files: named }: Subtask): boolean =>
    named.length > 0
      ? present.flatMap(namesOf).some((name) => named.some(({ path }) => path === name))
      : present.some(({ kind }) => kind === "test");
  return {
    empty: files.length === 0,
    untouched: [...planned].filter((path) => !touched.has(path)),
    deleted,
    unplanned: files
      .filter((file) => file.kind !== "generated" && !namesOf(file).some((name) => planned.has(name)))
      .map(({ path }) => path),
    untested: subtasks.filter((each) => each.id.startsWith("TEST-") && !hasTest(each)).map(({ id }) => id),
  };
}

const withoutSpaces = (text: string): string => text.replace(/\s+/g, "");

/** Why a citation does not hold, if it does not. */
async function citationError({ path, line, quote }: Citation, diff: BranchDiff): Promise<string | undefined> {
  try {
    const { before, after = before } = await diff.read(path);
    if (after === undefined) return "there is no such file";
    const holds = (text = ""): boolean => withoutSpaces(text).includes(withoutSpaces(quote));
    const lines = after.split("\n");
    if (holds(lines[line - 1])) return undefined;
    const elsewhere = lines.findIndex(holds) + 1;
    return `that line does not hold the quote${elsewhere > 0 ? `, but line ${elsewhere} does` : ""}`;
  } catch (error) {
    return messageOf(error);
  }
}

/** What is wrong with a verifier's findings: a criterion left out, a claim with no evidence, or a line that is not as quoted. */
export async function findEvidenceErrors(
  findings: Findings,
  criteria: readonly Criterion[],
  diff: BranchDiff,
): Promise<string[]> {
  const errors: string[] = [];
  async function checkCitations(subject: string, citations: Citation[] = []): Promise<void> {
    for (const citation of citations) {
      const error = await citationError(citation, diff);
      if (error) errors.push(`${subject} cites ${citation.path}:${citation.line}: ${error}`);
    }
  }
  for (const { id } of criteria) {
    const [finding, second] = findings.criteria.filter((each) => each.id === id);
    if (!finding || second) errors.push(`${id} must be judged exactly once.`);
    if (finding?.status === "met" && finding.evidence.length === 0)
      errors.push(`${id} is met, so it needs evidence.`);
    await checkCitations(id, finding?.evidence);
  }
  for (const [index, { evidence }] of (findings.concerns ?? []).entries()) {
    if (evidence.length === 0) errors.push(`Concern ${index + 1} needs evidence.`);
    await checkCitations(`Concern ${index + 1}`, evidence);
  }
  return errors;
}

/** The citations that hold, each as `path:line`. */
async function validEvidence(citations: Citation[], diff: BranchDiff): Promise<string[]> {
  const evidence = new Set<string>();
  for (const citation of citations) {
    if (!(await citationError(citation, diff))) evidence.add(`${citation.path}:${citation.line}`);
  }
  return [...evidence];
}

/** Whether some change that has text went unread. A picture or a font has none, so it can neither meet nor break a criterion. */
function isPartlyUnread({ files, hidden, outside = [] }: BranchDiff, unread: string[]): boolean {
  const media = new Set(files.filter(({ kind }) => kind === "media").map(({ path }) => path));
  return hidden > 0 || outside.length > 0 || unread.some((path) => !media.has(path));
}

/** The unread changes that could undo whatever the cited lines do. A deletion is known without reading it. */
export function unreadCode({ files }: BranchDiff, unread: readonly string[]): string[] {
  return files
    .filter(({ path, kind, status }) => kind === "source" && status !== "deleted" && unread.includes(path))
    .map(({ path }) => path);
}

/** Keeps the evidence that holds. A `met` that is left with none becomes `unclear`, and such a concern is dropped. */
export async function confirmFindings(
  findings: Findings,
  planned: readonly Criterion[],
  diff: BranchDiff,
  unread: string[],
): Promise<Pick<Verification, "criteria" | "unconfirmed" | "concerns">> {
  const criteria: CriterionCheck[] = [];
  const unconfirmed: string[] = [];
  const isInDoubt = {
    met: unreadCode(diff, unread).length > 0,
    unclear: isPartlyUnread(diff, unread),
    unmet: false,
  };
  for (const criterion of planned) {
    const judged = findings.criteria.filter(({ id }) => id === criterion.id);
    const finding = judged.find(({ status }) => status === "unmet") ?? judged[0];
    const evidence = await validEvidence(finding?.evidence ?? [], diff);
    if (!finding || (finding.status === "met" && evidence.length === 0)) {
      const reason = finding
        ? "The model said that it is met, but gave no evidence that is in the files."
        : "The model did not judge it.";
      criteria.push({ ...criterion, status: "unclear", evidence, reason });
      unconfirmed.push(criterion.id);
    } else {
      const { status, reason, caveat } = finding;
      criteria.push({ ...criterion, status, evidence, reason, ...(caveat && { caveat }) });
      if (isInDoubt[status]) unconfirmed.push(criterion.id);
    }
  }

  const concerns: Concern[] = [];
  for (const { reason, evidence: citations } of findings.concerns ?? []) {
    const evidence = await validEvidence(citations, diff);
    if (evidence.length > 0) concerns.push({ reason, evidence });
  }
  return { criteria, unconfirmed, concerns };
}
