import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { REPO, startGitHub, tokenOf } from "../../../packages/board-github/test/support/server.js";
import { Raw, strictServer } from "../../../packages/llm/test/support/strict-server.js";
import { ACTION, actionRunner, ROOT } from "./support/action.js";
import { workspace } from "./support/cli.js";
import { COMPLETE, REPOSITORY } from "./support/soak.js";

const TITLE = "Export invoices for Zebracorp";
const TASK_TEXT = /zebracorp|export button|header row/i;
const RUN = { inputs: { command: "run" } };

/** A checkout whose board is a private repository on a mock of GitHub, with one issue. */
async function setUp(config: object = { llm: { provider: "none" } }, env = {}) {
  const github = await startGitHub();
  await github.act("acme", "PATCH", "", { private: true });
  const board = { type: "github", repo: REPO, apiUrl: github.apiUrl, writeIntervalMs: 0 };
  const project = workspace(
    { ...REPOSITORY, ".joan-agents.json": { board, ...config } },
    { GITHUB_TOKEN: tokenOf("acme"), ...env },
  );
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
      cwd: project.directory,
      env: project.env,
      stdio: "pipe",
    });
  await project.json(["init", "--yes"]);
  git("init", "--initial-branch=main");
  git("add", "--all");
  git("commit", "--message", "Start");
  git("update-ref", "refs/remotes/origin/main", "HEAD");
  const id = await github.addIssue({ title: TITLE, body: COMPLETE });
  return { github, project, git, id, runner: actionRunner(project, REPO) };
}

async function setUpWithModel(reply: () => unknown, budget = {}) {
  const model = await strictServer(reply);
  const config = { budget, agents: { architect: { enabled: false } } };
  return {
    model,
    ...(await setUp(config, { ANTHROPIC_API_KEY: "dummy-key", ANTHROPIC_BASE_URL: model.url })),
  };
}

describe("a pass", () => {
  const ready = () => ({ reply: { verdict: "ready", score: 0.9, criteria: ["It works"], assumptions: [] } });

  test("takes an issue to the hand-over, with no task text in its log, summary or cache", async () => {
    const { github, id, runner } = await setUp();
    const planned = await runner.run(RUN);
    expect(planned).toMatchObject({ code: 0, summary: expect.stringContaining(`${id}: plan-created`) });

    await github.addComment(id, "@approve-plan", "writer");
    const approved = await runner.run({ ...RUN, event: "issue_comment" });
    expect(approved).toMatchObject({ code: 0, log: expect.stringContaining(`${id}: plan-approved\n`) });
    expect(await github.labelsOf(id)).toEqual(["Development", "Planned"]);

    expect(runner.cached()).toContain("plan-approved");
    expect(JSON.stringify([planned, approved, runner.cached()])).not.toMatch(TASK_TEXT);
  });

  test("counts what earlier jobs spent against the day's budget", async () => {
    const { github, model, project, runner } = await setUpWithModel(ready, { perDayUsd: 5 });
    await runner.run(RUN);
    const spent = runner.cached().match(/"costUsd":([\d.]+)/)[1];
    const config = JSON.parse(project.read(".joan-agents.json"));
    project.write(".joan-agents.json", { ...config, budget: { perDayUsd: Number(spent) } });
    const next = await github.addIssue({ title: "Print invoices", body: COMPLETE });
    const calls = model.requests.length;
    expect((await runner.run(RUN)).log).toContain("the day's budget is used up");
    expect([model.requests.length, await github.labelsOf(next)]).toEqual([calls, []]);
  });

  test("spends nothing in a job that cannot save its spend", async () => {
    const { model, runner } = await setUpWithModel(ready);
    const job = await runner.run({ ...RUN, event: "issues", cacheMode: "read" });
    expect(job).toMatchObject({ code: 0, log: expect.stringContaining("cache-mode: write") });
    expect(model.requests).toEqual([]);
    await runner.run({ ...RUN, event: "issues" });
    expect(model.requests).not.toEqual([]);
  });

  test("fails without repeating a service's error that quotes the task, and still saves the journal", async () => {
    const error = { type: "invalid_request_error", message: `Cannot read "${TITLE}"` };
    const { runner } = await setUpWithModel(() => new Raw(400, { type: "error", error }));
    const job = await runner.run(RUN);
    expect(job.code).not.toBe(0);
    expect(runner.cached()).toContain('"failed":true');
    expect(JSON.stringify([job, runner.cached()])).not.toMatch(TASK_TEXT);
  });

  test("names a missing token", async () => {
    const job = await (await setUp()).runner.run({ ...RUN, env: { GITHUB_TOKEN: "" } });
    expect(job).toMatchObject({ code: 2, summary: expect.stringContaining("GITHUB_TOKEN") });
  });
});

