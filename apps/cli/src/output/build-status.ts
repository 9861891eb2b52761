import type { BuildState, BuildStatus, Conflict } from "@joan-agents/core";

/** In the order in which `status` lists them: what needs attention comes first. */
export const BUILD_NAMES: Record<BuildState, string> = {
  failing: "Failing its check",
  blocked: "Blocked",
  "in-progress": "In progress",
  ready: "Ready to build",
  merged: "Merged",
};

const MAX_NAMED = 3;

function someOf(names: string[]): string {
  const rest = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export function describeConflicts(conflicts: Conflict[] = []): string[] {
  if (conflicts.length === 0) return [];
  const files = new Set(conflicts.flatMap((conflict) => conflict.files));
  return [`collides with ${someOf(conflicts.map(({ key }) => key))} in ${someOf([...files])}`];
}

export function describeBuild({ progress, blockers, branch, check }: BuildStatus): string[] {
  return [
    `${progress.ticked} of ${progress.total} ticked`,
    blockers.length > 0 && `blocked by ${someOf(blockers.map(({ key }) => key))}`,
    branch.branch && `${branch.branch} is ${branch.state}`,
    check &&
      `check ${check.ok ? "passed" : "failed"}${check.commit ? ` at ${check.commit.slice(0, 7)}` : ""}`,
  ].filter((note) => typeof note === "string");
}
