import type { ConnectionOptions } from "../board/connection.js";
import type { BuildBrief, TickResult, Verification, VerifyOptions } from "../build/types.js";
import type {
  AgentRole,
  Brief,
  BriefComment,
  ExplainBrief,
  PlanBrief,
  Repository,
  TaskLookup,
} from "../contracts/agent.js";
import type { TaskResult } from "../contracts/events.js";
import type { Ledger } from "../contracts/ledger.js";
import type { RelatedTask } from "../contracts/related.js";
import type { Author, FileDraft, Priority, Task } from "../contracts/task.js";
import type { BuildStatus, Conflict, NextTask, TeamReport } from "../contracts/team.js";
import type { Answer, AskedQuestion, Recommendation } from "../contracts/verdict.js";
import type { PlanDocument, Subtask } from "../plan/schema.js";
import type { TaskPhase } from "../workflow/step.js";

/** The options of `boardClient`. */
export interface ClientOptions extends ConnectionOptions {
  /** What `verify` compares, and what briefs say has changed or been built. */
  repository?: Repository;
  /** The team's own instructions, in Markdown, which every builder's brief includes. */
  builderGuidance?: string;
  /** Where `report` finds what the tasks cost. */
  ledger?: Ledger;
  /** An existing folder in which to keep the open plans, so that the next process reads only those that changed. */
  cache?: { directory: string; key?: string };
}

/** A task and where it stands. */
export interface TaskStatus {
  task: Omit<Task, "comments">;
  state: TaskPhase;
  /** When the wait began, as far as the thread tells. An edit or a tag leaves no time there. */
  since: string;
  /** Whom it waits for: the reporter for an answer, the approvers or else the assignees for a review, the assignees to build it. */
  people?: string[];
  /** In an overview, for a task that has a plan: the other open plans that change the same files. */
  conflicts?: Conflict[];
  /** In an overview, for a task that is handed over. */
  build?: BuildStatus;
  /** Why it is stranded. */
  problem?: string;
  remedy?: string;
  /** It is handed over, and its title, its description or an answer has been edited since the plan. */
  requirementsChanged?: boolean;
  /** Who has replied to the open questions, but is neither on the team nor the reporter, so was not read. */
  ignoredAnswers?: string[];
  /** What an agent recommends, while that waits for people. */
  recommended?: Recommendation["kind"];
  /** The keys of the tasks that it was split into. */
  splitInto?: string[];
  /** An `@explain-plan` waits for the Architect. */
  hasQuestion?: boolean;
}

/** A comment, with who or what it is from. */
export interface CommentView {
  id: string;
  author: Author;
  createdAt: string;
  /** As the board holds it. */
  body: string;
  /** Without an agent's footer. */
  text: string;
  /** For a pause, a notice or a note: `text` without its last paragraph, which says what tag or command to use. */
  reason?: string;
  kind: BriefComment["kind"] | "bot";
  /** The agent that posted it. */
  agent?: AgentRole;
  questions?: AskedQuestion[];
  /** It is a result of `verify`. */
  isCheck?: boolean;
  /** On the comment that announces a plan: 1 for the first. */
  planNumber?: number;
}

/** A recommendation as its comment reads now. `reason` and the parts' descriptions are Markdown. */
export interface RecommendationView extends Recommendation {
  /** Names this proposal, for `approveSplit`. It changes when the proposal is replaced or edited. */
  revision: string;
}

