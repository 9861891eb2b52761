// Compares the built packages with the reports in api/. `npm run api:update` rewrites them.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Hono } from "hono";
import { describe, expect, test, vi } from "vitest";
import { readDeclarations } from "./support/declarations.js";
import { run } from "./support/folder.js";
import { ENTRY_POINTS, FILES, ROOT, read } from "./support/repository.js";

const reportOf = (entryPoint: string) =>
  `api/exports/${entryPoint.replace("@joan-agents/", "").replace("/", ".")}.txt`;
const expectReport = (file: string, lines: string[]) =>
  expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(join(ROOT, file));
const importBuilt = (file: string) => import(pathToFileURL(join(ROOT, file)).href);

const describeModule = readDeclarations(ENTRY_POINTS.map(({ types }) => types));

describe.each(ENTRY_POINTS)("$name", ({ name, types }) => {
  test("exports what its report says", () =>
    expectReport(reportOf(name), [`// ${name}`, "", describeModule(types).report.trimEnd()]));

  test("gives each export a line of TSDoc", () => {
    expect(describeModule(types).undocumented).toEqual([]);
  });
});

test("no reported entry point has gone", () => {
  const current = ENTRY_POINTS.map(({ name }) => reportOf(name));
  expect(FILES.filter((file) => file.startsWith("api/exports/") && !current.includes(file))).toEqual([]);
});

/** A command's usage line and flags, then those of its subcommands, as `--help` gives them. */
async function describeCommand(words: string[]): Promise<string[]> {
  const help = await run(ROOT, "node", "apps/cli/dist/index.js", ...words, "--help");
  const sections = help.split("\n\n");
  const terms = (section: string) =>
    [...section.matchAll(/^ {2}(\S.*?)(?: {2}|$)/gm)].map(([, term = ""]) => term);
  const flags = sections.filter((section) => section.startsWith("Options:")).flatMap(terms);
  const subcommands = sections
    .filter((section) => /^(?!Options|Global Options|Arguments|Example).*:\n/.test(section))
    .flatMap(terms)
    .map((term) => term.split(/[ |]/)[0] ?? "")
    .filter((name) => name !== "help" && /\[command\]/.test(sections[0] ?? ""));

  const lines = [(sections[0] ?? "").replace("Usage: ", "")];
  lines.push(...flags.filter((flag) => !flag.endsWith("--help")).map((flag) => `  ${flag}`));
  for (const name of subcommands.sort()) lines.push(...(await describeCommand([...words, name])));
  return lines;
}

test("the commands and flags are as reported", async () => {
  await expectReport("api/commands.txt", await describeCommand([]));
});

interface Schema {
  type?: string;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  default?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
}

function typeOf(schema: Schema): string {
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  return schema.items ? `${typeOf(schema.items)}[]` : (schema.type ?? "checked by the board");
}

function describeKeys(schema: Schema, path: string[] = []): string[] {
  if (schema.properties) {
    return Object.entries(schema.properties).flatMap(([key, value]) => describeKeys(value, [...path, key]));
  }
  const fallback = "default" in schema ? ` = ${JSON.stringify(schema.default)}` : "";
  return [`${path.join(".")}: ${typeOf(schema)}${fallback}`];
}

test("the config keys are as reported", () =>
  expectReport("api/config.txt", describeKeys(JSON.parse(read("packages/core/config.schema.json"))).sort()));

test("the server's routes are as reported", async () => {
  const { startApp } = await importBuilt("apps/server/dist/index.js");
  const { memoryBoard } = await importBuilt("packages/board-memory/dist/index.js");
  // The router is not public. It is the one that the others are last mounted on.
  const mount = vi.spyOn(Hono.prototype, "route");
  await startApp({ board: memoryBoard(), agents: [], token: "a-token-that-nobody-ever-sends" }).stop();
  const { routes } = mount.mock.contexts.at(-1) as Hono;

  const endpoints = routes
    .filter(({ path }) => !path.endsWith("*"))
    .map(({ method, path }) => `${method} ${path}`);
  await expectReport("api/routes.txt", [...new Set(endpoints)].sort());
});

test("the MCP tools are as reported", async () => {
  const { createMcpServer } = await importBuilt("apps/server/dist/mcp.js");
  const { memoryBoard } = await importBuilt("packages/board-memory/dist/index.js");
  const server = createMcpServer({ board: memoryBoard(), codebase: {} });
  const transport = { start: vi.fn(), close: vi.fn(), send: vi.fn(), onmessage: (_request: object) => {} };
  await server.connect(transport);
  transport.onmessage({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  await vi.waitUntil(() => transport.send.mock.lastCall, { timeout: 60_000 });
  await server.close();

  const tools: { name: string; inputSchema: Schema }[] = transport.send.mock.lastCall?.[0].result.tools;
  const signatures = tools.map(({ name, inputSchema: { properties = {}, required = [] } }) => {
    const parameters = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
    return `${name}(${parameters.join(", ")})`;
  });
  await expectReport("api/mcp-tools.txt", signatures.sort());
});
