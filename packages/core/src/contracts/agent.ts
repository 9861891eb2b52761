import type { Clock } from "../clock.js";
import type { Criterion, Plan, PlanDocument } from "../plan/schema.js";
import type { BranchState, TaskBranch, Upstream } from "./branches.js";
import type { BranchDiff, DiffOptions, Progress } from "./diff.js";
import type { Image, Meter } from "./model.js";
import type { FoundTask, RelatedTask } from "./related.js";
import type { OpenPlan } from "./team.js";
import type { AskedQuestion, Pushback, Verdict } from "./verdict.js";

/** The Business Analyst or the Architect. */
export type AgentRole = "ba" | "architect";

/** What an agent's comment is. */
export type CommentKind = "ready" | "questions" | "invalid" | "plan" | "closing" | "reply" | "pause";

/** A comment as an agent sees it. Those of other bots and passers-by, and a bare `+1` or thanks, are left out. */
export interface BriefComment {
  /** `person`, or the kind of comment that an agent posted. */
  kind: "person" | CommentKind;
  author: string;
  /** False for a task's reporter who is not of the team, on a public tracker. */
  trusted: boolean;
  /** The whole comment in Markdown, without a footer. Mail that it quotes is marked as a Markdown quote. */
  text: string;
  /** What a `questions` comment asked, in its order. A question keeps its number in every later list. */
  questions?: AskedQuestion[];
}

/** A file that someone attached to a task. It has one of `text`, `image` and `problem`. */
export interface BriefAttachment {
  name: string;
  /** Who wrote the comment that it came with. Absent for a file of the task itself. */
  author?: string;
  /** With secrets masked. The middle of a very long file is left out, and a note there says so. */
  text?: string;
  image?: Image;
  /** Why the file is not shown, as a sentence. */
  problem?: string;
}

/** What an agent judges. All of its text is untrusted. */
export interface Brief {
  task: {
    id: string;
    key: string;
    title: string;
    /** Without the hand-over checklist, HTML comments or struck-out text. */
    description: string;
    /** The name of whoever filed the task, on a board that tells. */
    reporter?: string;
  };
  /** Oldest first. */
  thread: BriefComment[];
  /** Other tasks of the board, the closest first. They are in no fingerprint, and an agent that works by `rules` gets none. */
  related?: RelatedTask[];
  /** The files of the task and of the team's and the reporter's comments. An agent that works by `rules` gets none. */
  attachments?: BriefAttachment[];
}

/** What the Architect plans from. */
export interface PlanBrief extends Brief {
  /** Each must be covered by a sub-task. Can be empty when a person tagged the task Ready. */
  criteria: Criterion[];
  /** What the Business Analyst assumed. */
  assumptions: string[];
  /** A person tagged the task Ready over open questions, so nothing but a plan will do. */
  mustPlan?: boolean;
  /** The plans of all other open tasks. Like `related`, they are in no fingerprint, and `rules` get none. */
  openPlans?: OpenPlan[];
  /** Present for a revision. */
  revision?: {
    /** The earlier plan as it reads now. Empty when it can no longer be read. */
    markdown: string;
    /** The same, parsed. Absent when an edit broke it. */
    plan?: PlanDocument;
    /** People's comments that the earlier plan has not seen, or that were edited since. */
    feedback: BriefComment[];
    requirementsChanged: boolean;
    /** Present once a plan has been handed over. */
    progress?: Progress;
  };
}

/** A question about a plan. */
export interface ExplainBrief extends Brief {
  /** As it reads now, in Markdown. Empty when it can no longer be read. */
  plan: string;
  /** The comment that asks. */
  question: string;
}

/** Another task in full. All of its text is untrusted. */
export interface TaskRecord
  extends Pick<PlanBrief, "task" | "thread" | "criteria">,
    Pick<FoundTask, "closed" | "column" | "tags"> {
  /** Its newest plan as it reads now, in Markdown. */
  plan?: string;
}

/** Looks up the board's other tasks. It never returns a restricted task, and it keeps to the `onlyTag`. */
export interface TaskLookup {
  /** Open and closed tasks that contain any of the query's words, the best match first. */
  search(query: string): Promise<FoundTask[]>;
  read(key: string): Promise<TaskRecord | undefined>;
}

