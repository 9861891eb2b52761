// Checks a branch against its approved plan, and decides whether it passes.
import { randomUUID } from "node:crypto";
import type { Connection } from "../board/connection.js";
import { findingsSchema, type VerifyBrief } from "../contracts/verifier.js";
import { createMeter } from "../spend/meter.js";
import { compareFiles, confirmFindings } from "./compare.js";
import type { Result, VerifyOptions } from "./types.js";

/** Why a branch fails, in sentences. It passes when there is no reason. */
export function reasonsToFail(result: Omit<Result, "ok">): string[] {
  const { criteria, unconfirmed, untouched, deleted } = result;
  if (result.empty) return ["It changes no file that can be checked."];
  const met = criteria.filter(({ status }) => status === "met");
  const unmet = criteria.filter(({ status }) => status === "unmet").map(({ id }) => id);
  // Once a model has settled a criterion, the criteria decide. A plan's list of files is only a forecast.
  const filesDecide = met.length + unmet.length === 0;
  const isConfirmed = met.length > 0 && met.length === criteria.length;
  return [
    unmet.length > 0 && `It does not meet ${unmet.join(", ")}.`,
    unconfirmed.length > 0 &&
      `${unconfirmed.join(", ")} could not be confirmed, because evidence was missing or files went unread.`,
    filesDecide && untouched.length > 0 && "It leaves a planned file untouched.",
    !isConfirmed && deleted.length > 0 && "It deletes or empties a file that was to be changed.",
  ].filter((reason) => reason !== false);
}

async function judgeCriteria(
  { signal, clock, emit }: Connection,
  brief: VerifyBrief,
  { verifier, budget, ledger, onCall }: VerifyOptions,
): Promise<Pick<Result, "criteria" | "unconfirmed" | "concerns" | "unread" | "method">> {
  const { plan, diff } = brief;
  if (!verifier || plan.criteria.length === 0 || diff.files.length === 0) {
    return {
      criteria: plan.criteria.map((criterion) => ({ ...criterion, status: "unchecked", evidence: [] })),
      unconfirmed: [],
      concerns: [],
      unread: [],
      method: "code",
    };
  }
  // Each run has the budget of one task. Under the task's own account, checks would use up what a revision needs.
  const meter = createMeter({ account: `verify:${randomUUID()}`, budget, ledger, onCall, clock });
  const warn = (message: string): void => emit({ type: "warning", message });
  const answer = await verifier.verify(brief, { meter, signal, clock, warn }).finally(meter.release);
  const { unread = [] } = answer;
  const confirmed = await confirmFindings(findingsSchema.parse(answer), plan.criteria, diff, unread);
  return { ...confirmed, unread, method: verifier.method };
}

export async function checkBranch(
  connection: Connection,
  brief: VerifyBrief,
  options: VerifyOptions & Pick<Result, "requirementsChanged">,
): Promise<Result> {
  const { task, plan, diff } = brief;
  const found = {
    ...(await compareFiles(plan, diff)),
    ...(await judgeCriteria(connection, brief, options)),
    hidden: diff.hidden,
    outside: diff.outside ?? [],
    uncommitted: diff.uncommitted ?? [],
    requirementsChanged: options.requirementsChanged,
    task: { id: task.id, key: task.key, title: task.title },
    base: diff.base,
  };
  return { ok: reasonsToFail(found).length === 0, ...found };
}
