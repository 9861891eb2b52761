// Each reference page must name all that the code has, and nothing that it lacks.
import { readdirSync, readFileSync } from "node:fs";
import { memoryBoard } from "@joan-agents/board-memory";
import { configJsonSchema } from "@joan-agents/core/config";
import { startApp } from "@joan-agents/server";
import ts from "typescript";
import { describe, expect, test, vi } from "vitest";
import { createProgram } from "../../apps/cli/src/main.js";
import { builtInBoards } from "../../apps/cli/src/wiring/board.js";
import { pageRoutes } from "../../apps/server/src/page.js";
import base from "../../tsconfig.base.json" with { type: "json" };
import { entriesOf } from "../support/page.js";

const fromRoot = (path: string) => new URL(`../../${path}`, import.meta.url);
const without = (names: string[], others: string[]) => [...new Set(names)].filter((n) => !others.includes(n));

function expectSameNames(onPage: string[], inCode: string[]) {
  expect(inCode).not.toEqual([]);
  expect({ missingFromPage: without(inCode, onPage), notInCode: without(onPage, inCode) }).toEqual({
    missingFromPage: [],
    notInCode: [],
  });
}

describe("commands.md", () => {
  const entries = entriesOf("docs/reference/commands.md");
  const program = createProgram({});
  const below = (parent, prefix = "") =>
    parent.commands.flatMap((command) => [
      { name: prefix + command.name(), command },
      ...below(command, `${prefix}${command.name()} `),
    ]);
  const commands = below(program);
  const flagsOf = (command) => command.options.filter(({ hidden }) => !hidden).map(({ long }) => long);
  const flagsIn = (spans: string[]) => spans.join(" ").match(/(?<![\w-])--[a-z][\w-]*/g) ?? [];
  /** The words of `task add --title T` that come before its flags and arguments. */
  const commandIn = (span: string) =>
    /^(?:joan-agents )?([a-z][a-z-]*(?: [a-z][a-z-]*)*)(?: |$)/.exec(span)?.[1];
  const namedBy = ({ names }) => names.flatMap((name) => commandIn(name) ?? []);
  /** A row is about the command in its first cell. Anything else is about the commands in the nearest such heading. */
  const subjectsOf = (entry) =>
    [...entry.headings, entry].map(namedBy).findLast((names) => names.length > 0) ?? [];
  const groups = commands.filter(({ command }) => command.commands.length > 0).map(({ name }) => name);

  test("names every command", () => {
    const names = commands.map(({ name }) => name);
    expectSameNames(without(entries.flatMap(namedBy), [...groups, "help"]), without(names, groups));
  });

  test("gives each command's flags with that command", () => {
    const missing = commands.flatMap(({ name, command }) => {
      const spans = entries.filter((entry) => subjectsOf(entry).includes(name)).flatMap(({ spans }) => spans);
      return without(flagsOf(command), flagsIn(spans)).map((flag) => `${name} ${flag}`);
    });
    expect(missing).toEqual([]);
  });

  test("lists no flag with a command that does not take it", () => {
    const wrong = entries.flatMap((entry) => {
      const subjects = commands.filter(({ name }) => subjectsOf(entry).includes(name));
      const taken = [program, ...subjects.map(({ command }) => command)].flatMap(flagsOf);
      return without(flagsIn(entry.names), [...taken, "--help"]).map(
        (flag) => `${subjectsOf(entry)} ${flag}`,
      );
    });
    expect(wrong).toEqual([]);
  });

  test("names the global flags, and no flag that does not exist", () => {
    const flags = [program, ...commands.map(({ command }) => command)].flatMap(flagsOf);
    expectSameNames(flagsIn(entries.flatMap(({ spans }) => spans)), [...flags, "--help"]);
  });
});

describe("config.md", () => {
  const pathsIn = (schema, prefix = "") =>
    Object.entries(schema.properties ?? {}).flatMap(([key, child]) => [
      prefix + key,
      ...pathsIn(child, `${prefix}${key}.`),
    ]);

  test("names every key", async () => {
    const paths = pathsIn(configJsonSchema());
    const sections = paths.filter((path) => paths.some((other) => other.startsWith(`${path}.`)));
    const boardKeys = (await builtInBoards()).flatMap(([, { options }]) =>
      Object.keys(options.shape ?? {}).map((key) => `board.${key}`),
    );
    // The keys are in the tables whose first column is headed "Key". A heading can give their section.
    let isKeyTable = false;
    const named = entriesOf("docs/reference/config.md").flatMap(({ kind, text, names, headings }) => {
      isKeyTable = kind === "row" && (isKeyTable || text === "Key");
      if (!isKeyTable) return [];
      const prefixes = headings.findLast((heading) => heading.names.length > 0)?.names ?? [];
      return names.flatMap((name) =>
        paths.includes(name) || prefixes.length === 0 || prefixes.some((each) => name.startsWith(`${each}.`))
          ? name
          : prefixes.map((prefix) => `${prefix}.${name}`),
      );
    });
    // Each board's own keys are on its page, so they may be left out here.
    const optional = [...sections, ...without(boardKeys, paths), "$schema"];
    expectSameNames(without(named, optional), without(paths, optional));
  });
});

