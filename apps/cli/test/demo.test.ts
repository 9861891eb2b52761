import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { workspace } from "./support/cli.js";

test("demo shows a question, an answer, a plan, a revision and an approval, and leaves nothing behind", async () => {
  const cli = workspace(
    { ".joan-agents.json": "not the demo's business" },
    { ANTHROPIC_API_KEY: "never-used" },
  );
  const { code, stdout, stderr } = await cli.run(["demo"]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  const story = [
    "## Clarification Needed",
    "clarified and marked Ready",
    "Plan ready for review.",
    "Revised plan for",
    "# Implementation Plan: Export invoices as CSV",
    "Plan approved. Task ready for implementation.",
    "Try next",
  ].map((words) => stdout.indexOf(words));
  expect(story).not.toContain(-1);
  expect(story).toEqual(story.toSorted((a, b) => a - b));
  expect(stdout).not.toContain("\x1b");
  expect([readdirSync(cli.directory), readdirSync(cli.env.TMPDIR)]).toEqual([[".joan-agents.json"], []]);
});

test("demo --json prints the board as it ends", async () => {
  const { tasks } = await workspace().json(["demo"]);
  expect(tasks.map(({ column, tags }) => `${column}: ${tags}`)).toEqual([
    "Development: Planned",
    "Analyse: Plan-Pending-Approval",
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
