import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { finish } from "../../../packages/agents-architect/test/support/loop.js";
import { strictServer } from "../../../packages/llm/test/support/strict-server.js";
import { FILLED_IN } from "../src/actions/demo/sample-backlog.js";
import { workspace } from "./support/cli.js";

test("demo goes from questions to a checked branch, whatever the user's setup, and leaves nothing behind", async () => {
  const cli = workspace(
    {
      ".joan-agents.json": "not the demo's business",
      "../home/.gitconfig": "[commit]\ngpgsign\n[gpg]\nprogram = false\n[core]\nexcludesFile = ~/ignore\n",
      "../home/ignore": "*.js\n",
    },
    { ANTHROPIC_API_KEY: "never-used", GIT_DIR: "elsewhere" },
  );
  const { code, stdout, stderr } = await cli.run(["demo"]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  const story = [
    /## Clarification Needed/,
    /Task ready for planning/,
    /Plan ready for review/,
    /Plan approved\.[^┌]*Blocked by[^┌]*T-2/i,
    /T-1 .*collides with T-5 in src\/invoices\.js/,
    /task next\n.*T-2/,
    /# Brief for task/,
    /falls short[^┌]*test\/totals\.test\.js/,
    /changes every planned file/,
    /Plans +3 written, 2 approved/,
    /Try next/,
  ].map((words) => stdout.search(words));
  expect(story).not.toContain(-1);
  expect(story).toEqual(story.toSorted((a, b) => a - b));
  expect(stdout.slice(story[1])).not.toContain("TBD");
  expect(stdout).not.toContain("\x1b");
  expect(readdirSync(cli.directory)).toEqual([".joan-agents.json"]);
  expect(readdirSync(cli.env.TMPDIR).sort()).toEqual([".gitconfig", "ignore"]);
});

test("demo without git says what it leaves out, and ends well", async () => {
  const { code, stdout, stderr } = await workspace({}, { PATH: "nowhere" }).run(["demo"]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toMatch(/# Brief for task.*Git could not be run.*Try next/s);
});

test("demo --json prints the board as it ends", async () => {
  const { tasks } = await workspace().json(["demo"]);
  expect(tasks.map(({ column, tags }) => `${column}: ${tags}`)).toEqual([
    "Development: Planned",
    "Development: Planned",
    "Analyse: Needs-Clarification",
    "To Do: Invalid",
    "Analyse: Plan-Pending-Approval",
  ]);
});

test("demo --serve runs the agents on the sample backlog behind the review page", async () => {
  const cli = workspace();
  const server = cli.start(["demo", "--serve"]);
  const [, url, token] = await server.waitFor(/(http:\/\/127\.0\.0\.1:\d+)\/#token=(\S+)/);
  await vi.waitFor(
    async () => {
      const reply = await fetch(`${url}/api/tasks`, { headers: { authorization: `Bearer ${token}` } });
      expect((await reply.json()).map(({ state }) => state).sort()).toEqual([
        "invalid",
        "needs-answer",
        "needs-answer",
        "needs-review",
        "needs-review",
      ]);
    },
    { timeout: 60_000 },
  );
  expect((await server.stop("SIGINT")).code).toBe(0);
  expect(readdirSync(cli.env.TMPDIR)).toEqual([]);
});

// The author's criteria must be kept, and the plan below covers one criterion.
const CRITERION = FILLED_IN.split("\n- ").slice(1).join(" ");
const READY = { verdict: "ready", score: 0.9, criteria: [CRITERION], assumptions: [] };
const UNCLEAR = { verdict: "unclear", score: 0.3, questions: [{ text: "Which currency?" }] };
const INVALID = { verdict: "invalid", score: 0, reason: "It makes no sense." };
const files = [{ path: "src/totals.js", action: "change" }];
const PLAN = {
  overview: "Round once, at the end.",
  analysis: "The cause is in `src/totals.js`.",
  subtasks: [
    { id: "DEV-1", text: "Round the result", dependsOn: [], files, covers: ["AC-1"] },
    { id: "TEST-1", text: "Test the rounding", dependsOn: ["DEV-1"], files, covers: ["AC-1"] },
  ],
  notes: "Run npm test.",
};
const evidence = [{ path: "src/totals.js", line: 4, quote: "Math.round" }];
const FINDINGS = { criteria: [{ id: "AC-1", status: "met", reason: "It rounds.", evidence }] };

/** Runs `demo --llm` against a mock server, whose analyst gives `verdict` for the text of each request. */
async function demoWithModel(verdict: (request: string) => object) {
  const { url } = await strictServer(({ body }) => {
    const schema = JSON.stringify(body.output_config);
    if (schema.includes('"subtasks"')) return finish(PLAN);
    return finish(schema.includes('"concerns"') ? FINDINGS : verdict(JSON.stringify(body.messages)));
  });
  const cli = workspace({}, { ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: url });
  const result = await cli.run(["demo", "--llm", "anthropic"]);
  expect(readdirSync(cli.env.TMPDIR)).toEqual([]);
  return result;
}

test("demo --llm has the user's model ask, plan and check, and answers a second round of questions", async () => {
  const { code, stdout, stderr } = await demoWithModel((request) =>
    request.includes("simplest behaviour") ? READY : UNCLEAR,
  );
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toMatch(/Which currency.*Round once.*Plan approved.*It rounds.*Cost +\$0\.\d*[1-9]/s);
});

test("demo --llm says so when the model leaves nothing to build", async () => {
  const { code, stdout } = await demoWithModel(() => INVALID);
  expect(code).toBe(0);
  expect(stdout).toMatch(/T-2 has no approved plan.*It makes no sense.*Try next/s);
});

test.each([
  [["--llm", "anthropic"], "ANTHROPIC_API_KEY"],
  [["--llm", "openai"], "--model"],
  [["--llm", "openai", "--model", "small"], "OPENAI_BASE_URL"],
  [["--model", "small"], "--llm"],
])("demo %j names what is missing", async (flags, missing) => {
  const { code, stdout, stderr } = await workspace().run(["demo", ...flags]);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toContain(missing);
});
