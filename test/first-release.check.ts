// Whatever was written against the first release must keep working. fixtures/first-release holds that release's
// api/ reports and the fields that its CLI printed. Unlike api/, it is never regenerated.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { emptyFolder, typescriptProject } from "./support/folder.js";
import { collectJsonFields } from "./support/json-fields.js";
import { LIBRARIES, ROOT, read } from "./support/repository.js";

const RELEASE = "test/fixtures/first-release";
const CLI = join(ROOT, "apps/cli/dist/index.js");

const linesOf = (...path: string[]) =>
  read(...path)
    .trimEnd()
    .split("\n");

/** A module that compiles only while each export of a report, and each member of its interfaces, still exists. */
function useEveryExport(report: string[]): string {
  const uses: string[] = [];
  let owner: string | undefined;
  for (const line of report) {
    const [, kind, name, generic] = /^export (?:abstract )?(\w+) (\w+)?(<)?/.exec(line) ?? [];
    const member = /^ {2}(?:readonly )?(\w+)\??[:(<]/.exec(line)?.[1];
    const type = `released.${name}${generic ? "<never>" : ""}`;
    if (!line.startsWith(" ")) owner = kind === "interface" ? type : undefined;
    if (kind === "interface" || kind === "type") uses.push(type);
    else if (kind) uses.push(`typeof released.${kind === "default" ? kind : name}`);
    else if (owner && member) uses.push(`${owner}["${member}"]`);
  }
  return `import type * as released from "${report[0]?.slice(3)}";\nexport type Uses = [\n${uses.join(",\n")}\n];\n`;
}

describe("the libraries", () => {
  const project = typescriptProject();
  let compiled: unknown;

  beforeAll(async () => {
    await project.setUp(LIBRARIES.map(({ tarball }) => tarball));
    for (const file of ["adapter.ts", "program.ts"]) project.write(`src/${file}`, read(RELEASE, file));
    for (const file of readdirSync(join(ROOT, RELEASE, "api/exports")))
      project.write(`src/${file}.ts`, useEveryExport(linesOf(RELEASE, "api/exports", file)));
    compiled = await project.compile();
  });

  test("still have every export and member, and compile the program and the adapter", () => {
    expect(compiled).toEqual({ status: 0, stdout: "", stderr: "" });
  });

  test("run the program, whose tasks reach the hand-over", async () => {
    expect(JSON.parse(await project.run("node", "out/program.js"))).toEqual(["Build", "Build"]);
  });

  test("give an adapter that the CLI loads", async () => {
    const { created } = JSON.parse(
      await project.run("node", CLI, "init", "--module", "./out/adapter.js", "--json"),
    );
    expect(created.columns).toEqual(["To Do", "Analyse", "Development"]);
  });
});

/** Each command with its required arguments, and each flag with its command. A value's name is free to change. */
function commandFacts(lines: string[]): string[] {
  let command = "";
  return lines.flatMap((line) => {
    const bare = line.replace(/<[^>]*>/g, "<>").replace(/ \[[^\]]*\]/g, "");
    if (line.startsWith(" "))
      return bare
        .trim()
        .split(", ")
        .map((flag) => `${command} ${flag}`);
    command = bare.replace(/ <>/g, "");
    return bare;
  });
}

/** Each key with each type that it accepts, and with its default. */
function configFacts(lines: string[]): string[] {
  return lines.flatMap((line) => {
    const [key, types = "", fallback] = line.split(/: | = /);
    return [
      ...types.split(" | ").map((type) => `${key}: ${type}`),
      ...(fallback ? [`${key} = ${fallback}`] : []),
    ];
  });
}

/** Each tool with its required parameters, and each parameter with its tool. */
function toolFacts(lines: string[]): string[] {
  return lines.flatMap((line) => {
    const [tool, ...parameters] = line.split(/[(), ]+/).filter(Boolean);
    const required = parameters.filter((name) => !name.endsWith("?"));
    return [`${tool}(${required.sort()})`, ...parameters.map((name) => `${tool}: ${name}`)];
  });
}

// api.check.ts holds api/ to what the built packages do.
test.each([
  ["commands.txt", commandFacts],
  ["config.txt", configFacts],
  ["mcp-tools.txt", toolFacts],
  ["routes.txt", (lines: string[]) => lines],
])("api/%s keeps all that was released", (file, factsIn) => {
  const current = factsIn(linesOf("api", file));
  // A key that now takes any string still takes each one that was listed.
  const holds = (fact: string) =>
    current.includes(fact) || current.includes(fact.replace(/: "\w+"$/, ": string"));
  expect(factsIn(linesOf(RELEASE, "api", file)).filter((fact) => !holds(fact))).toEqual([]);
});

describe("--json", () => {
  const folder = emptyFolder();
  test("keeps every released field", async () => {
    const current = await collectJsonFields(CLI, folder);
    expect(linesOf(RELEASE, "json-fields.txt").filter((field) => !current.includes(field))).toEqual([]);
  });
});
