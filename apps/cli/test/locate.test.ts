import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { workspace } from "./support/cli.js";

const SHOP = {
  "shop/src/invoice.ts": "export function totalDue(discount: number) {}",
  "shop/src/private/rates.ts": "export const discount = 1;",
  "shop/src/mailer.ts": "export function sendReminder() {}",
};
const paths = (files: { path: string }[]) => files.map(({ path }) => path);
const lines = (...rows: object[]) => rows.map((row) => JSON.stringify(row)).join("\n");
const CASES = [
  { id: "a", repo: "shop", title: "totalDue is wrong", body: "", files: ["./src/invoice.ts"] },
  {
    id: "b",
    repo: "shop",
    title: "totalDue ignores the discount",
    body: "",
    files: ["src/private/rates.ts"],
  },
];

test("locate needs no config, and keeps its index out of the tree", async () => {
  const { json, run, path, env } = workspace(SHOP);
  // The codebase package asks Node for the home folder.
  vi.stubEnv("HOME", env.HOME);
  expect(
    await json(["locate", "totalDue ignores the discount", "--root", "shop", "--top", "1"]),
  ).toMatchObject([{ path: "src/invoice.ts", score: expect.any(Number), symbols: ["totalDue"] }]);
  expect((await run(["locate", "-"], { cwd: "shop", input: "sendReminder\nis late" })).stdout).toContain(
    "defines `sendReminder`",
  );
  expect(readdirSync(path("shop"))).toEqual(["src"]);
  expect(readdirSync(join(env.HOME, ".cache/joan-agents"))).toHaveLength(1);
});

test("locate obeys a config's root and exclusions, from any folder", async () => {
  const config = { board: { type: "sqlite" }, codebase: { root: "shop", exclude: ["src/private/"] } };
  const { json } = workspace({ ...SHOP, ".joan-agents.json": config });
  expect(paths(await json(["locate", "discount"], { cwd: "shop/src" }))).toEqual(["src/invoice.ts"]);
  expect(paths(await json(["locate", "discount", "--root", "shop/src"]))).toEqual(["invoice.ts"]);
});

test("locate explains no match, no text and no folder", async () => {
  const { run } = workspace(SHOP);
  expect(await run(["locate", "geraniums", "--json"])).toMatchObject({
    code: 0,
    stdout: "[]\n",
    stderr: expect.stringContaining("No file"),
  });
  expect((await run(["locate", " "])).code).toBe(2);
  expect(await run(["locate", "x", "--root", "absent"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not a folder"),
  });
});

test("eval localisation scores the ranking when there is no config", async () => {
  const { json, run } = workspace({ ...SHOP, "cases.jsonl": lines(...CASES) });
  const args = ["eval", "localisation", "cases.jsonl", "--repos", "."];
  expect(await json(args)).toEqual({
    method: "rules",
    ...{ count: 2, top1: 0.5, top5: 1, top10: 1, mrr: 0.75 },
    cases: [
      { id: "a", ranked: ["src/invoice.ts"] },
      { id: "b", ranked: ["src/invoice.ts", "src/private/rates.ts"] },
    ],
  });
  expect((await run(args)).stdout).toMatch(/shop +2 +50.0% +100.0%/);
});

test("eval localisation scores a configured model's plans, with the cost, up to a failure of the service", async () => {
  const subtask = (id: string, files: object[]) => ({ id, text: "Do it", dependsOn: [], covers: [], files });
  const subtasks = [
    subtask("DEV-1", [{ path: "src/private/rates.ts", action: "change" }]),
    subtask("TEST-1", []),
  ];
  const content = JSON.stringify({
    steps: [],
    result: { overview: "o", analysis: "a", notes: "n", subtasks },
  });
  const reply = {
    choices: [{ finish_reason: "stop", message: { role: "assistant", content } }],
    usage: { prompt_tokens: 1000, completion_tokens: 500 },
  };
  let requests = 0;
  const server = createServer((request, response) => {
    request.resume();
    const isDown = ++requests > 2;
    response.writeHead(isDown ? 401 : 200, { "content-type": "application/json" });
    response.end(JSON.stringify(isDown ? { error: { message: "Bad key" } } : reply));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());

  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const llm = { provider: "openai", baseUrl, prices: { local: { input: 2, output: 4 } } };
  const { run } = workspace({
    ...SHOP,
    ".joan-agents.json": { board: { type: "sqlite" }, llm, settings: { model: "local" } },
    "cases.jsonl": lines(...CASES, { ...CASES[0], id: "c" }),
  });
  const { code, stdout, stderr } = await run([
    "eval",
    "localisation",
    "cases.jsonl",
    "--repos",
    ".",
    "--json",
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    ...{ method: "local", count: 2, top1: 0.5, spend: { costUsd: expect.closeTo(0.008, 6) } },
    cases: ["a", "b"].map((id) => ({ id, ranked: ["src/private/rates.ts"] })),
  });
  expect(stderr).toContain("Stopped after 2 of 3 cases");
  expect(code).toBe(1);
});

test.each([
  [{ files: [] }, 'Line 2: a case needs "repo"'],
  [{ repo: "absent" }, 'no folder "absent"'],
])("eval localisation refuses a case with %j", async (fault, message) => {
  const { run } = workspace({ ...SHOP, "cases.jsonl": lines({ ...CASES[0] }, { ...CASES[1], ...fault }) });
  const { code, stderr } = await run(["eval", "localisation", "cases.jsonl", "--repos", "."]);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
});
