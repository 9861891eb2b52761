import { execFileSync } from "node:child_process";
import { architect } from "@joan-agents/agents-architect";
import { businessAnalyst } from "@joan-agents/agents-ba";
import { memoryBoard } from "@joan-agents/board-memory";
import { boardClient } from "@joan-agents/core";
import { systemClock } from "@joan-agents/core/internal";
import { anthropic } from "@joan-agents/llm/anthropic";
import { startServer } from "@joan-agents/server";
import { expect, onTestFinished } from "vitest";
import { finish, repository } from "../../../../packages/agents-architect/test/support/loop.js";
import { setUp as setUpGitHub } from "../../../../packages/board-github/test/support/board.js";
import { setUp as setUpLinear } from "../../../../packages/board-linear/test/support/board.js";
import { Raw, strictServer } from "../../../../packages/llm/test/support/strict-server.js";
import { open } from "./browser.js";
import { until } from "./serve.js";

export const READY = {
  verdict: "ready",
  score: 0.9,
  criteria: ["One row for each invoice", "A header row"],
  assumptions: [],
};

export const asks = (...questions: object[]) => ({
  verdict: "unclear",
  score: 0.4,
  questions,
  recommendation: null,
});

export const subtask = (id: string, text: string, path: string, dependsOn: string[] = []) => ({
  id,
  text,
  dependsOn,
  files: [{ path, action: path === "src/invoice.ts" ? "change" : "create" }],
  covers: ["AC-1", "AC-2"],
});

export const PLAN = {
  overview: "Add a CSV writer.",
  analysis: "Invoices are in `src/invoice.ts`.",
  subtasks: [
    subtask("DEV-1", "Write all invoices as rows of a file", "src/invoice.ts"),
    subtask("DEV-2", "Add a download button", "src/button.ts", ["DEV-1"]),
    subtask("TEST-1", "Test the export", "test/csv.test.ts", ["DEV-2"]),
  ],
  notes: "Run the tests.",
  changes: null,
};

const BOARDS = {
  github: setUpGitHub,
  linear: setUpLinear,
  memory: async () => ({ board: { ...memoryBoard(), local: true } }),
};

/** The server rests for some seconds between reads of a tracker. `skip` passes over that. */
function hurriedClock() {
  let ahead = 0;
  return { clock: { ...systemClock, now: () => Date.now() + ahead }, skip: (ms = 5000) => (ahead += ms) };
}

/**
 * The server with both agents on a model stand-in, whose replies are `model.verdict` and `model.plan`. Either can be a
 * promise, or a whole HTTP reply. The board is a tracker's stand-in, or one in memory that counts as local.
 * With `files`, the code is a git repository that holds them too.
 */
export async function review(on: keyof typeof BOARDS, replies = {}, files?: Record<string, string>) {
  const { board, github } = await BOARDS[on]();
  await boardClient({ board }).setUp();

  const model = { verdict: READY, plan: PLAN, ...replies };
  const { url } = await strictServer(async ({ body }) => {
    // A text in place of the plan is the answer to a question about it.
    const isArchitect = typeof model.plan === "string" || JSON.stringify(body).includes("subtasks");
    const said = await (isArchitect ? model.plan : model.verdict);
    return said instanceof Raw ? said : isArchitect ? finish(said) : { reply: said };
  });
  const { codebase, path } = await repository(files);
  const git = (...args: string[]) =>
    execFileSync(
      "git",
      [
        "-C",
        path("."),
        "-c",
        "user.name=Dev",
        "-c",
        "user.email=dev@example.com",
        "-c",
        "commit.gpgsign=false",
        ...args,
      ],
      { encoding: "utf8" },
    ).trim();
  const commit = () => {
    git("add", "-A");
    git("commit", "-qm", "Change the shop");
    return git("rev-parse", "HEAD");
  };
  if (files) {
    git("init", "-qb", "main");
    commit();
  }
  const options = {
    codebase,
    model: anthropic({ apiKey: "dummy", baseUrl: url, model: "sonnet" }),
  };
  // The mock GitHub repository is public, and this temporary checkout has no remote to show that it is too.
  options.codebase = { ...options.codebase, public: true };
  const client = boardClient({ board, repository: codebase });
  const agents = [businessAnalyst(options), architect({ codebase: options.codebase, model: options.model })];
  const { clock, skip } = hurriedClock();
  const onEvent = ({ type }) => !board.local && type === "task" && skip();
  const server = await startServer({ board, agents, clock, onEvent, port: 0, name: "Shop" });
  onTestFinished(() => server.stop());

  async function api(path: string, body?: object, method = body ? "POST" : "GET") {
    const init = { method, headers: { Authorization: `Bearer ${server.token}` }, body: JSON.stringify(body) };
    const response = await fetch(`${server.url}/api${path}`, init);
    expect(response.ok, `${method} ${path}`).toBe(true);
    return response.status === 204 ? undefined : response.json();
  }
  const reaches = (id: string, shape: object) =>
    until(async () => expect(await api(`/tasks/${id}`)).toMatchObject(shape));
  async function add(state: string, title = "Export invoices") {
    const { id } = await api("/tasks", { title, description: "As CSV." });
    await reaches(id, { state });
    return id;
  }
  async function openTask(id: string, viewport?) {
    const tab = await open(`${server.url}/#/tasks/${id}`, viewport);
    await tab.page.goto(server.link);
    await tab.region("Next step").waitFor();
    return tab;
  }
  /** What people have posted on a task. */
  const said = async (id: string) =>
    (await client.show(id)).comments.flatMap(({ kind, body }) => (kind === "person" ? body : []));
  return { server, board, client, github, model, path, git, commit, skip, api, reaches, add, openTask, said };
}