describe("the check of a pull request", () => {
  async function setUpPullRequest() {
    const { github, project, git, id, runner } = await setUp();
    await project.json(["run"]);
    await github.addComment(id, "@approve-plan", "writer");
    await project.json(["run"]);
    const show = () => project.json(["task", "show", id]);
    const branch = /feature\/[\w-]+/.exec((await show()).description)[0];
    git("checkout", "--detach");

    function build() {
      for (const file of ["src/invoices.js", "test/invoices.test.js"]) project.write(file, "// Done.\n");
      git("commit", "--all", "--message", "Build it");
    }
    const check = ({ isPrivate = true, from = REPO, inputs = {} } = {}) =>
      runner.run({
        inputs: { command: "verify", ...inputs },
        event: "pull_request",
        payload: {
          repository: { private: isPrivate },
          pull_request: { head: { repo: { full_name: from } } },
        },
        env: { GITHUB_HEAD_REF: branch, GITHUB_BASE_REF: "main" },
      });
    return { build, check, countComments: async () => (await show()).comments.length };
  }

  test("fails until the plan is built, and gives the result as the summary and not in the log", async () => {
    const { build, check, countComments } = await setUpPullRequest();
    const before = await countComments();
    const failed = await check();
    expect(failed).toMatchObject({ code: 1, summary: expect.stringContaining("src/invoices.js") });

    build();
    const passed = await check({ inputs: { post: "true" } });
    expect(passed).toMatchObject({ code: 0, summary: expect.stringContaining(TITLE) });
    expect(await countComments()).toBe(before + 1);
    expect(failed.log + passed.log).not.toMatch(TASK_TEXT);
  });

  test("quotes no task in a public repository, and posts nothing for a fork", async () => {
    const { build, check, countComments } = await setUpPullRequest();
    const before = await countComments();
    build();
    const job = await check({ isPrivate: false, from: "stranger/shop", inputs: { post: "true" } });
    expect(job).toMatchObject({ code: 0, summary: expect.stringMatching(/fork.*passes.*AC-1: unchecked/s) });
    expect(JSON.stringify(job)).not.toMatch(TASK_TEXT);
    expect(await countComments()).toBe(before);
  });
});

test.each([
  ["deploy", /Set the input "command"/],
  ["verify", /on: pull_request/],
])("the command %j on a schedule fails, and says what to change", async (command, remedy) => {
  const job = await actionRunner(workspace(), REPO).run({ inputs: { command } });
  expect(job).toMatchObject({ code: 2, log: expect.stringMatching(remedy) });
});

const skipActionlint = !process.env.CI && spawnSync("actionlint", ["-version"]).status !== 0;

test.skipIf(skipActionlint)("actionlint accepts the Action, the manual's workflows and our own", () => {
  const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
  const manual = [...read("docs/guides/ci.md").matchAll(/```yaml\n(# \.github.*?)```/gs)];
  expect(manual).toHaveLength(3);
  // actionlint checks only the inputs of an action, so its steps are checked as those of a workflow.
  const inputs = Object.keys(ACTION.inputs).map((name) => [name, { type: "string" }]);
  const steps = {
    on: { workflow_call: { inputs: Object.fromEntries(inputs) } },
    jobs: { action: { "runs-on": "ubuntu-latest", steps: ACTION.runs.steps } },
  };
  const workflows = [stringify(steps), ...manual.map(([, text]) => text.replace(/OWNER\/\S+/, "./"))];
  const project = workspace({
    ".git/HEAD": "",
    "action.yml": read("action.yml"),
    ...Object.fromEntries(workflows.map((text, index) => [`.github/workflows/${index}.yml`, text])),
  });

  for (const cwd of [project.directory, ROOT]) {
    // The key `cache-mode` is newer than this version of actionlint.
    const result = spawnSync("actionlint", ["-ignore", 'key "cache-mode"'], { cwd, encoding: "utf8" });
    expect([result.status, result.stdout + result.stderr]).toEqual([0, ""]);
  }
});
