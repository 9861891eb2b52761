import { existsSync, symlinkSync } from "node:fs";
import { type AskOptions, ask, defineTool, type ProposedEdit } from "@joan-agents/agents-architect";
import { estimateTokens, scripted } from "@joan-agents/llm";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { finish, repository, round, step } from "./support/loop.js";

type Call = [tool: string, args: unknown];

/** Runs each call as one step of a round. */
async function run(options: Omit<AskOptions, "model">, ...calls: Call[]) {
  const model = scripted([round(...calls.map((call, at) => step(`s${at}`, ...call))), finish("Done.")]);
  const { steps } = await ask("?", { ...options, model });
  return Object.assign(steps, { model });
}

const token = `ghp_${"aB3x".repeat(9)}`;

describe("reading", () => {
  test.each<Call>([
    ["read_file", { path: "src/keys.ts", startLine: 2 }],
    ["read_file", { path: "src/keys.ts", startLine: 9 }],
    ["grep", { pattern: "MIIE|afterTheKey", path: "src/keys.ts" }],
  ])("%s hides a private key whose header it does not show", async (tool, args) => {
    const body = `MIIE${"v9Qx".repeat(15)}\n`.repeat(3);
    const key = `-----BEGIN PRIVATE KEY-----\n${body}-----END PRIVATE KEY-----`;
    const quoted = key.replaceAll("\n", '\\n" +\n  "');
    const source = `const key = \`${key}\`;\nconst quoted = "${quoted}";\nconst aLongNameThatComesafterTheKey = 1;\n`;
    const [result] = await run(await repository({ "src/keys.ts": source }), [tool, args]);
    expect(result.observation).toContain("aLongNameThatComesafterTheKey");
    expect(result.observation).not.toContain("v9Qx");
  });

  test.each<[...Call, string]>([
    ["list_files", { path: "./src/" }, "src/auth.ts\nsrc/invoice.ts"],
    ["list_files", {}, "test/invoice.test.ts"],
    ["find_relevant_files", { query: "sign in" }, "src/auth.ts: "],
    ["grep", { pattern: "(?i)INVOICE", path: null, glob: "*.test.ts" }, "test/invoice.test.ts\n1: // Tests"],
    [
      "grep",
      { pattern: "cents: n", context: 1 },
      "src/invoice.ts\n1- export interface Invoice {\n2:   cents: number;\n3- }",
    ],
    ["read_file", { path: "src/invoice.ts", outline: true }, "1-3 Invoice\n4-4 totalOf"],
    ["read_file", { path: "src/invoice.ts", definition: "Invoice" }, "lines 1-3 of 4"],
    ["grep", { pattern: "signIn", path: "test" }, "No line matches."],
    [
      "read_file",
      { path: "src/invoice.ts", startLine: 2, endLine: 3 },
      "lines 2-3 of 4\n2\t  cents: number;\n3\t}",
    ],
  ])("%s %j", async (tool, args, expected) => {
    const [result] = await run(await repository(), [tool, args]);
    expect(result).toMatchObject({ ok: true, observation: expect.stringContaining(expected) });
  });

  test.each<[...Call, string]>([
    [
      "run_shell",
      { command: "ls" },
      "The tools are list_files, find_relevant_files, grep, read_file, git_log, git_search, git_show.",
    ],
    ["constructor", {}, "no tool"],
    ["write_file", { path: "new.txt", content: "x" }, "no tool"],
    ["read_file", { file: "README.md" }, "args.path"],
    ["read_file", null, "Bad arguments"],
    ["read_file", { path: "src/nope.ts" }, "src/nope.ts"],
    ["read_file", { path: "src/invoice.ts", definition: "taxOf" }, "Its outline:\n1-3 Invoice"],
    ["list_files", { path: "sr" }, "nothing to list"],
    ["grep", { pattern: "(" }, "unclosed group"],
  ])("%s %j is a failed step, and needs no repair", async (tool, args, expected) => {
    const steps = await run(await repository(), [tool, args]);
    expect(steps[0]).toMatchObject({ ok: false, observation: expect.stringContaining(expected) });
    expect(steps.model.calls).toHaveLength(2);
  });

  test("a huge file, a long line, a common word and a full folder are cut visibly", async () => {
    const crowd = Array.from({ length: 400 }, (_, at) => [`crowd/${"long-name-".repeat(6)}${at}.txt`, ""]);
    const files = { "big.txt": "the line\n".repeat(50_000), "min.js": "x".repeat(500_000) };
    const steps = await run(
      await repository({ ...files, ...Object.fromEntries(crowd) }),
      ["read_file", { path: "big.txt" }],
      ["read_file", { path: "min.js" }],
      ["grep", { pattern: "the" }],
      ["list_files", { path: "crowd" }],
    );
    for (const { observation } of steps) {
      expect(observation).toContain("left out");
      expect(estimateTokens(observation)).toBeLessThanOrEqual(6000);
    }
    const [, last, next] = /\n(\d+)\tthe line\n.*startLine (\d+)/.exec(steps[0].observation);
    expect(Number(next)).toBe(Number(last) + 1);
  });

  test("a file with many matches does not hide the files after it", async () => {
    const repo = await repository({
      "a.txt": `needle ${"hay ".repeat(60)}\n`.repeat(500),
      "z.txt": "needle\n",
    });
    const [result] = await run(repo, ["grep", { pattern: "needle" }]);
    expect(result.observation).toMatch(/^a\.txt.*\n\nz\.txt\n1: needle\n.*left out/s);
  });

  test("a long output gets the room that the round's short ones do not need", async () => {
    const repo = await repository({ "long.txt": "the line\n".repeat(1000) });
    const short = Array.from({ length: 7 }, (_, at): Call => ["grep", { pattern: `absent${at}` }]);
    const [long] = await run(repo, ["read_file", { path: "long.txt" }], ...short);
    expect(long.observation).toContain("lines 1-1000 of 1000");
  });

  test("an ignored .env and a link out of the repository are refused by list, grep and read", async () => {
    const repo = await repository({
      ".gitignore": ".env\n",
      ".env": "PIN=hidden-1",
      "../out/file.txt": "PIN=hidden-2",
    });
    symlinkSync(repo.path("../out/file.txt"), repo.path("link.txt"));
    for (const path of [".env", "link.txt", "../out/file.txt"]) {
      const steps = await run(
        repo,
        ["list_files", { path }],
        ["grep", { pattern: "PIN", path }],
        ["read_file", { path }],
        ["grep", { pattern: "PIN", glob: "*" }],
      );
      expect(steps.map(({ ok }) => ok)).toEqual([false, false, false, true]);
      expect(JSON.stringify([steps, steps.model.calls])).not.toContain("hidden-");
    }
  });

  test("a token in an ordinary file is masked", async () => {
    const repo = await repository({ "src/ci.ts": `const token = "${token}";\n` });
    const steps = await run(repo, ["read_file", { path: "src/ci.ts" }], ["grep", { pattern: "token" }]);
    expect(steps.every(({ observation }) => observation.includes("[secret masked]"))).toBe(true);
    expect(JSON.stringify([steps, steps.model.calls])).not.toContain(token);
  });
});

