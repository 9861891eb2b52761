import type { Task } from "../contracts/task.js";
import type { CriterionCheck, Verifier } from "../contracts/verifier.js";
import type { MeterOptions } from "../spend/meter.js";

/** What a developer or a coding agent builds a task from. */
export interface BuildBrief {
  task: Omit<Task, "comments">;
  /** Whether the plan, as it reads now, is the one that was approved. */
  approved: boolean;
  /** Whether the title, the description or an answer has been edited since the plan. */
  requirementsChanged: boolean;
  /** Absent without a plan. */
  branch?: string;
  /** In dependency order. */
  subtasks: { id: string; text: string; ticked: boolean }[];
  /** The whole brief. Text from the board is in fenced blocks, with secrets masked. */
  markdown: string;
}

/** The checklist after a tick. */
export interface TickResult {
  /** The task's id. */
  id: string;
  subtask: string;
  /** False when it was ticked already. */
  changed: boolean;
  /** The sub-tasks that are not ticked yet. */
  left: string[];
}

/** The options of `verify`. */
export interface VerifyOptions extends Pick<MeterOptions, "budget" | "ledger" | "onCall"> {
  /** Without it, the task is found by the branch's name. */
  id?: string;
  /** The branch's name, where git does not know it, as on a detached HEAD. */
  branch?: string;
  /** What the branch is to be merged into. By default, the repository's main branch. */
  base?: string;
  /** Without one, every criterion is `unchecked`. */
  verifier?: Verifier;
  /** Comments on the task, unless it has this result already. */
  post?: boolean;
}

/** How a branch compares with its approved plan. None of the repository's code was run to find out. */
export interface Verification {
  /** False for an unmet criterion or an untouched planned file. */
  ok: boolean;
  /** Planned files that the branch does not change. */
  untouched: string[];
  /** Changed files that were not planned, less lock files and generated ones. */
  unplanned: string[];
  /** The ids of TEST sub-tasks with no changed test. */
  untested: string[];
  criteria: CriterionCheck[];
  /** Changed files whose diff the model did not read to the end. */
  unread: string[];
  /** How many changed files are behind the fence, and so neither named nor read. */
  hidden: number;
  task: Pick<Task, "id" | "key" | "title">;
  /** The commit that the work was compared with. */
  base: string;
  /** `code`, or the model that judged the criteria. */
  method: string;
  /** Whether this call added a comment. */
  posted: boolean;
  /** The result for people, as it is posted. */
  markdown: string;
}
