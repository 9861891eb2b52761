import { createHmac } from "node:crypto";
import { expect, test, vi } from "vitest";
import { API_KEY, rateLimit, startLinear } from "../../../packages/board-linear/test/support/server.js";
import { workspace } from "./support/cli.js";

const SECRET = "dummy-webhook-secret";
const FILES = {
  "package.json": { scripts: { test: "vitest" } },
  "src/invoice_export.ts": "export function exportInvoices() {}\n",
};
const ANSWER = `As an accountant, I want to export invoices as CSV so that I can file them.

## Acceptance criteria
- [ ] The export has one row for each invoice, with its number and total
- [ ] An account with no invoices gets a file with only the header`;

/** A Linear team after `init`. `prepare` runs before it. */
async function setUp(prepare = (_linear) => undefined) {
  const linear = await startLinear();
  prepare(linear);
  const cli = workspace(FILES, { LINEAR_API_KEY: API_KEY, LINEAR_WEBHOOK_SECRET: SECRET });
  const init = await cli.json([
    "init",
    "--board",
    "linear",
    "--team",
    "eng",
    "--api-url",
    linear.apiUrl,
    "--llm",
    "none",
  ]);
  return { linear, cli, init };
}

const place = (issue) => [issue.state.name, ...issue.labels.map(({ name }) => name)];

test("goes from init to a hand-over, and leaves the backlog alone", async () => {
  const { linear, cli, init } = await setUp((team) => team.addIssue({ title: "An old idea" }));
  expect(init).toMatchObject({ board: { team: "ENG" }, created: { columns: ["Analyse", "Development"] } });
  expect(cli.read(".joan-agents.json")).toContain('"branch": "feature/{key}-{title}"');
  const only = linear.labels.find(({ name }) => name === init.onlyTag);
  const issue = linear.addIssue({
    title: "Export invoices as CSV",
    description: "Make it better. TBD",
    labels: [only],
  });

  await cli.json(["run"]);
  expect(place(issue)).toEqual(["Analyse", only.name, "Needs-Clarification"]);

  await cli.json(["task", "edit", issue.identifier, "--description", ANSWER]);
  const described = issue.description;
  linear.failNext("drop", { on: /CreateComment/, applied: true });
  await cli.json(["run"]);
  expect(place(issue)).toEqual(["Analyse", only.name, "Plan-Pending-Approval"]);

  // The reviewer edits the plan in Linear, and then approves it.
  const [plan] = issue.documents;
  Object.assign(plan, {
    content: plan.content.replace("DEV-1: ", "DEV-1: Stream it. "),
    updatedAt: linear.now(),
  });
  linear.addComment(issue, "LGTM @approve-plan");
  await cli.json(["run"]);

  expect(place(issue)).toEqual(["Development", only.name, "Planned"]);
  expect(issue.description.startsWith(described)).toBe(true);
  expect(issue.description).toContain("* [ ] DEV-1: Stream it.");
  expect(issue.comments.map(({ body }) => body.split(/[.\n]/)[0])).toEqual([
    "## Clarification Needed",
    "Clarification received",
    "Plan ready for review",
    "LGTM @approve-plan",
    "Plan approved",
  ]);
  expect(linear.issues[0]).toMatchObject({ state: { name: "Todo" }, labels: [], comments: [] });
});

test("an idle pass over 30 waiting tasks takes one request", async () => {
  const { linear, cli } = await setUp();
  for (let index = 0; index < 30; index++) {
    linear.addIssue({
      title: `Export invoices of ${2000 + index}`,
      description: index % 10 ? "TBD" : ANSWER,
    });
  }
  await cli.json(["run"]);
  expect(new Set(linear.issues.map((issue) => place(issue)[1]))).toEqual(
    new Set(["Needs-Clarification", "Plan-Pending-Approval"]),
  );

  // This pass reads the agents' own writes back.
  await cli.json(["run"]);
  linear.requests.length = 0;
  await cli.json(["run"]);
  expect(linear.requests).toHaveLength(1);
});

test("a wrong key and a rate limit are reported, and neither is an empty board", async () => {
  const { linear, cli } = await setUp();
  const refused = await cli.run(["run"], { env: { LINEAR_API_KEY: "lin_api_revoked" } });
  expect(refused.code).not.toBe(0);
  expect(refused.stderr).toContain("Check LINEAR_API_KEY");

  linear.requests.length = 0;
  linear.failNext(rateLimit(120_000));
  const limited = await cli.run(["run"]);
  expect(limited.code).toBe(1);
  expect(limited.stdout + limited.stderr).toContain("rate limit");
  expect(linear.requests).toHaveLength(1);
});

test("serve acts on a signed delivery, and refuses a forged or stale one", async () => {
  const { linear, cli } = await setUp();
  linear.requests.length = 0;
  const [origin] = await cli.start(["serve", "--port", "0"]).waitFor(/http:\/\/127\.0\.0\.1:\d+/);
  await vi.waitUntil(() => linear.requests.some(({ operation }) => operation === "Issues"), 60_000);
  const issue = linear.addIssue({ title: "Export invoices", description: "TBD" });
  async function deliver(secret, ageMs) {
    const body = JSON.stringify({
      type: "Issue",
      data: { id: issue.id },
      webhookTimestamp: Date.now() - ageMs,
    });
    const headers = { "linear-signature": createHmac("sha256", secret).update(body).digest("hex") };
    return (await fetch(`${origin}/webhooks/linear`, { method: "POST", headers, body })).status;
  }

  expect([await deliver("other", 0), await deliver(SECRET, 61_000), await deliver(SECRET, 0)]).toEqual([
    401, 401, 200,
  ]);
  await vi.waitUntil(() => issue.labels.length > 0, 60_000);
  expect(place(issue)).toEqual(["Analyse", "Needs-Clarification"]);
});

test("a person whose edit the hand-over may have overwritten is told so, once", async () => {
  const { linear, cli } = await setUp();
  const issue = linear.addIssue({ title: "Export invoices as CSV", description: ANSWER });
  await cli.json(["run"]);
  linear.addComment(issue, "@approve-plan");
  const { issueUpdate } = linear.root;
  linear.root.issueUpdate = (args, context) => {
    if (args.input.description)
      linear.editDescription(issue, `${ANSWER}\n\nUse UTF-8.`, linear.users.reviewer);
    return issueUpdate(args, context);
  };
  await cli.json(["run"]);
  await cli.json(["run"]);
  expect(place(issue)).toEqual(["Development", "Planned"]);
  expect(issue.comments.slice(-3).map(({ body }) => body)).toEqual([
    "@approve-plan",
    expect.stringMatching(/^`reviewer` edited the description.*restore it/),
    expect.stringMatching(/^Plan approved/),
  ]);
});
