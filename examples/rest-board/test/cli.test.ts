import { mkdirSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { workspace } from "../../../apps/cli/test/support/cli.js";
import { COMPLETE, REPOSITORY } from "../../../apps/cli/test/support/soak.js";
import { startTracker } from "../tracker/server.js";

async function project() {
  const tracker = await startTracker();
  onTestFinished(() => tracker.close());
  const cli = workspace(REPOSITORY, { TRACKER_TOKEN: "demo" });
  mkdirSync(cli.path("node_modules"));
  symlinkSync(fileURLToPath(new URL("..", import.meta.url)), cli.path("node_modules/rest-board"), "junction");
  await cli.json(["init", "--yes", "--module", "rest-board", "--api-url", tracker.url, "--llm", "none"]);
  return cli;
}

it("takes a task from init to a hand-over, as an installed package", async () => {
  const cli = await project();
  const { id } = await cli.json(["task", "add", "--title", "Export invoices", "--description", COMPLETE]);
  await cli.json(["run"]);
  await cli.json(["task", "approve", id]);
  await cli.json(["run"]);
  expect(await cli.json(["task", "show", id])).toMatchObject({
    column: "Development",
    tags: ["Planned"],
    description: expect.stringContaining("**Branch:** `feature/export-invoices`"),
  });
});

it.each(["", "wrong"])("names the variable when the token is %j", async (token) => {
  const { code, stderr } = await (await project()).run(["run"], { env: { TRACKER_TOKEN: token } });
  expect(code).not.toBe(0);
  expect(stderr).toContain("TRACKER_TOKEN");
});
