// These tests put a shell script in the program's place. claude-code.e2e.ts runs the real one.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { claudeCode } from "@joan-agents/llm/claude-code";
import { expect, test, vi } from "vitest";
import { claudeEnvironment } from "./support/claude-code.js";

const request = { system: "Judge.", messages: [{ role: "user", text: "Hi" }], jsonSchema: {} };
const RECENT = '[ "$1" = --version ] && echo "2.10.0 (Claude Code)" && exit';

test.each([
  ['echo "2.1.99 (Claude Code)"', "not-found", /2\.1\.99 is too old.*claude update/],
  [`${RECENT}; echo "error: unknown option '--safe-mode'" >&2; exit 1`, "not-found", /too old.*safe-mode/],
  [`${RECENT}; echo "Out of memory" >&2; exit 3`, "unavailable", /exit 3: Out of memory/],
  ["echo Hello", "not-found", /printed no version/],
])("a program that runs `%s` fails with its true cause", async (script, kind, message) => {
  const { env } = claudeEnvironment(script);
  await expect(claudeCode({ model: "sonnet", env }).generate(request)).rejects.toMatchObject({
    kind,
    message: expect.stringMatching(message),
  });
});

test("a missing program is reported as not installed", async () => {
  const { env } = claudeEnvironment("");
  const model = claudeCode({ model: "sonnet", env: { ...env, PATH: env.HOME } });
  await expect(model.generate(request)).rejects.toThrow(/not installed.*npm install/);
});

test("the program starts in an empty folder, with its own log-in and no tracker's token", async () => {
  const result = '{"type":"result","is_error":false,"structured_output":{}}';
  const { env } = claudeEnvironment(`${RECENT}; env > ~/env; ls -A > ~/files; echo '${result}'`);
  const secrets = { GITHUB_TOKEN: "tracker", LINEAR_API_KEY: "tracker", NODE_OPTIONS: "tracker" };
  const given = { ...env, ...secrets, CLAUDE_CODE_OAUTH_TOKEN: "dummy", https_proxy: "http://127.0.0.1:9" };
  await claudeCode({ model: "sonnet", env: given }).generate(request);
  const seen = readFileSync(join(env.HOME, "env"), "utf8");
  expect(seen).not.toContain("tracker");
  expect(seen).toContain("CLAUDE_CODE_OAUTH_TOKEN=dummy");
  expect(seen).toContain("https_proxy=");
  expect(readFileSync(join(env.HOME, "files"), "utf8")).toBe("");
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test("the program is not started when its log-in would go to another machine over plain HTTP", async () => {
  const { env } = claudeEnvironment("touch ~/started");
  const model = claudeCode({
    model: "sonnet",
    env: { ...env, ANTHROPIC_BASE_URL: "http://gateway.invalid" },
  });
  await expect(model.generate(request)).rejects.toThrow(/ANTHROPIC_BASE_URL must be an https URL/);
  expect(readdirSync(env.HOME)).toEqual([]);
});

test("cancelling ends a program that ignores the request to stop", async () => {
  const { env } = claudeEnvironment(`${RECENT}; trap "" TERM; echo $$ > ~/pid; echo; exec sleep 60`);
  const controller = new AbortController();
  const onProgress = vi.fn(() => controller.abort(new Error("Stopped")));
  const reply = claudeCode({ model: "sonnet", env }).generate({
    ...request,
    signal: controller.signal,
    onProgress,
  });
  await expect(reply).rejects.toThrow("Stopped");
  const pid = Number(readFileSync(join(env.HOME, "pid"), "utf8"));
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});