/** What an agent may read of the board that its task is on. */
export interface BoardView {
  /** Absent when the workflow's `relatedTasks` is false. */
  lookup?: TaskLookup;
  /** Finds a task by its key. A restricted task is never found. */
  identify(key: string): Promise<{ id: string; key: string } | undefined>;
  /**
   * Notes the advice to close `own` as a duplicate of these tasks. If one of them is itself to be closed in favour of
   * `own`, it returns that task's key, and the advice must not be given.
   */
  claimDuplicate?(own: { key: string }, keys: string[]): Promise<string | undefined>;
  /** Whether only some people may see the task that is being judged. Such a task cannot be split. */
  isTaskRestricted: boolean;
  /** A proposed split must fit into one comment of this many characters. */
  maxCommentLength: number;
}

/** What one judgement may use. */
export interface JobContext {
  /** Aborts when the run is told to stop. */
  signal?: AbortSignal;
  meter: Meter;
  clock?: Clock;
  /** Tells the user something that does not stop the job. */
  warn?(message: string): void;
  /** Absent for a task that is on no board. */
  board?: BoardView;
  /** What the files and commits that a recommendation cites will be checked against. */
  repository?: Repository;
}

/** What plans are checked against. Paths are relative to the root, with forward slashes. */
export interface Repository {
  /** Every file that a plan may change. */
  listFiles(): Promise<readonly string[]>;
  /** Whether nothing is at `path` yet and a plan may put a file there. */
  canCreate(path: string): Promise<boolean>;
  /** Whether its owner allows this code to be quoted on any public board. */
  readonly public?: boolean;
  /** The addresses of the remotes that the code comes from. Without this method, no board is checked against them. */
  remoteUrls?(): Promise<string[]>;
  /** The current commit, or `undefined` without git. */
  head(): Promise<string | undefined>;
  /** The names of local and remote branches, without the remote's name. */
  branches(): Promise<string[]>;
  /** Those of `paths` that differ between `commit` and now, here or upstream. `undefined` for an unknown commit. */
  changedSince(commit: string, paths: string[]): Promise<string[] | undefined>;
  /** What the checked-out branch tracks, if it tracks a remote branch. */
  upstream?(): Promise<Upstream | undefined>;
  /** How far each task's branch has come, in the order given. Ask for all tasks at once: the cost is that of one. */
  branchStates?(tasks: readonly TaskBranch[]): Promise<BranchState[]>;
  /** Whether the repository has a commit with this id, whole or cut to at least 7 characters. */
  hasCommit?(id: string): Promise<boolean>;
  /** Those of `paths` that were edited, added or deleted since the current commit. Empty without git. */
  uncommitted?(paths: string[]): Promise<string[]>;
  /** The branch that is checked out or, on a detached HEAD, those at its commit. Throws an `InputError` without git. */
  currentBranches?(): Promise<string[]>;
  /** What a branch has changed since its merge base. Throws an `InputError` without git, the branch or a merge base. */
  diff?(options?: DiffOptions): Promise<BranchDiff>;
}

/** Judges requirements. It returns data and cannot write to a board. */
export interface Analyst {
  readonly role: "ba";
  /** `rules`, or a model's id. Footers show it. */
  readonly method: string;
  /** What the files and commits that it cites are checked against. */
  readonly repository?: Repository;
  analyse(brief: Brief, context: JobContext): Promise<Verdict>;
}

/** Writes plans. It returns data and cannot write to a board. A plan that fails the checks pauses its task. */
export interface Planner {
  readonly role: "architect";
  /** `rules`, or a model's id. Footers show it. */
  readonly method: string;
  readonly repository: Repository;
  plan(brief: PlanBrief, context: JobContext): Promise<Plan>;
  /** Used in place of `plan` on a board, where people can answer. Asking uses up no revision. */
  planOrAsk?(brief: PlanBrief, context: JobContext): Promise<Plan | Pushback>;
  /** Answers `@explain-plan`, in Markdown. Without it, the reply says that this needs a model. */
  explain?(brief: ExplainBrief, context: JobContext): Promise<string>;
}

/** Either agent. */
export type Agent = Analyst | Planner;
