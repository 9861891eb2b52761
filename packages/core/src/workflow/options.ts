import { withDefaults } from "../defaults.js";

/** The names of the workflow's columns. */
export interface ColumnNames {
  todo: string;
  analyse: string;
  development: string;
}

/** The names of the workflow's tags. The last three are Joan's: the agents read and remove them, and never add them. */
export interface TagNames {
  ready: string;
  needsClarification: string;
  invalid: string;
  planPendingApproval: string;
  planned: string;
  paused: string;
  clarificationAnswered: string;
  planApproved: string;
  planRejected: string;
}

/** How a team adapts the workflow. Every key has a default. */
export interface WorkflowOptions {
  columns?: Partial<ColumnNames>;
  tags?: Partial<TagNames>;
  /** Account ids or e-mail addresses. When there are any, nobody else can approve. */
  approvers?: readonly string[];
  /** Other accounts that the agents write as, or once did. Their footers count, whatever access they have today. */
  agentAccounts?: readonly string[];
  /** Touch only tasks that have this tag. */
  onlyTag?: string | null;
  /** Whether briefs hold related tasks, whose text then goes to the model too. Default true. */
  relatedTasks?: boolean;
  /** Whether the text files and images that are attached to a task are downloaded for the model. Default true. */
  attachments?: boolean;
  /** Whether questions mention the task's reporter, and plans their reviewers. Default true. */
  mentions?: boolean;
  /** How branches are named, with `{key}` and `{title}`. Default `feature/{title}`. */
  branch?: string;
  /** Rounds of questions that settle nothing. Default 3. */
  maxClarificationRounds?: number;
  /** Default 5. */
  maxPlanRevisions?: number;
}

/** `WorkflowOptions` with the defaults filled in. */
export interface Workflow extends Required<WorkflowOptions> {
  columns: ColumnNames;
  tags: TagNames;
  /** As the board declares it. */
  guestsCanTag?: boolean;
}

export const DEFAULT_WORKFLOW: Workflow = {
  columns: { todo: "To Do", analyse: "Analyse", development: "Development" },
  tags: {
    ready: "Ready",
    needsClarification: "Needs-Clarification",
    invalid: "Invalid",
    planPendingApproval: "Plan-Pending-Approval",
    planned: "Planned",
    paused: "Agents-Paused",
    clarificationAnswered: "Clarification-Answered",
    planApproved: "Plan-Approved",
    planRejected: "Plan-Rejected",
  },
  approvers: [],
  agentAccounts: [],
  onlyTag: null,
  relatedTasks: true,
  attachments: true,
  mentions: true,
  branch: "feature/{title}",
  maxClarificationRounds: 3,
  maxPlanRevisions: 5,
};

/** Fills in the defaults of the workflow's options. */
export function resolveWorkflow({ columns, tags, ...rest }: WorkflowOptions = {}): Workflow {
  return {
    ...withDefaults(DEFAULT_WORKFLOW, rest),
    columns: withDefaults(DEFAULT_WORKFLOW.columns, columns),
    tags: withDefaults(DEFAULT_WORKFLOW.tags, tags),
  };
}

const squash = (name: string): string => name.toLowerCase().replace(/[\s-]/g, "");

/** Whether two column or tag names mean the same. Case, spaces and hyphens do not count. */
export function sameName(a: string, b: string): boolean {
  return a === b || squash(a) === squash(b);
}
