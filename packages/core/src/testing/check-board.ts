import { systemClock } from "../clock.js";
import type { Board } from "../contracts/board.js";
import { InputError } from "../errors.js";
import { ContractViolation, Skip, show } from "./check.js";
import { attachmentCheck } from "./checks/attachments.js";
import { backlogChecks } from "./checks/backlog.js";
import { capabilityChecks } from "./checks/capabilities.js";
import { commentChecks } from "./checks/comments.js";
import { failureChecks, missingTasks } from "./checks/failures.js";
import { feedCheck } from "./checks/feed.js";
import { taskChecks, taskPaging } from "./checks/tasks.js";
import { textChecks } from "./checks/text.js";
import { workflowChecks } from "./checks/workflow.js";
import { withFaults } from "./faults.js";
import type { Check } from "./harness.js";
import { setUpHarness } from "./harness.js";
import type { BoardReport, CheckBoardOptions } from "./options.js";

const METHODS = [
  "describe",
  "create",
  "listTasks",
  "getTask",
  "createTask",
  "editTask",
  "moveTask",
  "addTag",
  "removeTag",
  "listComments",
  "addComment",
] as const satisfies (keyof Board)[];

// On some trackers every list gets slower with each task, so the check that adds the most tasks comes late.
const allChecks = (board: Board): Check[] => [
  ...taskChecks,
  ...commentChecks,
  ...textChecks,
  missingTasks,
  ...capabilityChecks,
  ...(board?.listAttachments ? [attachmentCheck] : []),
  ...(board?.listChanges ? [feedCheck] : []),
  ...backlogChecks,
  ...workflowChecks(),
  taskPaging,
  ...failureChecks(),
];

function paced(board: Board, intervalMs: number): Board {
  let next = 0;
  return withFaults(board, async () => {
    await systemClock.sleep(next - systemClock.now());
    next = systemClock.now() + intervalMs;
    return undefined;
  });
}

function checkArguments(board: Board, checks: Check[], skip: Record<string, string>): void {
  const lacking = [
    ...METHODS.filter((name) => typeof board?.[name] !== "function"),
    ...(board?.limits ? [] : ["limits"]),
  ];
  if (lacking.length > 0) {
    throw new InputError(`checkBoard needs a Board, and this value lacks ${lacking.join(", ")}.`);
  }
  const names = checks.map(({ name }) => name);
  const unknown = Object.keys(skip).find((name) => !names.includes(name));
  if (unknown)
    throw new InputError(`There is no check "${unknown}" to skip. The checks are: ${names.join(", ")}.`);
}

/**
 * Checks an adapter against the `Board` contract, then runs the whole workflow on it, interrupted at every write.
 * Throws one error that lists each failure with its remedy, so it works in any test framework.
 * It creates about 150 tasks and leaves them there: give it a fake tracker or a scratch project.
 *
 * It cannot tell who may write documents. `documents.get` is only for boards where only trusted people can, since
 * what it returns is handed over as approved.
 */
export async function checkBoard(board: Board, options: CheckBoardOptions = {}): Promise<BoardReport> {
  const checks = allChecks(board);
  const { skip = {} } = options;
  checkArguments(board, checks, skip);

  let lastUsed = "";
  const observed = new Proxy(paced(board, (options.pace && board.limits.writeIntervalMs) || 0), {
    get(target, name: keyof Board) {
      lastUsed = name;
      return target[name];
    },
  });

  const failures: { text: string; error: unknown }[] = [];
  function fail(name: string, error: unknown): undefined {
    const [problem, remedy] =
      error instanceof ContractViolation
        ? [error.message, error.remedy]
        : [`${lastUsed} threw ${show(error)}`, "This call is valid, so it must succeed."];
    failures.push({ text: `✗ ${name}\n  ${problem}\n  Fix: ${remedy}`, error });
  }

  const report: BoardReport = { passed: [], skipped: [] };
  const harness = await setUpHarness(observed, options).catch((error: unknown) =>
    fail("columns and tags", error),
  );
  for (const { name, needsWorkingBoard, run } of checks) {
    if (!harness || (needsWorkingBoard && failures.length > 0)) continue;
    try {
      const reason = skip[name];
      if (reason !== undefined) throw new Skip(reason);
      await run(harness);
      report.passed.push(name);
    } catch (error) {
      if (error instanceof Skip) report.skipped.push({ name, reason: error.message });
      else fail(name, error);
    }
  }

  if (failures.length === 0) return report;
  const heading = `The board failed ${failures.length} of the checks. Start with the first.`;
  const crash = failures.find(({ error }) => !(error instanceof ContractViolation));
  throw new Error(
    [heading, ...failures.map(({ text }) => text)].join("\n\n"),
    crash && { cause: crash.error },
  );
}
