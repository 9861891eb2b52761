import { createHmac } from "node:crypto";
import { describe, expect, it } from "vitest";
import { MCP_SERVER, TOKEN } from "../../../packages/board-joan/test/support/joan-server.js";
import { TRANSPORTS, testJoan } from "../../../packages/board-joan/test/support/set-up.js";
import { workspace } from "./support/cli.js";

const STORY = [
  "As an accountant, I want to export the invoice list as CSV, so that I can reconcile it in a spreadsheet.",
  "",
  "## Acceptance criteria",
  "- The invoice list has an Export button that downloads invoices.csv",
  "- Each row of the file holds an invoice's number, date and total",
].join("\n");

const REPOSITORY = {
  "package.json": { scripts: { test: "vitest run" } },
  "src/invoices.ts": "export function listInvoices() {\n  return [];\n}\n",
  "test/invoices.test.ts": 'import { listInvoices } from "../src/invoices";\n',
};

/** REST has a token. MCP has none, only a registered server with a stored login. */
function project(joan, transport, files = {}) {
  const server = { ...MCP_SERVER, env: { STAND_IN_LOGIN: TOKEN } };
  return workspace(
    { ...REPOSITORY, ".mcp.json": { mcpServers: { joan: server } }, ...files },
    { JOAN_API_URL: joan.url, ...(transport === "rest" && { JOAN_AUTH_TOKEN: TOKEN }) },
  );
}

