// How each tool's export differs from a plain table. To read another tool, add an entry.
import type { Priority } from "@joan-agents/core";
import { type BacklogField, type ColumnNames, JIRA_KEYS, namesIn, type Status } from "./vocabulary.js";

/** Takes values from inside a cell. A path is keys with dots between, and passes through lists. */
export interface Extraction {
  /**
   * `repository` is what makes a task's number unique, `alias` is a name by which other rows refer to this one, and
   * `skip` marks a row that is not a task.
   */
  field:
    | Extract<BacklogField, "status" | "priority" | "parent" | "blockers" | "blocks">
    | "repository"
    | "alias"
    | "skip";
  columns: string;
  /** Only the items whose value at this path matches. */
  where?: [path: string, value: RegExp];
  path?: string;
  /** Only the first group of each match. */
  match?: RegExp;
}

/** A tool's export. Lists of names have spaces between. */
export interface Source {
  name: string;
  /** A file is from this tool when it has all the columns of one of these lists. A name with `_` must match exactly. */
  signs: string[];
  /** These come before the usual names. */
  columns?: ColumnNames;
  /** Columns that are appended to the description, and their headings. */
  sections?: Record<string, string>;
  /** Repeated columns that make a checklist: an item, and then its state. */
  checklist?: string;
  extractions?: Extraction[];
  markup?: "wiki" | "html";
  /** These come before the usual words. */
  statuses?: Partial<Record<Status, string>>;
  /** Columns that hold a date once the task is done. */
  doneDates?: string;
  priorities?: Partial<Record<Priority, string>>;
  /** Nested sub-tasks are only references to other rows. */
  hasStubs?: boolean;
  /** What the rows that `skip` marks are. */
  skips?: string;
}

const ONE_TO_FOUR = { urgent: "1", high: "2", medium: "3", low: "4" };
const ISSUE_URL = /\/([^/]+\/[^/]+?)(?:\/-)?\/(?:issues|work_items)\/\d+$/g;
const BEADS_BLOCKS = /^(blocks|conditional-blocks|waits-for)$/;
const AZURE_LINK = { columns: "relations", path: "url", match: /\/(\d+)$/g };

