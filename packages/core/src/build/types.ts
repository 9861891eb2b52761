import type { Task } from "../contracts/task.js";
import type { Conflict } from "../contracts/team.js";
import type { Concern, CriterionCheck, Verifier } from "../contracts/verifier.js";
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
  /** The other open plans that change the same files. */
  conflicts: Conflict[];
  /** In dependency order. */
  subtasks: { id: string; text: string; ticked: boolean }[];
  /** The whole brief. Text from the board is in fenced blocks, with secrets masked. */
  markdown: string;
}

/** The checklist after a tick. */
export interface TickResult {
  /** The task's id. */
  id: string;
  /** The id of the sub-task. The ids of several are joined by commas. */
  subtask: string;
  /** False when all were ticked already. */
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
  /** Whether the branch passes. If it does not, `markdown` opens with the reasons. */
  ok: boolean;
  /** Whether the branch changes nothing that could be looked at. */
  empty: boolean;
  /** Planned files that the branch does not change. */
  untouched: string[];
  /** Planned files that the branch deletes or empties. */
  deleted: string[];
  /** Changed files that were not planned, less lock files and generated ones. */
  unplanned: string[];
  /** The ids of TEST sub-tasks with no changed test. */
  untested: string[];
  criteria: CriterionCheck[];
  /** The ids of criteria that are `unclear` because evidence was invented or missing, or because files went unread. */
  unconfirmed: string[];
  /** Serious problems outside the criteria. They do not change `ok`. */
  concerns: Concern[];
  /** Changed files whose diff the model did not read to the end. */
  unread: string[];
  /** How many changed files the file access rules hide. They are neither named nor read. */
  hidden: number;
  /** Changed files outside the project's folder, relative to the top of the repository. They are not read. */
  outside: string[];
  /** Files that differ from the branch's newest commit. The result counts them, and a merge would not. */
  uncommitted: string[];
  /** Whether the title, the description or an answer has been edited since the plan. */
  requirementsChanged: boolean;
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

/** A verification before it is rendered or posted. */
export type Result = Omit<Verification, "markdown" | "posted">;