/** All that a person needs to act on a task. */
export interface TaskView extends TaskStatus {
  /** The description as people should see it: without the line that marks a task of a split. */
  shownDescription: string;
  comments: CommentView[];
  /** The questions that are open. `revision` changes when they are replaced or edited. */
  asked?: { revision: string; questions: AskedQuestion[] };
  /** Present while it is the agents' last word, and after a split. */
  recommendation?: RecommendationView;
  plan?: {
    /** Names this revision, for `approve`. It changes when the plan is revised or edited. */
    revision: string;
    /** 1 for the first plan. */
    number: number;
    /** As it reads now. */
    markdown: string;
    /** Where the tracker shows the document. */
    url?: string;
    /** Absent when an edit broke it. */
    document?: PlanDocument;
    /** The revision before it. If the board holds only its summary, it has only `subtasks`, without their `covers`. */
    previous?: Partial<PlanDocument> & { number: number; subtasks: Subtask[] };
    /** The ids of the comments that the team has written about it, besides approvals and questions for the Architect. */
    remarks: string[];
    /** Once it is handed over: whether each sub-task of the checklist is ticked, by its id. */
    ticks?: Record<string, boolean>;
    /** How many more questions about it the Architect will answer. */
    questionsLeft: number;
    /** Why it no longer fits the task, as a sentence. It cannot be approved then. */
    outdated?: string;
  };
}

/** How the repository stands to a task. */
export interface CodeStatus {
  /** The planned files that have changed since the plan was written, and those that are gone. */
  changed: string[];
  gone: string[];
  /** The files that the plan and the agents' comments name: each one's path, by the text that names it. */
  cited: Record<string, string>;
}

/** A judgement that is due. `version` changes whenever the task or its thread does. */
export type Assignment = { version: string } & (
  | { agent: "ba"; brief: Brief }
  | { agent: "architect"; brief: PlanBrief }
);

/** A judgement made outside the runner, such as by an MCP client's model. It is validated like any other. */
export type Submission = {
  version: string;
  /** Who judged, for the footer. */
  method: string;
} /** In place of a plan, the verdict must be `unclear`. Cited files and commits are checked against `repository`. */ & (
  | { verdict: unknown; repository?: Repository }
  | { plan: unknown; repository: Repository }
  | { answer: unknown; repository?: Repository }
);

/** What became of a submission. A refused one wrote nothing. */
export type SubmissionResult =
  { status: "accepted"; result: TaskResult } | { status: "stale" } | { status: "faulty"; faults: string[] };

/** What was on a person's screen: `plan.revision` and `asked.revision` of a `TaskView`, each absent if it had none. */
export interface Seen {
  plan?: string;
  asked?: string;
}

/** The options of a person's comment. */
export interface CommentOptions {
  /** For boards without accounts. */
  author?: Author;
  /**
   * What the person saw when they began it. A `ConflictError` refuses a comment that would approve, revise or ask about
   * another revision, or answer other questions.
   */
  seen?: Seen;
  /** Files to attach, on a board that has `storesFiles`. */
  files?: FileDraft[];
  /** The same for every attempt to post this comment. A board that can posts it only once. */
  idempotencyKey?: string;
  /** For a retry on a board that ignores that key: nothing is posted if this account has posted the same since this time. */
  unlessPostedSince?: string;
}

/** A person's changes to a task. Columns and tags go by name. */
export interface TaskEdit {
  title?: string;
  description?: string;
  column?: string;
  /** Throws an `InputError` on a board that cannot change it. */
  priority?: Priority;
  /** Created on the board if they are new. */
  addTags?: string[];
  removeTags?: string[];
}

/**
 * A board as a person uses it: by name, with retries, and knowing the workflow.
 * Methods throw an `InputError` for a task or column that does not exist, or text that the board cannot hold.
 */
export interface WorkflowClient {
  /** The names of the board's columns, in order. */
  columns(): Promise<string[]>;
  /** The workflow's columns and tags, the `onlyTag` among them, that the board lacks. */
  findMissing(): Promise<{ columns: string[]; tags: string[] }>;
  /** Creates what `findMissing` finds, and returns that. */
  setUp(): Promise<{ columns: string[]; tags: string[] }>;

