import { expect, it } from "vitest";
import { localProject } from "./support/boards.js";

const files = { "logs/server.log": "Export failed\n", "empty.txt": "", "screen.png": "PNG" };

it("attaches files to a new task and to a comment, and shows their names", async () => {
  const project = localProject({}, files);
  const flags = ["--attach", "logs/server.log", "--attach", "empty.txt"];
  const { stdout } = await project.run(["task", "add", "--title", "Export fails", ...flags]);
  expect(stdout).toContain("Added T-1 to To Do. Attached server.log, empty.txt.");
  await project.json(["task", "comment", "T-1", "See the picture", "--attach", "screen.png"]);
  const { attachments } = await project.json(["task", "show", "T-1"]);
  expect(attachments).toEqual(["server.log", "empty.txt", "screen.png"]);
});

it.each([
  ["missing.log", "there is no such file"],
  ["logs", "it is not a file"],
])("adds nothing when %s cannot be attached", async (path, reason) => {
  const project = localProject({}, files);
  const { stderr } = await project.run(["task", "add", "--title", "Export fails", "--attach", path]);
  expect(stderr).toContain(`Cannot attach ${path}: ${reason}`);
  expect(await project.json(["task", "list"])).toEqual([]);
});
