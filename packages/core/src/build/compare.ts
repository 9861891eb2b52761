// What code alone can tell from a branch's files, and from the lines that a verifier cites.
import type { BranchDiff, ChangedFile } from "../contracts/diff.js";
import type { CriterionCheck, Findings } from "../contracts/verifier.js";
import { messageOf } from "../errors.js";
import type { Criterion, PlanDocument, Subtask } from "../plan/schema.js";
import type { Verification } from "./types.js";

type Finding = Findings["criteria"][number];
type Citation = Finding["evidence"][number];

const namesOf = ({ path, from }: ChangedFile): string[] => (from ? [path, from] : [path]);

/** A rename touches both of its paths, and is planned if either is. */
export function compareFiles(
  { subtasks }: PlanDocument,
  files: ChangedFile[],
): Pick<Verification, "untouched" | "unplanned" | "untested"> {
  const planned = new Set(subtasks.flatMap((subtask) => subtask.files.map(({ path }) => path)));
  const touched = new Set(files.flatMap(namesOf));
  const present = files.filter(({ status }) => status !== "deleted");
  const hasTest = ({ files: named }: Subtask): boolean =>
    named.length > 0
      ? present.flatMap(namesOf).some((name) => named.some(({ path }) => path === name))
      : present.some(({ kind }) => kind === "test");
  return {
    untouched: [...planned].filter((path) => !touched.has(path)),
    unplanned: files
      .filter((file) => file.kind !== "generated" && !namesOf(file).some((name) => planned.has(name)))
      .map(({ path }) => path),
    untested: subtasks.filter((each) => each.id.startsWith("TEST-") && !hasTest(each)).map(({ id }) => id),
  };
}

const squeezed = (text: string): string => text.replace(/\s+/g, "");

async function faultOf({ path, line, quote }: Citation, diff: BranchDiff): Promise<string | undefined> {
  try {
    const { before, after = before } = await diff.read(path);
    if (after === undefined) return "there is no such file";
    const holds = (text = ""): boolean => squeezed(text).includes(squeezed(quote));
    const lines = after.split("\n");
    if (holds(lines[line - 1])) return undefined;
    const elsewhere = lines.findIndex(holds) + 1;
    return `that line does not hold the quote${elsewhere > 0 ? `, but line ${elsewhere} does` : ""}`;
  } catch (error) {
    return messageOf(error);
  }
}

/** What is wrong with a verifier's findings: a criterion left out, `met` with no evidence, or a line that is not as quoted. */
export async function findEvidenceFaults(
  findings: Findings,
  criteria: readonly Criterion[],
  diff: BranchDiff,
): Promise<string[]> {
  const faults: string[] = [];
  for (const { id } of criteria) {
    const [finding, second] = findings.criteria.filter((each) => each.id === id);
    if (!finding || second) faults.push(`${id} must be judged exactly once.`);
    if (finding?.status === "met" && finding.evidence.length === 0)
      faults.push(`${id} is met, so it needs evidence.`);
    for (const citation of finding?.evidence ?? []) {
      const fault = await faultOf(citation, diff);
      if (fault) faults.push(`${id} cites ${citation.path}:${citation.line}: ${fault}`);
    }
  }
  return faults;
}

/** Keeps the evidence that holds. A finding that is left with nothing to stand on becomes `unclear`. */
export async function checkCriterion(
  criterion: Criterion,
  { criteria, unread = [] }: Findings & { unread?: string[] },
  diff: BranchDiff,
): Promise<CriterionCheck> {
  const unclear = (reason: string): CriterionCheck => ({
    ...criterion,
    status: "unclear",
    evidence: [],
    reason,
  });
  const finding = criteria.find(({ id }) => id === criterion.id);
  if (!finding) return unclear("The model did not judge it.");

  const { status, reason } = finding;
  const evidence = new Set<string>();
  for (const citation of finding.evidence) {
    if (!(await faultOf(citation, diff))) evidence.add(`${citation.path}:${citation.line}`);
  }
  if (evidence.size === 0 && status === "met")
    return unclear("The model took it for met, but gave no evidence that is in the files.");
  // What is missing has no line to cite, but only the whole diff can show that it is missing.
  if (evidence.size === 0 && status === "unmet" && unread.length > 0)
    return unclear("The model found nothing that meets it, but did not read the whole diff.");
  return { ...criterion, status, evidence: [...evidence], reason };
}