  /** Open tasks, oldest first. */
  list(filter?: { column?: string; tag?: string }): Promise<Task[]>;
  /** The open tasks in the workflow's columns, in queue order. Makes no write. */
  survey(): Promise<TaskStatus[]>;
  /** The same as `survey`, with `conflicts` and `build`. It also reads the links of each handed-over task, and asks git. */
  overview(): Promise<TaskStatus[]>;
  /** `undefined` when there is no such task. With `overview`, it reads the other open plans for `conflicts` and `build`. */
  show(id: string, options?: { overview?: boolean }): Promise<TaskView | undefined>;
  /** What the agents have done since a date, or ever. It reads closed tasks too, and calls no model. */
  report(options?: { since?: string | Date }): Promise<TeamReport>;

  /** Adds a task to the To Do column, with the `onlyTag` if there is one. */
  add(task: {
    title: string;
    description?: string;
    priority?: Priority;
    /** Files to attach, on a board that has `storesFiles`. */
    files?: FileDraft[];
    idempotencyKey?: string;
  }): Promise<Task>;
  edit(id: string, changes: TaskEdit): Promise<void>;
  comment(id: string, text: string, options?: CommentOptions): Promise<void>;
  /**
   * Comments `@approve-plan`. With `revision`, it returns false and posts nothing unless that is still the plan under
   * review. Throws an `InputError` when the account may not approve.
   */
  approve(id: string, options?: { author?: Author; revision?: string }): Promise<boolean>;
  /** Comments `@revise-plan` with the feedback. After the hand-over, that sends the task back. */
  revise(id: string, feedback: string, options?: CommentOptions): Promise<void>;
  /** Puts the pause tag on, or takes it off. */
  setPaused(id: string, paused: boolean): Promise<void>;

  /** The judgement that the task is waiting for, if any. */
  assignment(id: string): Promise<Assignment | undefined>;
  submit(id: string, submission: Submission): Promise<SubmissionResult>;

  /** The other tasks that a model is shown beside this one. */
  related(id: string): Promise<RelatedTask[]>;
  /** Compares the task's plan with the repository. It is empty without one. */
  codeStatus(id: string): Promise<CodeStatus>;
  /** Searches and reads the tasks that a model may be shown. Absent when the workflow's `relatedTasks` is false. */
  readonly lookup?: TaskLookup;
  /** Comments `@approve-split`. With `revision`, only if that is still the split on offer: false otherwise. */
  approveSplit(id: string, options?: { author?: Author; revision?: string }): Promise<boolean>;
  /** Posts one comment in which each answer stands below its quoted question, so that it can settle no other. */
  answer(id: string, answers: Answer[], options?: CommentOptions): Promise<void>;
  /** Comments `@explain-plan` with the question. Throws a `ConflictError` when the plan has no questions left. */
  explain(id: string, question: string, options?: CommentOptions): Promise<void>;
  /** Has the Architect plan a task as it stands, or plan it again, wherever in the workflow it is. */
  requestPlan(id: string, options?: CommentOptions): Promise<void>;
  /** Closes a task, which the agents never do. Throws an `InputError` on a board that has no `closeTask`. */
  closeTask(id: string): Promise<void>;
  /** The oldest `@explain-plan` that waits for an answer, if any. */
  question(id: string): Promise<{ version: string; brief: ExplainBrief } | undefined>;

  /**
   * The handed-over task to build now: the most urgent, then the oldest, with sub-tasks left, no open blocker and no
   * pushed or merged branch. An epic comes after its tasks, and a task that collides with work in progress comes last.
   */
  next(): Promise<Task | undefined>;
  /** The same as `next`, and says why when there is no task. */
  findNext(): Promise<NextTask>;
  /** All that is needed to build a task. One whose plan is not approved has a brief too, which says so. */
  brief(id: string): Promise<BuildBrief>;
  /** Ticks sub-tasks, and changes no other byte of the description. Throws an `InputError` for a plan that was sent back. */
  tick(id: string, subtasks: string | string[]): Promise<TickResult>;
  /** Compares the working tree with the approved plan. Throws an `InputError` without git, a merge base or that plan. */
  verify(options?: VerifyOptions): Promise<Verification>;
}