test("a tool of the user's own is described, checked and masked like the others", async () => {
  const owner = defineTool({
    description: "who owns a path.",
    args: z.object({ path: z.string() }),
    run: async ({ path }) => `Payments owns ${path}, with ${token}`,
  });
  const repo = await repository();
  const steps = await run({ ...repo, tools: { owner } }, ["owner", { path: "src" }], ["owner", {}]);
  expect(steps.model.calls[0].system).toContain("- `owner` `{path}`: who owns a path.");
  expect([...steps]).toMatchObject([
    { ok: true, observation: "Payments owns src, with [secret masked]" },
    { ok: false, observation: expect.stringContaining("args.path") },
  ]);
  await expect(run({ ...repo, tools: { grep: owner } })).rejects.toThrow('already has a tool "grep"');
});

test("arguments that come as pairs of strings get the types that the tool declares", async () => {
  const echo = defineTool({
    description: "its arguments.",
    args: z.object({
      code: z.string(),
      count: z.int(),
      labels: z.array(z.enum(["bug", "chore"])).describe("to filter by."),
      since: z.string().nullable(),
      limit: z.int().nullish(),
    }),
    run: async (args) => JSON.stringify(args),
  });
  const pairs = (args: object) => Object.entries(args).map(([name, value]) => ({ name, value }));
  const steps = await run(
    { ...(await repository()), tools: { echo } },
    ["echo", pairs({ code: "42", count: "42", labels: '["bug"]', limit: "" })],
    ["echo", pairs({ code: "x", count: "many", labels: "[]" })],
  );
  expect(steps[0]).toMatchObject({ ok: true, args: { code: "42", count: 42, labels: ["bug"], since: null } });
  expect(steps[1]).toMatchObject({ ok: false, observation: expect.stringContaining("args.count") });
  expect(steps.model.calls[0].system).toMatch(/since\?, limit\?.*`labels`: to filter by\..*"bug","chore"/s);
});

