import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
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
    /task next\n.*T-2/,
    /# Brief for task/,
    /falls short[^┌]*test\/totals\.test\.js/,
    /changes every planned file/,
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
      ]);
    },
    { timeout: 60_000 },
  );
  expect((await server.stop("SIGINT")).code).toBe(0);
  expect(readdirSync(cli.env.TMPDIR)).toEqual([]);
});
