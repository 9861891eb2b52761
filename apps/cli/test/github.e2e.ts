import { expect, test, vi } from "vitest";
import {
  ACTIONS_BOT,
  REPO,
  refusal,
  startGitHub,
  tokenOf,
} from "../../../packages/board-github/test/support/server.js";
import { commit, git } from "../../../packages/codebase/test/tree.js";
import { workspace } from "./support/cli.js";

const SECRET = "dummy-webhook-secret";
const STORY = `As a shopper, I want to remove an item from my cart so that I do not pay for it.

## Acceptance criteria
- [ ] Pressing Remove takes the item out of the cart and lowers the total
- [ ] Removing the last item shows the message "Your cart is empty"`;

async function setUp(login = "acme", { isPrivate = false } = {}) {
  const github = await startGitHub();
  const { html_url } = await github.act("acme", "PATCH", "", { private: isPrivate });
  const env = { GITHUB_TOKEN: tokenOf(login), GITHUB_WEBHOOK_SECRET: SECRET };
  const cli = workspace({ "src/cart.ts": "export function addItem() {}\n" }, env);
  commit(cli.directory);
  git(cli.directory, "remote", "add", "origin", html_url);
  const flags = [
    "--board",
    "github",
    "--repo",
    REPO,
    "--api-url",
    github.apiUrl,
    "--option",
    "writeIntervalMs=0",
    "--llm",
    "none",
  ];
  return { github, cli, init: () => cli.json(["init", "--board", "github", ...flags]) };
}

test.each(["acme", ACTIONS_BOT])(
  "goes from init to a hand-over as %s, and leaves the backlog alone",
  async (login) => {
    const { github, cli, init } = await setUp(login);
    const old = await github.addIssue({ title: "An old idea" });
    const { onlyTag } = await init();
    const id = await github.addIssue({
      title: "Remove an item from the cart",
      body: STORY,
      labels: [onlyTag],
    });

    github.failNext("drop", { on: /^POST .*comments$/, applied: true });
    await cli.json(["run"]);
    expect(await github.labelsOf(id)).toEqual(["Analyse", "Plan-Pending-Approval", onlyTag]);

    await github.addComment(id, "@approve-plan", "passer-by");
    await github.addComment(id, "@approve-plan", "dependabot[bot]");
    github.requests.length = 0;
    await cli.json(["run"]);
    expect(github.requests.filter(({ route }) => !/^GET|graphql/.test(route))).toEqual([
      { route: `POST /repos/acme/shop/issues/${id}/comments`, status: 201 },
    ]);

    await github.addComment(id, "@approve-plan thanks", "writer");
    github.failNext("drop", { on: /^DELETE .*Analyse$/ });
    await cli.json(["run"]);
    expect(await github.labelsOf(id)).toEqual(["Development", "Planned", onlyTag]);

    const { description, comments, plan } = await cli.json(["task", "show", id]);
    expect(description.startsWith(STORY)).toBe(true);
    expect(description).toContain("- [ ] DEV-1: ");
    expect(plan).toContain("# Implementation Plan: Remove an item from the cart");
    expect(
      comments.filter(({ body }) => body.includes("joan-agents ·")).map(({ body }) => body.split(".")[0]),
    ).toEqual([
      "Requirements validated",
      "Plan ready for review",
      expect.stringMatching(/^Only people with write access/),
      "Plan approved",
    ]);
    expect(await github.act("acme", "GET", `/issues/${old}`)).toMatchObject({ labels: [], comments: 0 });
  },
);

test("leaves a stranger's issue alone on a public repository that was empty at init", async () => {
  const { github, cli, init } = await setUp();
  expect(await init()).toMatchObject({ onlyTag: "joan-agents" });
  await github.addIssue({ body: STORY }, "passer-by");
  expect((await cli.json(["run"])).tasks).toEqual([]);

  cli.write(".joan-agents.json", {
    ...JSON.parse(cli.read(".joan-agents.json")),
    workflow: { onlyTag: null },
  });
  expect((await cli.run(["doctor"])).stdout).toContain("Anyone can add a task");
});

test("a task whose authors' permissions cannot be read fails, and nothing is written", async () => {
  const { github, cli, init } = await setUp("acme", { isPrivate: true });
  await init();
  const id = await github.addIssue({ body: STORY });
  await github.addComment(id, "Also on phones");
  github.failNext(refusal(403, "Must have push access"), { on: /permission$/, times: Infinity });

  const { code, stdout, stderr } = await cli.run(["run"]);
  expect(code).toBe(1);
  expect(stdout + stderr).toContain("write access");
  expect(await github.act("acme", "GET", `/issues/${id}`)).toMatchObject({ labels: [], comments: 1 });
});

test("serve plans a plain issue as soon as GitHub announces it", async () => {
  const { github, cli, init } = await setUp("acme", { isPrivate: true });
  await init();
  github.requests.length = 0;
  const [origin] = await cli.start(["serve", "--port", "0"]).waitFor(/http:\/\/127\.0\.0\.1:\d+/);
  await vi.waitUntil(
    () => github.requests.some(({ route, status }) => route.endsWith("/issues") && status),
    60_000,
  );
  const config = { url: `${origin}/webhooks/github`, secret: SECRET, content_type: "json" };
  await github.act("acme", "POST", "/hooks", { events: ["issues", "issue_comment"], config });

  const id = await github.addIssue({ title: "Remove an item from the cart", body: STORY }, "writer");
  await vi.waitUntil(async () => (await github.labelsOf(id)).includes("Plan-Pending-Approval"), 60_000);
  expect(await github.act("acme", "GET", `/issues/${id}/comments`)).toHaveLength(2);
  expect((await fetch(config.url, { method: "POST", body: "{}" })).status).toBe(401);
});

test("refuses to quote another repository's code on a public board, before it writes anything", async () => {
  const { github, cli, init } = await setUp();
  const { onlyTag } = await init();
  await github.addIssue({ title: "Remove an item from the cart", body: STORY, labels: [onlyTag] });
  git(cli.directory, "remote", "set-url", "origin", `${github.apiUrl}/acme/private.git`);
  github.requests.length = 0;
  expect(await cli.run(["run"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("codebase.public"),
  });
  expect(github.requests.filter(({ route }) => !/^GET|graphql/.test(route))).toEqual([]);
  cli.write(".joan-agents.json", {
    ...JSON.parse(cli.read(".joan-agents.json")),
    codebase: { public: true },
  });
  expect((await cli.json(["run"])).tasks).toHaveLength(2);
});