/** What Joan's Dev agent looks for in a task before it takes it. */
function expectFitForDev(task, original) {
  expect(task).toMatchObject({ column: "Development", status: "in_progress" });
  expect(task.tags.filter((tag) => tag !== "billing")).toEqual(["Planned"]);
  expect(task.description.startsWith(`${original}\n\n---\n\n## Implementation Plan\n`)).toBe(true);
  expect(task.description).toMatch(/^### Development\n- \[ \] DEV-1: \S/m);
  expect(task.description).toMatch(/^### Testing\n- \[ \] TEST-1: .+ \(depends: DEV-\d/m);
  const [, branch] = /^\*\*Branch:\*\* `(feature\/[a-z0-9-]+)`$/m.exec(task.description);
  // Its early versions read the attachment instead.
  expect(task.files).toEqual([expect.stringContaining(`\`${branch}\``)]);
  return branch;
}

const OLD_CONFIG = {
  $schema: "./schemas/joan-agents.schema.json",
  projectName: "Invoices",
  settings: {
    model: "opus",
    mode: "standard",
    staleClaimMinutes: 120,
    workerTimeouts: { ba: 10, architect: 20, dev: 60 },
    pipeline: { baQueueDraining: true, maxBaTasksPerCycle: 10 },
  },
  agents: {
    businessAnalyst: { enabled: true },
    architect: { enabled: true },
    reviewer: { enabled: true },
    ops: { enabled: true },
    devs: { enabled: true, count: 2 },
  },
  llm: { provider: "none" },
};

const OLD_QUESTIONS =
  "## Clarification Needed\n\nBefore this task can be planned, please clarify:\n\n1. Which format?";
const OLD_READY = "Requirements validated. Task ready for planning.";
const OLD_PLAN_NOTICE = "Plan ready for review. Approve with @approve-plan mention.";
const OLD_PLAN = `# Implementation Plan: Export

## Overview
Add an export.

## Architecture Analysis
- Invoices are listed in one module.

## Sub-Tasks

### Development (execute second)
- [ ] DEV-1: Write the CSV
- [ ] DEV-2: Add the button (depends: DEV-1)

### Testing (execute last)
- [ ] TEST-1: Test the export (depends: DEV-2)

## Branch Name
\`feature/the-old-branch\`

## Execution Notes
None.
`;

/** A board as the prompt-based agents leave it: a task at each stage, and no footer anywhere. */
function boardInFlight(joan) {
  joan.now = () => Date.now() - 3_600_000;
  function add(title, column, tags, comments, description = STORY) {
    const { id } = joan.addTask({ title, column, tags, description });
    if (comments.includes(OLD_PLAN_NOTICE)) joan.attach(id, `plan-${id}.md`, OLD_PLAN);
    for (const text of comments) joan.comment(id, text);
    return id;
  }
  const planned = [OLD_READY, OLD_PLAN_NOTICE];
  const checklist = `${STORY}\n\n---\n\n## Implementation Plan\n\n### Development\n- [x] DEV-1: Write the CSV`;
  const ids = {
    asked: add("Export invoices", "Analyse", ["Needs-Clarification"], [OLD_QUESTIONS]),
    answered: add("Export invoices too", "Analyse", ["Needs-Clarification"], [OLD_QUESTIONS]),
    ready: add("Export the invoice list", "Analyse", ["Ready"], [OLD_READY]),
    pending: add("Export paid invoices", "Analyse", ["Plan-Pending-Approval"], planned),
    approved: add("Export old invoices", "Analyse", ["Plan-Pending-Approval", "billing"], planned),
    building: add(
      "Export new invoices",
      "Development",
      ["Planned", "Claimed-Dev-1"],
      [...planned, "@approve-plan", "ALS/1\nactor: dev\nintent: status"],
      checklist,
    ),
  };
  joan.now = Date.now;
  joan.comment(ids.answered, "The format is CSV, separated by commas, with one header row.");
  joan.tag(ids.answered, "Clarification-Answered");
  joan.comment(ids.approved, "LGTM @approve-plan");
  return ids;
}

describe.each(TRANSPORTS)("on Joan over %s", (transport) => {
  it("goes from init to a hand-over that Joan's Dev agent can take", async () => {
    const joan = await testJoan({ columns: ["To Do", "In Progress", "Done"], sqliteTimes: true });
    const cli = project(joan, transport);
    await cli.json(["init", "--board", "joan", "--llm", "none", "--yes"]);
    expect(JSON.parse(cli.read(".joan-agents.json")).projectId).toBe(joan.project.id);

    const { id } = await cli.json([
      "task",
      "add",
      "--title",
      "Export invoices as CSV",
      "--description",
      STORY,
    ]);
    await cli.json(["run"]);
    expect(joan.view(id)).toMatchObject({ column: "Analyse", tags: ["Plan-Pending-Approval"] });
    expect((await cli.run(["task", "list"])).stdout).toMatch(/^1 +Analyse/m);
    expect(await cli.json(["task", "approve", "1"])).toEqual({ id, planPending: true });
    await cli.json(["run"]);

    expect(expectFitForDev(joan.view(id), STORY)).toBe("feature/export-invoices-as-csv");
    expect(joan.attachments).toMatchObject([{ filename: `plan-${id}.md` }]);
    const agents = new Set(joan.requests.map(({ headers }) => headers["user-agent"].split("/")[0]));
    expect([...agents]).toEqual([transport === "rest" ? "joan-agents" : "node"]);

    joan.project.workflow_mode = "yolo";
    expect((await cli.run(["doctor"])).stdout).toContain("yolo");
  });

  it("takes over from the prompt-based agents in mid-flight", async () => {
    const joan = await testJoan();
    const ids = boardInFlight(joan);
    const cli = project(joan, transport, {
      ".joan-agents.json": { ...OLD_CONFIG, projectId: joan.project.id },
    });
    const resting = () => [ids.asked, ids.pending, ids.building].map((id) => joan.view(id));
    const before = resting();

    const { code, stderr } = await cli.run(["run"]);
    expect(code).toBe(0);
    expect(stderr).not.toMatch(/warning/i);
    expect(resting()).toEqual(before);
    for (const id of [ids.answered, ids.ready]) expect(joan.view(id).tags).toEqual(["Plan-Pending-Approval"]);

    if (transport === "rest") {
      expect(expectFitForDev(joan.view(ids.approved), STORY)).toBe("feature/the-old-branch");
      expect(joan.view(ids.approved).files).toEqual([OLD_PLAN]);
    } else {
      // MCP cannot read the attached plan, and an approval is not carried over to a new one.
      expect(joan.view(ids.approved).tags).toEqual(["Plan-Pending-Approval", "billing"]);
      joan.comment(ids.approved, "@approve-plan");
      await cli.json(["run"]);
      expectFitForDev(joan.view(ids.approved), STORY);
    }
    expect(joan.view(ids.approved).tags).toContain("billing");

    joan.requests = [];
    await cli.json(["run"]);
    expect(joan.writes).toEqual([]);
  });
});

it("init does not narrow a working board when only the transport changes", async () => {
  const joan = await testJoan();
  boardInFlight(joan);
  const cli = project(joan, "rest", { ".joan-agents.json": { ...OLD_CONFIG, projectId: joan.project.id } });
  expect(await cli.json(["init", "--board", "joan", "--transport", "rest"])).toMatchObject({ onlyTag: null });
});

it("reacts to Joan's signed webhook, and to no other", async () => {
  const joan = await testJoan();
  const first = joan.addTask({ title: "Export invoices", description: STORY });
  const config = { projectId: joan.project.id, llm: { provider: "none" } };
  const cli = project(joan, "rest", { ".joan-agents.json": config });
  const server = cli.start(["serve", "--port", "0"], { env: { JOAN_WEBHOOK_SECRET: "dummy" } });
  const [origin] = await server.waitFor(/http:\/\/127\.0\.0\.1:\d+/);
  const tagsOf = (id) => expect.poll(() => joan.view(id).tags, { timeout: 60_000 });
  await tagsOf(first.id).toEqual(["Plan-Pending-Approval"]);

  const { id } = joan.addTask({ title: "Export invoices too", description: STORY });
  const body = JSON.stringify({ event_type: "task_created", task_id: id, project_id: joan.project.id });
  function deliver(secret) {
    const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    return fetch(`${origin}/webhooks`, { method: "POST", body, headers: { "x-joan-signature": signature } });
  }
  expect((await deliver("wrong")).status).toBe(401);
  expect((await deliver("dummy")).ok).toBe(true);
  await tagsOf(id).toEqual(["Plan-Pending-Approval"]);
});