describe("editing", () => {
  const rename: Call = ["update_file", { path: "src/auth.ts", oldText: "signIn", newText: "logIn" }];
  const create: Call = ["write_file", { path: "docs/new.md", content: "Hello\n" }];

  test("each diff is confirmed before its file changes, and a read afterwards is fresh", async () => {
    const repo = await repository();
    const diffs: string[] = [];
    const confirmEdit = ({ diff }: ProposedEdit) => {
      diffs.push(diff);
      return !existsSync(repo.path("docs/new.md"));
    };
    const look: Call = ["read_file", { path: "src/auth.ts" }];
    const steps = await run({ ...repo, confirmEdit }, look, rename, look, create);
    expect(diffs).toEqual([
      "--- a/src/auth.ts\n+++ b/src/auth.ts\n@@ -1,1 +1,1 @@\n-export function signIn() {}\n+export function logIn() {}\n",
      "--- /dev/null\n+++ b/docs/new.md\n@@ -0,0 +1,1 @@\n+Hello\n",
    ]);
    expect(steps[2].observation).toContain("logIn");
    expect(repo.read("docs/new.md")).toBe("Hello\n");
  });

  test("a declined edit changes nothing, and is not asked about twice", async () => {
    const repo = await repository();
    let asked = 0;
    const steps = await run({ ...repo, confirmEdit: () => ++asked < 0 }, rename, rename, create);
    expect([asked, ...steps.map(({ ok }) => ok)]).toEqual([2, false, false, false]);
    expect(repo.read("src/auth.ts")).toContain("signIn");
    expect(existsSync(repo.path("docs"))).toBe(false);
  });

  test.each<Call>([
    ["update_file", { path: "src/invoice.ts", oldText: "export", newText: "" }],
    ["update_file", { path: "src/invoice.ts", oldText: "absent", newText: "" }],
    ["write_file", { path: "../beside.txt", content: "x" }],
    ["write_file", { path: ".git/hooks/pre-commit", content: "x" }],
    ["write_file", { path: ".env", content: "x" }],
    ["write_file", { path: "src/ci.ts", content: 'const token = "[secret masked]";\n' }],
  ])("%s %j fails without a question", async (...call) => {
    const repo = await repository({ "src/ci.ts": `const token = "${token}";\n` });
    let asked = 0;
    const [result] = await run({ ...repo, confirmEdit: () => ++asked > 0 }, call);
    expect([result.ok, asked]).toEqual([false, 0]);
  });

  test("a secret beside an edit stays in the file and out of the diff", async () => {
    const repo = await repository({ "src/ci.ts": `const token = "${token}";\nrun();\n` });
    let shown = "";
    const confirmEdit = ({ diff }: ProposedEdit) => {
      shown = diff;
      return true;
    };
    await run({ ...repo, confirmEdit }, [
      "update_file",
      { path: "src/ci.ts", oldText: "run", newText: "go" },
    ]);
    expect(shown).toContain("[secret masked]");
    expect(repo.read("src/ci.ts")).toBe(`const token = "${token}";\ngo();\n`);
  });
});
