// Behind `npm run bench`. Each group is a file here that exports `measure(inputs)` and returns rows.
import { statSync } from "node:fs";
import { register } from "node:module";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { describeMachine, heading, line } from "./support/report.mjs";
import { resultOf } from "./support/rows.mjs";

const INPUTS = {
  tree: "DIR is SymPy's source, such as /usr/lib/python3/dist-packages/sympy from Debian's python3-sympy",
  requirements: "FILE holds labelled tasks, as JSON Lines with id, title, body and ready",
  localisation: "FILE holds fixed issues, as JSON Lines with id, repo, title, body and files",
  repos: "DIR has a folder for each repo of those issues",
};

const GROUPS = {
  cli: { about: "--help and task list" },
  pass: { about: "A pass by rules over 500 and 5,000 tasks" },
  listing: { about: "The server lists 10,000 unchanged tasks again" },
  concurrency: { about: "200 tasks with a slow model" },
  locate: { about: "The speed of locate", needs: ["tree"] },
  "large-tree": { about: "A task in a repository of 5,000 and of 50,000 files" },
  verify: { about: "verify without a model, on a 500-file change" },
  requirements: { about: "The rules' verdicts", needs: ["requirements"] },
  localisation: { about: "The ranking of files", needs: ["localisation", "repos"] },
};

const HELP = `Usage: npm run bench -- [GROUP...] [--json] [inputs]

Groups (all by default):
${Object.entries(GROUPS)
  .map(([name, { about }]) => `  ${name.padEnd(14)}${about}`)
  .join("\n")}

Inputs (a group is skipped when its input is missing):
${Object.entries(INPUTS)
  .map(([name, about]) => `  --${name} ${about}`)
  .join("\n")}

Exits with 1 when a target is missed or a group fails.`;

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      ...Object.fromEntries(Object.keys(INPUTS).map((name) => [name, { type: "string" }])),
      json: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  const unknown = positionals.find((name) => !Object.hasOwn(GROUPS, name));
  if (unknown !== undefined) throw new Error(`There is no group "${unknown}".`);
  const { json, help, ...paths } = values;
  const inputs = {};
  for (const [name, path] of Object.entries(paths)) {
    // npm runs a script at the root, wherever it was called from.
    inputs[name] = resolve(process.env.INIT_CWD ?? "", path);
    if (!statSync(inputs[name], { throwIfNoEntry: false }))
      throw new Error(`--${name}: ${inputs[name]} does not exist.`);
  }
  return { json, help, inputs, groups: positionals.length > 0 ? positionals : Object.keys(GROUPS) };
}

async function rowsOf(group, inputs) {
  const { about, needs = [] } = GROUPS[group];
  const missing = needs
    .filter((name) => !inputs[name])
    .map((name) => `--${name} ${INPUTS[name].replace(" ", ", which ")}`);
  if (missing.length > 0)
    return [{ name: about, result: "skipped", detail: `Needs ${missing.join("; and ")}` }];
  try {
    const { measure } = await import(`./${group}.mjs`);
    return (await measure(inputs)).map((row) => ({ ...row, result: resultOf(row) }));
  } catch (error) {
    console.error(error);
    return [{ name: about, result: "failed", detail: error.message.split("\n")[0] }];
  }
}

async function main({ json, help, inputs, groups }) {
  if (help) return console.log(HELP);
  register("./support/load-sources.mjs", import.meta.url);
  const machine = describeMachine();
  const print = json ? console.error : console.log;
  const rows = [];
  print(heading(machine));
  for (const group of groups) {
    for (const row of await rowsOf(group, inputs)) {
      rows.push({ group, ...row });
      print(line(rows.at(-1)));
    }
  }
  const count = (wanted) => rows.filter(({ result }) => result === wanted).length;
  const ok = count("missed") + count("failed") === 0;
  print(
    `\n${["met", "missed", "failed", "skipped"].map((result) => `${count(result)} ${result}`).join(", ")}.`,
  );
  if (json) console.log(JSON.stringify({ ok, machine, rows }, null, 2));
  process.exitCode = ok ? 0 : 1;
}

let options;
try {
  options = readArguments();
} catch (error) {
  console.error(`${error.message}\n\n${HELP}`);
  process.exit(2);
}
await main(options);
