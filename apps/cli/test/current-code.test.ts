import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { parseConfig } from "@joan-agents/core/config";
import { describe, expect, test, vi } from "vitest";
import { REPO, startGitHub, tokenOf } from "../../../packages/board-github/test/support/server.js";
import { projectAt } from "../src/wiring/project.js";
import { openProjectJournal } from "../src/wiring/runner.js";
import { workspace } from "./support/cli.js";
import { COMPLETE, REPOSITORY } from "./support/soak.js";

const TITLE = "Export invoices as CSV";
const LOOP = ["run", "--loop", "--max-idle", "1"];

/** A team's repository in `origin`, a clone of it in `clone`, and a private board on a mock of GitHub. */
async function setUp() {
  const github = await startGitHub();
  await github.act("acme", "PATCH", "", { private: true });
  const config = {
    board: { type: "github", repo: REPO, apiUrl: github.apiUrl, writeIntervalMs: 0 },
    llm: { provider: "none" },
    codebase: { root: "clone" },
    settings: { pollingIntervalMinutes: 0.001 },
    workflow: { onlyTag: null },
  };
  const project = workspace({ ".joan-agents.json": config }, { GITHUB_TOKEN: tokenOf("acme") });
  const git = (folder: string, ...args: string[]) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
      cwd: project.path(folder),
      env: project.env,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  function push(files: object) {
    for (const [name, text] of Object.entries(files)) project.write(`origin/${name}`, text);
    git("origin", "init", "--initial-branch=main");
    git("origin", "add", "--all");
    git("origin", "commit", "--message", "Change");
    return git("origin", "rev-parse", "HEAD");
  }
  const first = push(REPOSITORY);
  git(".", "clone", "origin", "clone");
  await project.json(["init", "--yes"]);
  return { github, project, config, git, push, first };
}

describe("plans are made from current code", () => {
  test.each([[LOOP], [["serve", "--port", "0"]]])(
    "%j plans from the upstream, and changes no file",
    async (args) => {
      const { github, project, git, push, first } = await setUp();
      const newest = push({ "src/invoice-export.js": "export function exportInvoicesAsCsv() {}\n" });
      const id = await github.addIssue({ title: TITLE, body: COMPLETE });
      vi.stubEnv("TMPDIR", project.env.TMPDIR);
      const copies = () => readdirSync(project.env.TMPDIR).filter((name) => name.includes("checkout"));
      const command = project.start([...args, "--json"]);
      await command.waitFor(/plan-created/);
      expect(copies()).toHaveLength(1);
      await command.stop();

      const { plan } = await project.json(["task", "show", id]);
      expect(plan).toContain("src/invoice-export.js");
      expect(plan).toContain(newest.slice(0, 7));
      expect([git("clone", "rev-parse", "HEAD"), git("clone", "status", "--porcelain")]).toEqual([first, ""]);
      expect(copies()).toEqual([]);
    },
  );

  test("other commands say that they are behind, and the brief names a file that changed upstream", async () => {
    const { github, project, git, push } = await setUp();
    const id = await github.addIssue({ title: TITLE, body: COMPLETE });
    await project.json(["run"]);
    expect((await project.run(["task", "brief", id])).stdout).toContain("No planned file has changed");

    push({ "src/invoices.js": "// Rewritten.\n" });
    git("clone", "fetch");
    const behind = "1 commit behind origin/main";
    const brief = await project.run(["task", "brief", id]);
    expect(brief.stdout).toContain("`src/invoices.js` has changed");
    expect(brief.stdout).not.toContain("No planned file has changed");
    expect(brief.stdout).toContain("1 commit behind `origin/main`. Pull before you build.");
    expect(brief.stderr).toContain(behind);
    for (const args of [["run"], ["locate", TITLE], ["verify", id], ["status"], ["task", "next"]])
      expect((await project.run(args)).stderr).toContain(behind);
    expect((await project.run(["doctor"])).stdout).toContain(behind);
  });
});

test("configs with different tags run side by side, and one without a tag runs alone", async () => {
  const { github, project, config } = await setUp();
  const ids = {};
  for (const onlyTag of ["api", "web"]) {
    project.write(`${onlyTag}.json`, { ...config, workflow: { onlyTag } });
    const flags = ["--config", `${onlyTag}.json`];
    await project.json([...flags, "init", "--yes"]);
    ids[onlyTag] = (
      await project.json([
        ...flags,
        "task",
        "add",
        "--title",
        `${TITLE} for ${onlyTag}`,
        "--description",
        COMPLETE,
      ])
    ).id;
  }
  const FOREVER = ["run", "--loop", "--max-idle", "never", "--json"];
  const api = project.start(["--config", "api.json", ...FOREVER]);
  await api.waitFor(/plan-created/);
  expect(await github.labelsOf(ids.web)).not.toContain("Plan-Pending-Approval");

  const { tasks } = await project.json(["--config", "web.json", "run"]);
  expect(new Set(tasks.map(({ id }) => id))).toEqual(new Set([ids.web]));
  expect(await github.labelsOf(ids.web)).toContain("Plan-Pending-Approval");
  const refused = { code: 1, stderr: expect.stringContaining("already running") };
  expect(await project.run(["--config", "api.json", "run"])).toMatchObject(refused);
  expect(await project.run(["run"])).toMatchObject(refused);
  await api.stop();

  await project.start(FOREVER).waitFor(/"idle"/);
  expect(await project.run(["--config", "web.json", "run"])).toMatchObject(refused);
});

test("configs with different tags in one folder each have their own budget", async () => {
  const configFor = (onlyTag) => ({ board: { type: "sqlite" }, workflow: { onlyTag } });
  const project = workspace({
    "api.json": configFor("API"),
    "web.json": configFor("web"),
    "all.json": configFor(null),
  });
  const call = {
    at: new Date().toISOString(),
    model: "m",
    account: "a",
    inputTokens: 1,
    outputTokens: 1,
    failed: false,
  };
  const open = async (name: string) =>
    openProjectJournal(projectAt(project.directory, parseConfig(project.read(name)).config));
  await (await open("api.json")).record({ ...call, costUsd: 1 });
  await (await open("web.json")).record({ ...call, costUsd: 2 });
  // A line without a tag, such as one from an earlier release, counts for every config.
  await (await open("all.json")).record({ ...call, costUsd: 4 });
  const spent = async (name) => (await project.json(["--config", name, "status"])).spend.costUsd;
  expect([await spent("api.json"), await spent("web.json"), await spent("all.json")]).toEqual([5, 6, 7]);
});

test("task show, brief and next leave the open plans for the next command", async () => {
  const { github, project } = await setUp();
  const ids = [];
  for (const title of ["Export", "Sort", "Print", "Filter"])
    ids.push(await github.addIssue({ title: `${title} invoices`, body: COMPLETE }));
  await project.json(["run"]);
  const saved = project.path(".joan-agents/plans.json");
  for (const args of [["show", ids[0]], ["brief", ids[0]], ["next"]]) {
    rmSync(saved, { force: true });
    await project.json(["task", ...args]);
    expect(project.read(".joan-agents/plans.json")).toContain("src/invoices.js");
  }
});