/** The first whose signs match is used. */
export const SOURCES: Source[] = [
  {
    name: "Azure DevOps",
    signs: ["System.Title", "workitemtype title", "title1 title2", "workitemtype title1"],
    columns: {
      id: "id System.Id",
      title: "System.Title title title1 title2 title3 title4 title5 title6 title7 title8",
      description: "System.Description",
      criteria: "Microsoft.VSTS.Common.AcceptanceCriteria",
      priority: "Microsoft.VSTS.Common.Priority",
      status: "System.State",
      parent: "System.Parent",
    },
    sections: {
      reprosteps: "Steps to reproduce",
      "Microsoft.VSTS.TCM.ReproSteps": "Steps to reproduce",
      systeminfo: "System info",
      "Microsoft.VSTS.TCM.SystemInfo": "System info",
    },
    extractions: [
      { field: "parent", where: ["rel", /Hierarchy-Reverse$/], ...AZURE_LINK },
      { field: "blockers", where: ["rel", /Dependency-Reverse$/], ...AZURE_LINK },
      { field: "blocks", where: ["rel", /Dependency-Forward$/], ...AZURE_LINK },
    ],
    markup: "html",
    priorities: ONE_TO_FOUR,
  },
  {
    name: "Jira",
    signs: [
      "issuekey",
      "workitemkey",
      "summary issuetype",
      "summary worktype",
      "summary key",
      ...namesIn(JIRA_KEYS),
    ],
    columns: {
      status: "resolution resolución lösung résolution resolução",
      parent: "parentkey customfield-epiclink",
      blockers: `inward-issue-link-blocks inward-issue-link-blocker inward-work-item-link-blocks
        enlace-de-incidencia-entrante-blocks`,
      blocks: `outward-issue-link-blocks outward-issue-link-blocker outward-work-item-link-blocks
        enlace-de-incidencia-saliente-blocks`,
    },
    sections: { "Steps to Reproduce": "Steps to reproduce", environment: "Environment" },
    extractions: [
      { field: "status", columns: "status", path: "statusCategory.key" },
      { field: "blockers", columns: "issuelinks", where: ["type.name", /^block/i], path: "inwardIssue.key" },
      { field: "blocks", columns: "issuelinks", where: ["type.name", /^block/i], path: "outwardIssue.key" },
    ],
    markup: "wiki",
    statuses: { done: "cannot-reproduce declined rejected" },
    doneDates: "resolved resolutiondate",
    hasStubs: true,
  },
  {
    name: "Pivotal Tracker",
    signs: ["currentstate"],
    columns: { status: "currentstate", priority: "storypriority" },
    sections: { tasks: "Tasks", blocker: "Blockers" },
    checklist: "task",
    extractions: [{ field: "blockers", columns: "blocker", match: /(?:#|\/show\/)(\d+)/g }],
    statuses: { done: "accepted", open: "unscheduled finished delivered rejected" },
  },
  {
    name: "Redmine",
    signs: ["tracker subject", "# tracker", "# asunto", "# トラッカー"],
    extractions: [
      { field: "status", columns: "status", where: ["is_closed", /true/], path: "is_closed" },
      { field: "parent", columns: "parenttask", match: /^(?:[^#]*#)?(\d+)/g },
      { field: "blockers", columns: "relatedissues", match: /(?:blocked by|follows) #(\d+)/gi },
      { field: "blocks", columns: "relatedissues", match: /(?:blocks|precedes) #(\d+)/gi },
      {
        field: "blockers",
        columns: "relations",
        where: ["relation_type", /blocks|precedes/],
        path: "issue_id",
      },
      {
        field: "blocks",
        columns: "relations",
        where: ["relation_type", /blocks|precedes/],
        path: "issue_to_id",
      },
    ],
    markup: "wiki",
    statuses: { done: "true rejected abgewiesen rechazada rejeté 却下" },
  },
  {
    name: "Trello",
    signs: ["idlist", "cardname"],
    columns: { status: "listname", done: "duecomplete listclosed" },
    sections: { checklists: "Checklist" },
  },
  {
    name: "Asana",
    signs: ["gid", "taskid completedat", "name sectioncolumn"],
    columns: {
      id: "gid",
      status: "sectioncolumn",
      blockers: "blockedbydependencies",
      blocks: "blockingdependencies dependents",
    },
    extractions: [
      { field: "priority", columns: "customfields", where: ["name", /priority/i], path: "enum_value.name" },
      { field: "status", columns: "memberships", path: "section.name" },
    ],
    doneDates: "completedat",
  },
  {
    name: "Linear",
    signs: ["identifier title", "team title estimate", "title cyclenumber", "team title canceled"],
    extractions: [
      { field: "status", columns: "state", path: "type" },
      {
        field: "blockers",
        columns: "inverserelations",
        where: ["type", /^blocks$/],
        path: "issue.identifier",
      },
      { field: "blocks", columns: "relations", where: ["type", /^blocks$/], path: "relatedIssue.identifier" },
    ],
    doneDates: "completed canceled archived completedat canceledat archivedat",
    priorities: ONE_TO_FOUR,
    hasStubs: true,
  },
  {
    name: "GitLab",
    signs: ["iid", "issueid url state"],
    columns: { id: "iid", parent: "parentiid" },
    extractions: [
      { field: "repository", columns: "weburl url", match: ISSUE_URL },
      { field: "skip", columns: "weburl url", match: /\/(merge_requests)\/\d+$/g },
    ],
    skips: "merge request",
  },
  {
    name: "task-master",
    signs: ["teststrategy", "dependencies details", "dependencies subtasks"],
    sections: { details: "Details", teststrategy: "Test strategy" },
  },
  {
    name: "GitHub",
    signs: [
      "number title",
      "htmlurl",
      "title repository",
      "title url state",
      "title url status",
      "pullrequest",
    ],
    extractions: [
      { field: "repository", columns: "htmlurl url", match: ISSUE_URL },
      { field: "repository", columns: "repositoryurl", match: /\/([^/]+\/[^/]+)$/g },
      { field: "repository", columns: "repository", path: "nameWithOwner" },
      { field: "repository", columns: "repository repo" },
      { field: "parent", columns: "parentissueurl", match: /\/(\d+)$/g },
      { field: "skip", columns: "htmlurl url", match: /\/(pulls?)\/\d+$/g },
      { field: "skip", columns: "pullrequest", match: /^(?!false$|no$)(.)/gi },
      { field: "skip", columns: "ispullrequest", match: /^(true)$/gi },
      { field: "skip", columns: "headrefname" },
      { field: "skip", columns: "type typename", match: /^(pull ?request)$/gi },
    ],
    skips: "pull request",
  },
  {
    name: "beads",
    signs: ["id title issue_type"],
    sections: { design: "Design", notes: "Notes" },
    extractions: [
      { field: "parent", columns: "dependencies", where: ["type", /^parent-child$/], path: "depends_on_id" },
      { field: "blockers", columns: "dependencies", where: ["type", BEADS_BLOCKS], path: "depends_on_id" },
      // `bd show --json` lists the linked issues themselves.
      { field: "parent", columns: "dependencies", where: ["dependency_type", /^parent-child$/], path: "id" },
      { field: "blockers", columns: "dependencies", where: ["dependency_type", BEADS_BLOCKS], path: "id" },
    ],
    statuses: { open: "pinned hooked" },
    priorities: { urgent: "0", high: "1", medium: "2", low: "3 4" },
  },
];

/** What spec-kit writes in the title of a story or of a checklist item. */
export const MARKDOWN_ITEMS: Source = {
  name: "",
  signs: [],
  extractions: [
    { field: "priority", columns: "item", match: /\(Priority: (P\d)\)/g },
    { field: "alias", columns: "item", match: /^(T\d{3,})\b/g },
    { field: "blockers", columns: "item", match: /\(depends on ((?:T\d{3,}(?:, ?)?){1,50})\)/gi },
  ],
};

/** The labels and marks of Markdown backlogs, including Kiro's and spec-kit's. */
export const MARKDOWN_SYNTAX = {
  /** A heading with this label below it is a story. */
  storyCriteria: /^\W*acceptance (criteria|scenarios)\b/i,
  /** The checkboxes below this label in a list item are its criteria, and not its sub-tasks. */
  itemCriteria: /^\W*(acceptance (criteria|scenarios|tests)\b|(acceptance|criteria|definition of done)\W*$)/i,
  /** Kiro's headings only number the stories, so the title is the text after this label. */
  numberedHeading: /^requirement \d+$/i,
  storyLine: /^\*\*user story:?\*\*:? *(.+)/im,
  /** A checkbox, Kiro's star for an optional task, and the title. */
  checkbox: /^\[ ?(\S?)\ufe0f? ?\](?![([:])(\\?\*(?=\s))?\s*(.+)$/u,
  /** A heading and a mark. The notes of a spec-kit file explain its mark `[P]` in a list item, which is no task. */
  legend: /^(notes|format)\b.* \[P\]$/i,
  doneMarks: /^[xX✓✔✅]$/u,
};

/** Lists that lie beside the tasks in a JSON file, as in Trello's, and the column that each gives a task. */
export const JOINS = [
  { column: "listName", list: "lists", taskKey: "idList", itemKey: "id", take: "name" },
  { column: "listClosed", list: "lists", taskKey: "idList", itemKey: "id", take: "closed" },
  { column: "checklists", list: "checklists", taskKey: "id", itemKey: "idCard" },
];