describe("http.md", () => {
  test("names every route", async () => {
    // The app does not expose its router, so the test watches it being put together.
    const mount = vi.spyOn(Object.getPrototypeOf(pageRoutes()), "route");
    await startApp({ board: memoryBoard(), agents: [], token: "a-token-that-is-long-enough" }).stop();
    const pageFiles = pageRoutes().routes.map(({ path }) => path);
    const routes = mount.mock.contexts
      .at(-1)
      .routes.filter(
        ({ method, path }) => method !== "ALL" && !path.endsWith("*") && !pageFiles.includes(path),
      )
      .map(({ method, path }) => `${method} ${path.replace(/:\w+/g, "ID")}`);
    const named = entriesOf("docs/reference/http.md")
      .flatMap(({ spans }) => spans.filter((span) => /^[A-Z]+ \//.test(span)))
      .map((span) => span.replace(/\?.*/, "").replace(/\/[A-Z]+\b/g, "/ID"));
    expectSameNames(
      without(
        named,
        pageFiles.map((path) => `GET ${path}`),
      ),
      routes,
    );
  });
});

const statementsOf = (path: string) =>
  ts.createSourceFile(path, readFileSync(fromRoot(path), "utf8"), ts.ScriptTarget.Latest).statements;

function exportsOf(path: string): string[] {
  return statementsOf(path).flatMap((statement) => {
    if (ts.isExportDeclaration(statement))
      return statement.exportClause.elements.map(({ name }) => name.text);
    if (ts.isExportAssignment(statement)) return "default";
    if (!statement.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword)) return [];
    return (statement.declarationList?.declarations ?? [statement]).map(({ name }) => name.text);
  });
}

const declarationOf = (path: string, name: string) =>
  statementsOf(`packages/core/src/${path}`).find((statement) => statement.name?.text === name);
const membersOf = (path: string, name: string): string[] =>
  declarationOf(path, name).members.map((member) => member.name.text);

/** The names that a page lists below a heading: in the first column of a table, or in a paragraph of types. */
function listedBelow(page: string, isWanted: (heading: string) => boolean): string[] {
  return entriesOf(page)
    .filter(({ kind, headings }) => kind !== "heading" && isWanted(headings.at(-1).text))
    .flatMap(({ text, names, spans }) => (text.startsWith("Types:") ? spans : names))
    .map((name) => /^(?:new )?([\w-]+)/.exec(name)[1]);
}

describe("sdk.md", () => {
  const page = "docs/reference/sdk.md";
  const entryPoints = Object.entries(base.compilerOptions.paths)
    .flatMap(([name, [path]]) =>
      name.includes("*")
        ? readdirSync(fromRoot("packages")).map((folder) =>
            [name, path].map((each) => each.replace("*", folder)),
          )
        : [[name, path]],
    )
    .filter(([name]) => !name.endsWith("/internal"));

  test("has a section for every entry point", () => {
    const headings = entriesOf(page).filter(({ kind }) => kind === "heading");
    expectSameNames(
      headings.flatMap(({ names }) => names.filter((name) => name.startsWith("@"))),
      entryPoints.map(([name]) => name),
    );
  });

  test.each(entryPoints)("names every export of %s", (name, path) => {
    expectSameNames(
      listedBelow(page, (heading) => heading === `\`${name}\``),
      exportsOf(path),
    );
  });

  test("names every method of the client", () => {
    expectSameNames(
      listedBelow(page, (heading) => heading === "The client"),
      membersOf("client/types.ts", "WorkflowClient"),
    );
  });

  test("gives every event with its own fields", () => {
    const literalsIn = (node) =>
      ts.isTypeLiteralNode(node)
        ? [node]
        : (node.types ?? (node.type ? [node.type] : [])).flatMap(literalsIn);
    const events = literalsIn(declarationOf("contracts/events.ts", "AgentEvent")).flatMap(({ members }) => {
      const [first, ...fields] = members;
      const type = first.type.literal?.text;
      return type ? [type, ...fields.map(({ name }) => `${type}.${name.text}`)] : [];
    });
    // A span with a capital names a type, whose fields the event also has.
    const named = entriesOf(page)
      .filter(({ names, headings }) => names.length > 0 && headings.at(-1)?.text === "Events")
      .flatMap(({ spans: [type, ...fields] }) => [
        type,
        ...fields.filter((field) => /^[a-z]/.test(field)).map((field) => `${type}.${field}`),
      ]);
    expectSameNames(named, events);
  });
});

test("writing-an-adapter.md names every member of Board", () => {
  expectSameNames(
    listedBelow("docs/guides/writing-an-adapter.md", (heading) => heading.endsWith(" members")),
    membersOf("contracts/board.ts", "Board"),
  );
});
