import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { finish, round, step } from "../../../packages/agents-architect/test/support/loop.js";
import { strictServer } from "../../../packages/llm/test/support/strict-server.js";
import { workspace } from "./support/cli.js";

const SOURCE = "\uFEFFconst limit = 5;\r\nexport { limit };\r\n";
const read = step("s1", "read_file", { path: "src/a.ts" });
const edits = round(
  step("s1", "update_file", { path: "src/a.ts", oldText: "5;\nexport", newText: "9;\n\nexport" }),
  step("s2", "write_file", { path: "docs/new.md", content: "Hello\u001b[2J\n" }),
);

/** A folder with no config, and a model that gives `replies` in turn. */
async function setUp(replies: unknown[], files = {}) {
  const server = await strictServer((_, index) => replies[index]);
  const env = { ANTHROPIC_API_KEY: "dummy-anthropic-key", ANTHROPIC_BASE_URL: server.url };
  return { ...workspace({ "src/a.ts": SOURCE, ...files }, env), server };
}

test("it needs no config, shows each step before the next reply, and leaves no file behind", async () => {
  let release: (reply: object) => void;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const space = await setUp([round(read, step("s2", "read_file", { path: "nope.ts" })), held]);
  const asking = space.start(["ask", "What is the limit?"]);
  await asking.waitFor(/✓ read_file src\/a\.ts.*\n✗ read_file nope\.ts/);
  release(finish("It is 5."));
  expect(await asking.done).toMatchObject({
    code: 0,
    stdout: "It is 5.\n",
    stderr: expect.stringContaining("$0.0120 for 2 model calls"),
  });
  expect(readdirSync(space.directory)).toEqual(["src"]);
});

test("--json gives the answer and the steps, and a project's journal gets the spend", async () => {
  const space = await setUp([round(read), finish("It is 5.")], { ".joan-agents.json": { projectId: "p" } });
  expect(await space.json(["ask", "What is the limit?"], { cwd: "src" })).toMatchObject({
    answer: "It is 5.",
    steps: [
      {
        tool: "read_file",
        args: { path: "src/a.ts" },
        ok: true,
        observation: expect.stringContaining("= 5"),
      },
    ],
  });
  expect(space.read(".joan-agents/journal.jsonl").match(/"costUsd"/g)).toHaveLength(2);
});

test("--write --yes shows each diff, applies it, and keeps the file's line ends", async () => {
  const space = await setUp([edits, finish("Done.")]);
  const { code, stderr } = await space.run(["ask", "--write", "--yes", "Raise the limit"]);
  expect(code).toBe(0);
  expect(stderr).toMatch(/-const limit = 5;\n\+const limit = 9;.*✓ update_file.*\+Hello\\u001b/s);
  expect(space.read("src/a.ts")).toBe("\uFEFFconst limit = 9;\r\n\r\nexport { limit };\r\n");
  expect(space.read("docs/new.md")).toContain("Hello");
});

test.each([
  ["--write", /\+const limit = 9;.*no terminal.*--yes/s],
  ["--yes", /nothing without --write.*no tool "update_file"/s],
])("%s alone, with no terminal, writes nothing and says why", async (flag, why) => {
  const space = await setUp([edits, finish("Nothing was changed.")]);
  const { stderr } = await space.run(["ask", flag, "Raise the limit"], { input: "y\ny\n" });
  expect(stderr).toMatch(why);
  expect([space.read("src/a.ts"), existsSync(space.path("docs"))]).toEqual([SOURCE, false]);
});

test("empty plans end with a message and exit 1", async () => {
  const { code, stdout } = await (await setUp([round(), round()])).run(["ask", "--json", "?"]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    answer: expect.stringContaining("no answer"),
    answered: false,
    steps: [],
  });
});

test("the task's budget holds", async () => {
  const space = await setUp([], { ".joan-agents.json": { budget: { perTaskUsd: 0.001 } } });
  const { code, stderr } = await space.run(["ask", "?"]);
  expect([code, space.server.requests]).toEqual([1, []]);
  expect(stderr).toContain("perTaskUsd");
});

test("without a model it says what to set", async () => {
  const { code, stderr } = await workspace().run(["ask", "?"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("ANTHROPIC_API_KEY")]);
});
