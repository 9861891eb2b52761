// The speed of `verify` without a model. The baseline is `git diff` plus one command that opens the board.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, localProject, node, run, withFolder } from "./support/processes.mjs";
import { against, medians } from "./support/rows.mjs";

const FILES = 2000;
const CHANGED = 500;
const TASK = {
  title: "Export invoices as CSV",
  description: `As an accountant I want to export invoices as CSV from \`src/invoices.js\`, so that I can close the books.

## Acceptance criteria
- The file has a header row, then one row for each invoice.
- An empty list gives only the header row.`,
};

const pathOf = (index) => `src/part${index % 50}/module${index}.js`;
const sourceOf = (index) =>
  Array.from({ length: 100 }, (_, line) => `export const value${line} = ${index * line};\n`).join("");

export function measure() {
  return withFolder(async (work) => {
    const root = join(work, "project");
    const env = { PATH: process.env.PATH, HOME: work };
    const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
    const git = (...args) => run("git", [...identity, ...args], { cwd: root, env });
    const cli = (...args) => node(root, [CLI, ...args], { env });
    function write(path, text, how = writeFileSync) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      how(join(root, path), text);
    }

    await localProject(root, [TASK]);
    write("src/invoices.js", "export function listInvoices() {}\n");
    for (let index = 0; index < FILES; index++) write(pathOf(index), sourceOf(index));
    await git("init", "--quiet", "--initial-branch=main");
    await git("add", "--all");
    await git("commit", "--quiet", "--message=Start");
    await cli("run");
    const [{ id }] = JSON.parse((await cli("task", "list", "--json")).stdout);
    await cli("task", "approve", id);
    await cli("run");

    await git(
      "switch",
      "--quiet",
      "--create",
      JSON.parse((await cli("task", "brief", id, "--json")).stdout).branch,
    );
    const planned = [...(await cli("task", "brief", id)).stdout.matchAll(/(?:New|Change): `(.+)`/g)];
    const paths = new Set(planned.map(([, path]) => path));
    for (let index = 0; paths.size < CHANGED; index++) paths.add(pathOf(index));
    for (const [index, path] of [...paths].entries()) {
      write(path, "export const changed = true;\n", appendFileSync);
      // Half of the change is committed, and half is not.
      if (index !== CHANGED / 2) continue;
      await git("add", "--all");
      await git("commit", "--quiet", "--message=Half");
    }

    const time = await medians(9, async () => {
      const { ms, stdout } = await cli("verify", "--json");
      if (JSON.parse(stdout).unplanned.length < CHANGED - planned.length)
        throw new Error("A change was not seen.");
      return { verify: ms, baseline: (await git("diff", "main")).ms + (await cli("task", "list")).ms };
    });
    return [against("verify, against git diff plus task list", 3, [time.verify, time.baseline, "ms"])];
  });
}
