import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { finish, round, step } from "../../../packages/agents-architect/test/support/loop.js";
import {
  apiError,
  claudeEnvironment,
  mockApi,
  skipClaudeCode,
  structured,
  toolCall,
} from "../../../packages/llm/test/support/claude-code.js";
import { CLI } from "./support/cli.js";
import { localProject } from "./support/serve.js";

const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));
const verdict = { verdict: "ready", score: 0.9, criteria: ["One row for each invoice"], assumptions: [] };
const subtask = (id: string, path: string) => ({
  id,
  text: `Work on ${path}`,
  dependsOn: [],
  files: [{ path, action: "change" }],
  covers: ["AC-1"],
});
const plan = {
  overview: "Add a CSV writer.",
  analysis: "Invoices are in `src/invoices.ts`.",
  subtasks: [subtask("DEV-1", "src/invoices.ts"), subtask("TEST-1", "test/invoices.test.ts")],
  notes: "Run the tests.",
  changes: null,
};

async function projectWithTask(description = "As CSV.") {
  const project = await localProject();
  const { id } = await project.json([
    "task",
    "add",
    "--title",
    "Export invoices",
    "--description",
    description,
  ]);
  return { ...project, id, show: () => project.json(["task", "show", id]) };
}

describe.skipIf(skipClaudeCode)("Claude Code as the model", () => {
  test("takes a task to a plan, runs no hook, and sends no file that the task names", async () => {
    const replies = [
      { reply: verdict },
      round(step("s1", "read_file", { path: "src/invoices.ts" })),
      finish(plan),
    ];
    const api = await mockApi((_, index) => structured(replies[index]));
    const env = { ...claudeEnvironment().env, ...api.env };
    const [privateFile, hookRan] = [join(env.HOME, "private.txt"), join(env.HOME, "hook-ran")];
    writeFileSync(privateFile, "The private words");
    const project = await projectWithTask(`As CSV. See @${privateFile} for more.`);
    const hook = [{ hooks: [{ type: "command", command: `touch ${hookRan}` }] }];
    const settings = { hooks: { SessionStart: hook, UserPromptSubmit: hook } };
    project.write(".claude/settings.json", settings);
    mkdirSync(join(env.HOME, ".claude"));
    writeFileSync(join(env.HOME, ".claude/settings.json"), JSON.stringify(settings));
    writeFileSync(join(env.HOME, ".claude/CLAUDE.md"), "The private words");

    await project.json(["init", "--llm", "claude-code"], { env });
    expect((await project.run(["doctor"], { env })).stdout).toMatch(
      /Claude Code [\d.]+ is installed.*API key/,
    );
    expect(await project.json(["run"], { env })).toMatchObject({
      architect: { plansCreated: 1 },
      spend: { calls: 3, costUsd: expect.closeTo(0.015, 6) },
    });
    const sent = JSON.stringify(api.requests);
    expect(sent).toContain(`@${privateFile}`);
    expect(sent).not.toContain("The private words");
    expect(existsSync(hookRan)).toBe(false);

    // The program does both when it is started in the usual way, so the two checks above can fail.
    const plain = await mockApi(() => ({ text: "Done." }));
    await claudeIn(project.directory, { ...env, ...plain.env })("-p", `See @${privateFile}`);
    expect(JSON.stringify(plain.requests)).toContain("The private words");
    expect(existsSync(hookRan)).toBe(true);
  });

  test("pauses no task when the plan's limit is reached", async () => {
    const api = await mockApi(() =>
      apiError(429, "rate_limit_error", "Limit reached", {
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-reset": String(Math.floor(Date.now() / 1000) + 7200),
      }),
    );
    const login = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy-token" };
    const env = { ...claudeEnvironment().env, ...api.env, ...login };
    const project = await projectWithTask();
    await project.json(["init", "--llm", "claude-code"], { env });
    const { code, stdout, stderr } = await project.run(["run"], { env });
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("plan's usage limit")]);
    expect(api.requests).toHaveLength(1);
    expect(await project.show()).toMatchObject({ tags: [], comments: [] });
  });
});

/** Runs the real program as a user would, and resolves with what it prints. */
function claudeIn(cwd: string, env: NodeJS.ProcessEnv) {
  return async (...args: string[]) => {
    const options = { cwd, env: { ...env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" } };
    const running = promisify(execFile)("claude", args, options);
    running.child.stdin?.end();
    return (await running).stdout;
  };
}

describe.skipIf(skipClaudeCode)("the plugin", () => {
  test.each([".", "plugin"])("the manifest in %s passes `claude plugin validate`", async (folder) => {
    const claude = claudeIn(REPOSITORY, claudeEnvironment().env);
    expect(await claude("plugin", "validate", "--strict", folder)).toContain("passed");
  });

  test("installs from this repository, and its analyst's skill takes a task to Ready", async () => {
    const project = await projectWithTask();
    const server = "mcp__plugin_joan-agents_joan-agents";
    const api = await mockApi(({ body }, index) => {
      const version = /version[\\":\s]+([\w.-]+)/.exec(JSON.stringify(body.messages.slice(2)))?.[1];
      return [
        toolCall(`${server}__list_work`, { agent: "ba", waitSeconds: 1 }),
        toolCall(`${server}__get_brief`, { id: project.id }),
        toolCall(`${server}__submit_verdict`, { id: project.id, version, verdict }),
        { text: "One task is ready." },
      ][index];
    });
    const { bin, env } = claudeEnvironment();
    writeFileSync(join(bin, "joan-agents"), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, {
      mode: 0o755,
    });
    const claude = claudeIn(project.directory, { ...env, ...api.env });

    await claude("plugin", "marketplace", "add", REPOSITORY);
    await claude("plugin", "install", "joan-agents@joan-agents");
    const printed = await claude("-p", "/joan-agents:ba --loop --max-idle 3", "--allowedTools", server);
    expect(printed).toContain("One task is ready.");
    expect(JSON.stringify(api.requests[0].body)).toMatch(/Act as the Business Analyst.*--loop --max-idle 3/);
    expect(await project.show()).toMatchObject({ tags: ["Ready"] });
  });
});
