// How the cost of a task grows with the repository: the built CLI's Architect, by rules, on the local board.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, localProject, node, run, withFolder } from "./support/processes.mjs";
import { against } from "./support/rows.mjs";

const TASKS = 20;
/** A process indexes the tree for its first tasks. That happens once, so it is reported separately. */
const FIRST_TASKS = 10;

const THINGS = "invoice order customer refund coupon shipment report account basket payment".split(" ");
const ACTIONS = "export import validate render archive merge notify search audit schedule".split(" ");
const pick = (words, at) => words[at % words.length];

/** Each word of a task is in a tenth of the files or more, so every search has many matches to rank. */
async function writeRepository(root, count) {
  for (let at = 0; at < count; at++) {
    const [thing, action] = [pick(THINGS, at), pick(ACTIONS, Math.floor(at / 10))];
    const folder = join(root, `packages/p${Math.floor(at / 500)}/src/m${Math.floor(at / 20)}`);
    const name = `${action}_${thing}_${at}`;
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, `${name}${at % 7 === 0 ? ".test" : ""}.ts`),
      `/** Can ${action} each ${thing}. */\nexport function ${name}(rows) {\n  return rows.map((row) => row.total);\n}\n`,
    );
  }
  const identity = [
    "-c",
    "user.name=Bench",
    "-c",
    "user.email=bench@example.com",
    "-c",
    "commit.gpgsign=false",
  ];
  await run("git", ["init", "--quiet"], { cwd: root });
  await run("git", [...identity, "commit", "--quiet", "--allow-empty", "-m", "Export invoices"], {
    cwd: root,
  });
}

const tasks = Array.from({ length: FIRST_TASKS + TASKS }, (_, at) => {
  const [thing, action] = [pick(THINGS, at), pick(ACTIONS, Math.floor(at / 10))];
  return {
    title: `Let an accountant ${action} ${thing} rows for region ${at}`,
    description: `As an accountant, I want to ${action} each ${thing}, so that I can reconcile them.

Acceptance criteria:
- Each ${thing} gives one row with its total
- An empty list shows the message "Nothing to ${action}"`,
  };
});

function timesAt(count) {
  return withFolder(async (project) => {
    await writeRepository(join(project, "code"), count);
    await localProject(project, tasks, { codebase: { root: "code" } });
    await node(project, [CLI, "ba", "--json"]);
    const { stdout } = await node(project, [CLI, "architect", "--concurrency", "1", "--json"]);
    const { architect } = JSON.parse(stdout);
    if (architect.plansCreated !== tasks.length)
      throw new Error(`${architect.plansCreated} tasks got a plan.`);
    const times = readFileSync(join(project, ".joan-agents/journal.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .filter(({ outcome }) => outcome === "plan-created")
      .map(({ durationMs }) => durationMs);
    const sum = (some) => some.reduce((total, ms) => total + ms, 0);
    return { first: sum(times.slice(0, FIRST_TASKS)), each: sum(times.slice(FIRST_TASKS)) / TASKS };
  });
}

export async function measure() {
  const [small, large] = [await timesAt(5000), await timesAt(50_000)];
  return [
    against("A task at 50,000 files, against 5,000", 2, [large.each, small.each, "ms"]),
    against(`The first ${FIRST_TASKS} tasks, with the indexing`, undefined, [large.first, small.first, "ms"]),
  ];
}
