// What a task has to do with the team's other work.
import type { BranchState } from "./branches.js";
import type { Blocker } from "./related.js";
import type { Task } from "./task.js";

/** Another open task whose plan changes some of the same files. */
export interface Conflict {
  id: string;
  key: string;
  /** The files that both plans change. */
  files: string[];
}

/** The plan of another open task, whether it is approved or not. Its title is untrusted. */
export interface OpenPlan extends Pick<Task, "id" | "key" | "title"> {
  /** Without the files that nearly every change touches. */
  files: string[];
}

/** The newest result that `verify` posted for a plan. */
export interface LastCheck {
  ok: boolean;
  /** The start of the commit's id. Absent from the results of early releases. */
  commit?: string;
  at: string;
}

/** Where handed-over work stands. When several apply, the last of these wins. */
export type BuildState = "ready" | "in-progress" | "blocked" | "failing" | "merged";

/** How far a handed-over task has come. */
export interface BuildStatus {
  state: BuildState;
  /** The sub-tasks of its checklist. */
  progress: { ticked: number; total: number };
  /** Those that it inherits from a parent too. */
  blockers: Blocker[];
  /** By what the clone has fetched. Without a repository, the state is `absent`. */
  branch: BranchState;
  check?: LastCheck;
}

/** What a task's thread says of its newest plan. */
export interface PlannedWork {
  files: string[];
  branch?: string;
  /** Absent without git, and until an attached plan has been read. */
  commit?: string;
  /** False when only the plan's summary was read. */
  isWhole: boolean;
  isHandedOver: boolean;
  /** Whether the task's text or a comment on it may name a parent. */
  namesParent?: boolean;
  check?: LastCheck;
}

/** The task to build now or, when there is none, the reasons as sentences. */
export type NextTask = { task: Task; reasons?: undefined } | { task?: undefined; reasons: string[] };

/** What the agents did for a team in a period. Times are in milliseconds. */
export interface TeamReport {
  /** `null` when the report covers all time. */
  since: string | null;
  until: string;
  /** The tasks that got a verdict, and how many of those are closed now. */
  tasks: { analysed: number; closed: number };
  /** A question that is asked again counts once. */
  questions: { asked: number; answered: number };
  /** Advice to close or split a task. It was taken if the task was then closed or split. */
  advice: { given: number; taken: number };
  /** Tasks, so a revision does not count again. A plan counts as approved once it is handed over. */
  plans: { written: number; approved: number; approvedFirstTime: number };
  /** Summed over the tasks, up to their hand-over. */
  waiting: { peopleMs: number; agentsMs: number };
  /** `null` without a ledger. */
  cost: {
    totalUsd: number;
    /** The total, divided by `plans.written`. `null` when no plan was written. */
    perPlannedTaskUsd: number | null;
    unpricedTokens: number;
    /** What each planned task cost, the dearest first. */
    tasks: { id: string; key: string; costUsd: number }[];
  } | null;
  /** Each week in which something happened, oldest first. `start` is its Monday, in UTC. */
  weeks: { start: string; analysed: number; approved: number }[];
  /** What the figures cover and leave out, as sentences. */
  coverage: string[];
}
