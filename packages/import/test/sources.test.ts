import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { listedCriteria } from "@joan-agents/core";
import { parseBacklog, readBacklog } from "@joan-agents/import";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it, onTestFinished } from "vitest";

const parse = (content: unknown) =>
  parseBacklog(typeof content === "string" ? content : JSON.stringify(content));

/** Each task as `id title [priority] [done] [^parent] [<blockers]`. */
const outline = ({ tasks }) =>
  tasks.map(({ id, title, priority, closed, parent, blockers }) =>
    [
      id,
      title,
      priority !== "none" && priority,
      closed && "done",
      parent && `^${parent}`,
      blockers && `<${blockers}`,
    ]
      .filter(Boolean)
      .join(" "),
  );

function folder(files: Record<string, string | Uint8Array>) {
  const root = mkdtempSync(join(tmpdir(), "joan-agents-sources-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

const issue = (repository: string, number: number, title: string, more = {}) => ({
  number,
  title,
  html_url: `https://github.test/${repository}/issues/${number}`,
  ...more,
});

describe("each tool's ids, links, and words for done and urgent", () => {
  it.each<[string, unknown, string[]]>([
    [
      "Jira",
      "Summary,Issue key,Issue id,Status,Resolution,Priority,Parent,Inward issue link (Blocks),Inward issue link (Blocks),Outward issue link (Blocks)\n" +
        "Loans,LIB-1,501,Live,Fixed,Blocker,,,,LIB-2\nRenew,LIB-2,502,Open,,Minor,501,,,\nFines,LIB-3,503,Open,Unresolved,,,LIB-1,LIB-2,",
      ["LIB-1 Loans urgent done", "LIB-2 Renew low ^LIB-1 <LIB-1", "LIB-3 Fines <LIB-1,LIB-2"],
    ],
    [
      "Jira",
      "Zusammenfassung;Vorgangsschlüssel;Status;Priorität\nAusleihe;LIB-1;Erledigt;Höchste",
      ["LIB-1 Ausleihe urgent done"],
    ],
    [
      "Jira",
      {
        issues: [
          {
            id: "502",
            key: "LIB-2",
            fields: {
              summary: "Renew",
              status: { name: "Live", statusCategory: { key: "done" } },
              parent: { id: "501", key: "LIB-1" },
              subtasks: [{ key: "LIB-9", summary: "Stub" }],
              issuelinks: [
                { type: { name: "Blocks" }, inwardIssue: { key: "LIB-3" } },
                { type: { name: "Relates" }, inwardIssue: { key: "LIB-4" } },
              ],
            },
          },
        ],
      },
      ["LIB-2 Renew done ^LIB-1 <LIB-3"],
    ],
    [
      "Jira",
      "Summary,Issue key,Status,Resolution,Resolved\nLoans,LIB-1,Live,As Designed,2/Jan/26\nRenew,LIB-2,Open,,",
      ["LIB-1 Loans done", "LIB-2 Renew"],
    ],
    [
      "Linear",
      "ID,Team,Title,Status,Estimate,Priority,Completed,Parent issue,Blocked by\nL-1,Lib,Loans,Live,,Urgent,2026-01-02,,\nL-2,Lib,Renew,Todo,,No priority,,L-1,L-1",
      ["L-1 Loans urgent done", "L-2 Renew ^L-1 <L-1"],
    ],
    [
      "GitHub",
      [
        issue("lib/api", 1, "Loans", { labels: [{ name: "priority: critical" }], pull_request: null }),
        issue("lib/api", 2, "A pull request", { pull_request: { merged_at: null } }),
        issue("lib/web", 1, "Renew", { state: "closed" }),
      ],
      ["1 Loans urgent", "lib-web-1 Renew done"],
    ],
    [
      "GitLab",
      'Title,Description,Issue ID,URL,State,Labels\nLoans,,4,https://gitlab.test/lib/api/-/issues/4,Closed,"bug,priority::high"',
      ["4 Loans high done"],
    ],
    [
      "Azure DevOps",
      "ID,Work Item Type,Title 1,Title 2,Title 3,State,Priority\n1,Epic,Loans,,,New,1\n2,Feature,,Renew,,Removed,3\n3,Task,,,Button,New,\n4,Feature,,Fines,,New,",
      ["1 Loans urgent", "2 Renew medium done ^1", "3 Button ^2", "4 Fines ^1"],
    ],
    [
      "Azure DevOps",
      {
        count: 1,
        value: [
          {
            id: 8,
            fields: { "System.Title": "Renew", "System.State": "Done" },
            relations: [{ rel: "System.LinkTypes.Hierarchy-Reverse", url: "https://azure.test/workItems/7" }],
          },
        ],
      },
      ["8 Renew done ^7"],
    ],
    [
      "Trello",
      {
        id: "b",
        name: "Library",
        cards: [
          { id: "a", name: "Loans", idList: "now", labels: [{ name: "Urgent" }] },
          { id: "b", name: "Renew", idList: "now", closed: true },
          { id: "c", name: "Fines", idList: "end" },
        ],
        lists: [
          { id: "now", name: "Not done" },
          { id: "end", name: "Done 🎉" },
        ],
      },
      ["a Loans urgent", "b Renew done", "c Fines done"],
    ],
    [
      "Asana",
      'Task ID,Completed At,Name,Parent task,Blocked By (Dependencies)\n11,2026-01-02,"Loans, all",,\n12,,Renew,"Loans, all",11',
      ["11 Loans, all done", "12 Renew ^11 <11"],
    ],
    [
      "Redmine",
      '#,Tracker,Parent task,Status,Priority,Subject,% Done,Related issues\n1,Bug,,Rejected,Immediate,Loans,0,\n2,Bug,"Bug #1: Loans, 2",New,Normal,Renew,0,"Related to #9, Blocked by #1"',
      ["1 Loans urgent done", "2 Renew medium ^1 <1"],
    ],
    [
      "Pivotal Tracker",
      "Id,Title,Priority,Current State,Blocker,Task,Task Status\n1,Loans,p0 - Critical,accepted,,,\n2,Renew,,rejected,waits for #1,Draw,completed",
      ["1 Loans urgent done", "2 Renew <1"],
    ],
    [
      "task-master",
      {
        master: {
          tasks: [
            {
              id: 1,
              title: "Loans",
              testStrategy: "",
              subtasks: [
                { id: 1, title: "Table", status: "done" },
                { id: 2, title: "Page", dependencies: [1] },
              ],
            },
          ],
        },
        next: {
          tasks: [
            { id: 1, title: "Renew" },
            { id: 2, title: "Fines", dependencies: [1] },
          ],
        },
      },
      ["1 Loans", "1.1 Table done ^1", "1.2 Page ^1 <1.1", "next-1 Renew", "next-2 Fines <next-1"],
    ],
    [
      "beads",
      [
        { id: "b-1", title: "Loans", status: "closed", priority: 0, issue_type: "epic" },
        { id: "b-2", title: "Gone", status: "tombstone", priority: 2, issue_type: "task" },
        {
          id: "b-3",
          title: "Renew",
          status: "in_progress",
          priority: 4,
          issue_type: "task",
          dependencies: [
            { depends_on_id: "b-1", type: "parent-child" },
            { depends_on_id: "b-4", type: "blocks" },
          ],
        },
        {
          id: "b-4",
          title: "Fines",
          issue_type: "bug",
          dependencies: [{ id: "b-1", dependency_type: "related" }],
        },
      ],
      ["b-1 Loans urgent done", "b-3 Renew low ^b-1 <b-4", "b-4 Fines"],
    ],
  ])("%s, case %#", (source, content, expected) => {
    const backlog = parse(content);
    expect(outline(backlog)).toEqual(expected);
    expect(backlog.source).toBe(source);
  });
});

describe("descriptions", () => {
  const fromJira = (description: string) =>
    parse({ key: "A-1", summary: "A", description }).tasks[0]?.description;

  it.each([
    ["h2. Rules\n# one\n#* inner\n# two", "## Rules\n1. one\n   - inner\n2. two"],
    [
      "*Bold {{a*b*}}* -gone- a_b_c well-kept-lawn 2 * 3 * 4",
      "**Bold `a*b*`** ~~gone~~ a_b_c well-kept-lawn 2 * 3 * 4",
    ],
    [
      "See [the spec|https://a.test/x_y] !shot.png|thumbnail!",
      "See [the spec](https://a.test/x_y) ![](shot.png)",
    ],
    ["Run\n{code:sh}\n# *all*\n{code}\n{quote}Yes{quote}", "Run\n\n```sh\n# *all*\n```\n\n> Yes"],
    ["||A||B||\n|1|2|", "| A | B |\n| --- | --- |\n| 1 | 2 |"],
    ["## Goal\n\n**Already** Markdown", "## Goal\n\n**Already** Markdown"],
  ])("turn Jira's %j into Markdown", (wiki, markdown) => {
    expect(fromJira(wiki)).toBe(markdown);
  });

  it("turn Azure DevOps' HTML into Markdown, with the steps to reproduce", () => {
    const [task] = parse(
      "ID,Work Item Type,Title,Repro Steps,Acceptance Criteria\n1,Bug,A,<ol><li>Open&nbsp;it</li></ol>,<div>- It <b>loads</b></div>",
    ).tasks;
    expect(task?.description).toBe(
      "## Steps to reproduce\n\n1. Open it\n\n## Acceptance criteria\n\n- It **loads**",
    );
  });

  it("keep checklists and details", () => {
    const checklists = [
      { idCard: "a", name: "Checklist", checkItems: [{ name: "Draw", state: "complete" }] },
    ];
    const text = (content: unknown) => parse(content).tasks[0]?.description;
    expect(text({ cards: [{ id: "a", name: "A", idList: "l" }], checklists })).toBe(
      "## Checklist\n\n- [x] Draw",
    );
    expect(text("Title,Current State,Task,Task Status\nA,started,Draw,completed")).toBe(
      "## Tasks\n\n- [x] Draw",
    );
    expect(text([{ title: "A", details: "How", testStrategy: "Try" }])).toBe(
      "## Details\n\nHow\n\n## Test strategy\n\nTry",
    );
  });
});

describe("columns", () => {
  const table =
    "Type,Feature,Description,Why,Points\nTask,Summary,Details,Asked for,3\nBug,Renew,It fails,,5\n";

  it("are listed when none is the title, and a row of data is never the header", () => {
    expect(() => parse(table)).toThrow(
      /"Type", "Feature", "Description", "Why", "Points"\. .*--map title=NAME/,
    );
    expect(() => parse("Type,Feature,Description\nTask,Summary,Details\n")).toThrow("--map");
    expect(() => parse("Feature\nLoans\nTask\nFines\n")).toThrow("--map");
  });

  it("can be mapped, and those left with text are named", () => {
    const { tasks, columns } = parseBacklog(table, {
      map: { title: "feature", description: ["Description", "Why"] },
    });
    expect(tasks[0]).toMatchObject({ title: "Summary", description: "Details\n\n## Why\n\nAsked for" });
    expect(columns).toEqual({
      used: { title: ["Feature"], description: ["Description", "Why"] },
      unused: ["Type"],
    });
    expect(() => parseBacklog(table, { map: { title: "Feature", id: "Nr" } })).toThrow(
      'No column is called "Nr"',
    );
  });

  it("warn of what is left out", () => {
    expect(parse({ epics: [{ title: "E" }], tasks: [{ title: "A", priority: "Soon" }] }).warnings).toEqual([
      expect.stringContaining('"epics"'),
      expect.stringContaining('"Soon"'),
    ]);
  });
});

describe("statuses", () => {
  it("that are unknown are reported, and never taken for done", () => {
    const backlog = parse(
      "id,title,status\n1,A,Done?\n2,B,Done but not deployed\n3,C,Done (March)\n4,D,In Progress",
    );
    expect(outline(backlog)).toEqual(["1 A", "2 B", "3 C done", "4 D"]);
    expect(backlog.warnings).toEqual([expect.stringContaining('open: "Done?", "Done but not deployed".')]);
    expect(parse("title,done\nA,partly\nB,no").warnings).toEqual([
      expect.stringContaining('open: "partly".'),
    ]);
  });

  it.each(["0% complete", "20% done", "Complete (50%)", "Done 2/5", "Done (not yet)", "❌ Done", "!Done"])(
    "that qualify a word for done are unknown: %s",
    (status) => {
      expect(parse(`title,status\nA,${status}`)).toMatchObject({
        tasks: [{ closed: false }],
        warnings: [expect.stringContaining(`"${status}"`)],
      });
    },
  );

  it.each([
    "5 - Done",
    "✅ Done",
    "100% complete",
    "Done 2026-03-01",
    "Done (Sprint 12)",
    "Done (15 March 2024)",
    "Done 2024-03-15 10:30",
    "Closed (not planned)",
  ])("can be done in other words: %s", (status) => {
    expect(parse(`title,status\nA,${status}`)).toMatchObject({ tasks: [{ closed: true }], warnings: [] });
  });

  it("keep a row whose mark of deletion is unknown, and report the mark", () => {
    expect(parse("title,deleted\nA,nein")).toMatchObject({
      tasks: [{ title: "A" }],
      warnings: [expect.stringContaining('"nein"')],
    });
  });

  it.each([
    "title,is_deleted\nKept,f\nGone,t",
    "title,deleted_at\nKept,NULL\nGone,2026-01-02 10:00:00",
    "title,status\nKept,Open\nGone,Deleted",
    "title,is_deleted\nKept,false\nGone,true",
    '{"title": "Kept", "deleted_at": null}\n{"title": "Gone", "deleted_at": "2026-01-02"}',
    "- [ ] Kept\n- [ ] ~~Gone~~",
  ])("leave out a deleted item, and say so: %j", (file) => {
    expect(parse(file)).toMatchObject({ tasks: [{ title: "Kept" }], warnings: ["Left out 1 deleted item."] });
  });
});

it.each([
  [
    "User Story,Story Name,MoSCoW\nAs a member I want to renew,Renew,Must have",
    { title: "Renew", description: "As a member I want to renew", priority: "high" },
  ],
  [
    "As a <type of user>,I want to ...,So that,Priority\nmember,renew,so that I pay no fine,Should",
    {
      title: "renew",
      description: "As a member\nI want to renew\nso that I pay no fine",
      priority: "medium",
    },
  ],
  [
    "Name,Story,Notes,Definition of Done,Priority\nRenew,I want to renew.,Online.,- It works,Could have",
    {
      title: "Renew",
      description: "I want to renew.\n\nOnline.\n\n## Acceptance criteria\n\n- It works",
      priority: "low",
    },
  ],
])("reads the story sheet %j", (file, task) => {
  expect(parse(file)).toMatchObject({ tasks: [task], warnings: [], columns: { unused: [] } });
});

describe("Markdown", () => {
  it("reads Kiro's tasks, and reports a mark whose meaning depends on the tool", () => {
    const { tasks, warnings } = parse(
      "- [x] 1. Loans\n  - [ ] 1.1 Add search criteria\n  - [ ]* 1.2 Test it\n    - _Requirements: 1.2_\n- [-] 2. Renew\n",
    );
    expect(tasks).toMatchObject([
      { title: "1. Loans", closed: true, description: "" },
      { title: "1.1 Add search criteria", parent: tasks[0].id },
      { title: "1.2 Test it", description: "This task is optional.\n\n- _Requirements: 1.2_" },
      { title: "2. Renew", closed: false },
    ]);
    expect(warnings).toEqual([expect.stringContaining('"[-]"')]);
  });

  it("titles Kiro's requirements by their stories", () => {
    const { tasks } = parse(
      "# Requirements\n\n### Requirement 1\n\n**User Story:** As a member, I want to renew\n\n#### Acceptance Criteria\n\n1. WHEN due THEN it SHALL renew\n",
    );
    expect(tasks).toMatchObject([{ title: "As a member, I want to renew" }]);
  });

  it("reads spec-kit's stories and tasks", () => {
    const [story] = parse(
      "# Spec\n\n### User Story 1 - Renew (Priority: P2)\n\n**Acceptance Scenarios**:\n\n1. **Given** a loan, it renews\n",
    ).tasks;
    expect(story.priority).toBe("medium");
    expect(listedCriteria(story.description)).toHaveLength(1);
    const { tasks } = parse(
      "- [ ] T001 Table\n- [ ] T002 [P] Form\n- [ ] T003 [US1] Page (depends on T001, T002)\n\n## Notes\n\n- [P] can run in parallel\n- Commit often",
    );
    expect(tasks).toHaveLength(3);
    expect(tasks[2].blockers).toEqual([tasks[0].id, tasks[1].id]);
  });

  it.each<[string, (text: string) => string]>([
    ["no-break spaces", (text) => text.replaceAll(" ", "\u00a0")],
    ["spaces at the ends of lines", (text) => text.replaceAll("\n", "  \n")],
    ["zero-width spaces", (text) => text.replace(/^|$/gm, "\u200b")],
  ])("gives the same tasks and ids with %s", (_, change) => {
    const read = (text: string) => parse(text).tasks.map(({ plain, ...task }) => task);
    for (const text of [
      "# Plan\n\n## Loans for all\n\nLend it.\n\n### Acceptance criteria\n\n- It is lent\n",
      "- [x] Loans for all\n  Lend it.\n\n  Soon.\n  - [ ] The table\n- [ ] Renew\n",
      "| Title | Done |\n| --- | --- |\n| Loans for all | yes |\n",
    ]) {
      expect(read(change(text))).toEqual(read(text));
    }
  });

  it("gives a task for each checkbox, and says what it left", () => {
    const backlog = parse(
      "# Plan\n\nSome words.\n\n- [ ] Loans, all\n  For members.\n  - [x] Table\n- [ ] Renew\n  Acceptance criteria:\n  - [ ] Once only\n\n```\n- [ ] Code\n```\n",
    );
    expect(backlog.tasks).toMatchObject([
      { title: "Loans, all", description: "For members.", closed: false },
      { title: "Table", closed: true, parent: backlog.tasks[0]?.id },
      { title: "Renew", description: "Acceptance criteria:\n- [ ] Once only" },
    ]);
    expect(backlog.warnings).toEqual([expect.stringContaining("from line 3")]);
  });

  it("gives a task for each section with acceptance criteria", () => {
    const { tasks } = parse(
      "# Plan\n\n## Loans\n\n### Acceptance criteria\n- [ ] One\n\n## Renew\n\n**Acceptance criteria:**\n- Two\n",
    );
    expect(tasks).toMatchObject([
      { title: "Loans", description: "### Acceptance criteria\n- [ ] One" },
      { title: "Renew" },
    ]);
  });

  it("gives a task for each row of a table", () => {
    expect(
      outline(parse("# Plan\n\n| ID | Title | Status |\n|---|---|---|\n| 1 | A \\| B | Done |\n")),
    ).toEqual(["1 A | B done"]);
  });

  it("is not what a CSV with a checklist in a cell is", () => {
    expect(outline(parse('id,title,body\n1,A,"Do:\n- [ ] this"\n'))).toEqual(["1 A"]);
  });

  it("is read from a folder of tasks with front matter", async () => {
    const root = folder({
      "tasks/task-10.md":
        "---\nid: task-10\ntitle: Renew\nassignee: @kim\nparent_task_id: task-2\ndependencies: [task-2]\n---\n",
      "tasks/task-2.md":
        "---\r\nid: task-2\r\ntitle: Loans\r\nstatus: Done\r\n---\r\n<!-- AC:BEGIN -->\r\n- [ ] #1 Works\r\n",
      "tasks/README.md": "# About",
    });
    const backlog = await readBacklog(root);
    expect(outline(backlog)).toEqual(["task-2 Loans done", "task-10 Renew ^task-2 <task-2"]);
    expect(backlog.tasks[0]?.description).toBe("- [ ] Works");
    expect(backlog.warnings).toEqual([expect.stringContaining("README.md")]);
    expect(outline(await readBacklog(join(root, "tasks/task-2.md")))).toEqual(["task-2 Loans done"]);
  });
});

function workbook(sheets: Record<string, (string | number)[][]>) {
  const each = (write: (name: string, n: number) => string) =>
    Object.keys(sheets)
      .map((name, at) => write(name, at + 1))
      .join("");
  const cell = (value: string | number, place: string) =>
    typeof value === "number"
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const row = (cells: (string | number)[], at: number) =>
    `<row r="${at + 1}">${cells.map((value, column) => cell(value, `${"ABC"[column]}${at + 1}`)).join("")}</row>`;
  const schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const parts = [
    [
      "xl/workbook.xml",
      `<workbook xmlns:r="${schema}"><sheets>${each((name, n) => `<sheet name="${name}" sheetId="${n}" r:id="r${n}"/>`)}</sheets></workbook>`,
    ],
    [
      "xl/_rels/workbook.xml.rels",
      `<Relationships>${each((_, n) => `<Relationship Id="r${n}" Type="${schema}/worksheet" Target="worksheets/sheet${n}.xml"/>`)}</Relationships>`,
    ],
    ...Object.values(sheets).map((rows, at) => [
      `xl/worksheets/sheet${at + 1}.xml`,
      `<worksheet><sheetData>${rows.map(row).join("")}</sheetData></worksheet>`,
    ]),
  ];
  return zipSync(Object.fromEntries(parts.map(([name, text = ""]) => [name, strToU8(text)])));
}

describe("a workbook", () => {
  it("is read from the sheet that holds the tasks, and the others are named", async () => {
    const sheets = { People: [["Name"], ["Kim"]], Backlog: [["Spring"], ["ID", "Title"], [7, "Loans"]] };
    const backlog = await readBacklog(join(folder({ "a.xlsx": workbook(sheets) }), "a.xlsx"));
    expect(outline(backlog)).toEqual(["7 Loans"]);
    expect(backlog.warnings).toEqual([expect.stringContaining('"People"')]);
  });

  it.each([
    ["100 MiB", () => new Uint8Array(101 * 2 ** 20)],
    [
      "XFD1048576",
      () => strToU8('<c r="B1"><v>1</v></c><c r="XFD9999" s="1"/><c r="XFD1048576"><v>1</v></c>'),
    ],
    ["XFD99999", () => strToU8("<x:c t='s' r='&#88;FD99999'><x:v>1</x:v></x:c>")],
    ["999999999", () => strToU8('<row r="999999999"/>')],
  ])("is refused when it would fill the memory: %s", async (cause, sheet) => {
    const root = folder({ "a.xlsx": zipSync({ "xl/worksheets/sheet1.xml": sheet() }, { level: 1 }) });
    await expect(readBacklog(join(root, "a.xlsx"))).rejects.toThrow(cause);
  });

  it("is told from another zip archive", async () => {
    const root = folder({ "a.zip": zipSync({ "a.txt": strToU8("a") }) });
    await expect(readBacklog(join(root, "a.zip"))).rejects.toThrow("not a readable .xlsx");
  });
});

it("reads a tick as done, and says that a label gave the priority", () => {
  const backlog = parse("Title,Status,Labels\nLoans,✅,urgent\nRenew,❌,");
  expect(backlog.tasks).toMatchObject([{ closed: true, priority: "urgent" }, { closed: false }]);
  expect(backlog.columns).toMatchObject({ used: { priority: ["Labels"] }, unused: [] });
});

it("takes the headings of a document with no checklist or table as its tasks", () => {
  const { tasks } = parse(
    "# Backlog\n\n## Loans\nLend a book.\n\n## Renewal fails\nIt crashes.\n- open\n- click",
  );
  expect(tasks).toMatchObject([
    { title: "Loans", description: "Lend a book." },
    { title: "Renewal fails", description: "It crashes.\n- open\n- click" },
  ]);
  expect(parse("# Backlog\n\n## Now\nThis month:\n- Loans\n\n## Later\n- Fines").tasks).toMatchObject([
    { title: "Loans" },
    { title: "Fines" },
  ]);
});

it("leaves out a sheet's rows of units and totals, and says so", () => {
  const { tasks, warnings } = parse("id,title,points\n,,days\n1,Renew,3\nTotal,,3");
  expect(tasks.map(({ title }) => title)).toEqual(["Renew"]);
  expect(warnings).toEqual(["Left out 2 untitled and empty rows."]);
});

it.each(["1.0", "１"])("links to the task 1 when a cell has %s", (cell) => {
  expect(parse(`id,title,blocked by\n1,Lend,\n2,Renew,${cell}`).tasks[1].blockers).toEqual(["1"]);
});

it("gives one id to titles that look the same", () => {
  const ids = ["Add export", "Add\u3000export", "Add export\u200e"].map(
    (title) => parse(`title\n${title}`).tasks[0].id,
  );
  expect(new Set(ids).size).toBe(1);
});
