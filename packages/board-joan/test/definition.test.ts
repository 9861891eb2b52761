// biome-ignore-all lint/suspicious/noTemplateCurlyInString: .mcp.json has placeholders of this form.
import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import definition from "@joan-agents/board-joan";
import { InputError } from "@joan-agents/core";
import { describe, expect, it, onTestFinished } from "vitest";
import { MCP_SERVER, TOKEN } from "./support/joan-server.js";
import { setUp, TRANSPORTS, temporaryFolder, testJoan } from "./support/set-up.js";

const HOUR = 3_600_000;

async function project(env = {}) {
  const joan = await testJoan();
  const directory = temporaryFolder();
  const log = join(directory, "starts");
  const context = {
    env: { JOAN_API_URL: joan.url, HOME: directory, ...env },
    directory,
    stateDirectory: directory,
    projectId: joan.project.id,
    columns: { todo: "To Do", analyse: "Analyse", development: "Development" },
    warn() {},
  };
  return {
    joan,
    context,
    directory,
    register(variables = {}, encode = (text) => text) {
      const entry = { ...MCP_SERVER, env: { STAND_IN_LOG: log, STAND_IN_LOGIN: TOKEN, ...variables } };
      writeFileSync(join(directory, ".mcp.json"), encode(JSON.stringify({ mcpServers: { joan: entry } })));
    },
    started: () => JSON.parse(readFileSync(log, "utf8")),
    async open(options = {}) {
      const board = await definition.create(options, context);
      onTestFinished(() => board.close());
      return board;
    },
  };
}

describe("the config's board entry", () => {
  it("is checked", async () => {
    const validate = (value) => definition.options["~standard"].validate(value);
    expect(await validate({ transport: "REST", timeoutMs: "5000" })).toEqual({
      value: { transport: "rest", timeoutMs: 5000 },
    });
    for (const wrong of [{ transport: "http" }, { token: "x" }, { timeoutMs: 0 }]) {
      expect((await validate(wrong)).issues).toHaveLength(1);
    }
  });

  it("means REST when there is a token, and its URL wins over the environment's", async () => {
    const { joan, register, open } = await project({ JOAN_AUTH_TOKEN: TOKEN });
    register();
    const other = await testJoan();
    await (await open()).describe();
    await expect((await open({ apiUrl: other.url })).describe()).rejects.toThrow("404");
    expect(joan.requests.map(({ headers }) => headers["user-agent"].split("/")[0])).toEqual([
      "joan-agents",
      "joan-agents",
    ]);
  });

  it("names what is missing", async () => {
    const { context, open } = await project();
    await expect(open({ transport: "rest" })).rejects.toThrow("JOAN_AUTH_TOKEN");
    context.projectId = undefined;
    await expect(open()).rejects.toThrow("`projectId`");
  });
});

describe("finding the MCP server", () => {
  it("starts the joan entry of .mcp.json, whose stored login then works", async () => {
    const secrets = { ANTHROPIC_API_KEY: "dummy", JOAN_WEBHOOK_SECRET: "dummy", JOAN_AGENTS_TOKEN: "dummy" };
    const { joan, directory, register, started, open } = await project({
      ...secrets,
      TEAM: "blue",
      JOAN_MCP_LOG_LEVEL: "debug",
      JOAN_MCP_TIMEOUT_MS: "45000",
    });
    register(
      { JOAN_AUTH_TOKEN: "${JOAN_AUTH_TOKEN}", LABEL: "${TEAM}-${ROOM:-one}" },
      (text) => `\ufeff${text}`,
    );
    await (await open()).describe();

    const { env, cwd, args } = started();
    expect([args, cwd]).toEqual([["serve"], realpathSync(directory)]);
    expect(env).toMatchObject({
      JOAN_API_URL: `${joan.url}/api/v1`,
      JOAN_MCP_LOG_LEVEL: "debug",
      JOAN_MCP_TIMEOUT_MS: "45000",
      LABEL: "blue-one",
    });
    for (const name of ["JOAN_AUTH_TOKEN", ...Object.keys(secrets)]) expect(env).not.toHaveProperty(name);
  });

  it("passes the token and the config's URL on to it", async () => {
    const { joan, register, started, open } = await project({ JOAN_AUTH_TOKEN: TOKEN });
    register({ JOAN_API_URL: `${joan.url}/wrong` }, (text) => Buffer.from(`\ufeff${text}`, "utf16le"));
    await (await open({ transport: "mcp", apiUrl: joan.url })).describe();
    expect(started().env.JOAN_AUTH_TOKEN).toBe(TOKEN);
  });

  it.skipIf(process.platform === "win32")("falls back on `joan-mcp serve`", async () => {
    const { context, directory, open } = await project({ JOAN_AUTH_TOKEN: TOKEN });
    const script = `#!/bin/sh\n[ "$1" = serve ] && exec "${MCP_SERVER.command}" "${MCP_SERVER.args[0]}"\n`;
    writeFileSync(join(directory, "joan-mcp"), script, { mode: 0o755 });
    writeFileSync(join(directory, ".mcp.json"), '{ "mcpServers": { "other": { "url": "x" } } }');
    context.env.PATH = directory;
    expect((await (await open({ transport: "mcp" })).describe()).columns).toHaveLength(4);
  });

  it.each(['{ "token": hunter2', '{ "mcpServers": { "joan": { "url": "hunter2" } } }'])(
    "refuses %s without quoting it",
    async (text) => {
      const { directory, open } = await project();
      writeFileSync(join(directory, ".mcp.json"), text);
      const error = await open().catch((thrown) => thrown);
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toContain(".mcp.json");
      expect(error.message).not.toContain("hunter2");
    },
  );
});

it.each(TRANSPORTS)("offers the account's live projects over %s", async (transport) => {
  const { joan, context, register } = await project({ JOAN_AUTH_TOKEN: TOKEN });
  register();
  const description = `Notes\n- Phantom (ID: ${randomUUID()}) [active]`;
  const second = { id: randomUUID(), name: "Payroll", status: "planning", description };
  joan.otherProjects.push(second, { id: randomUUID(), name: "Old", status: "archived" });

  expect(await definition.discover({ transport }, { ...context, projectId: undefined })).toEqual([
    { label: "Invoices", options: {}, projectId: joan.project.id },
    { label: "Payroll", options: {}, projectId: second.id },
  ]);
  expect(await definition.discover({ transport }, context)).toMatchObject([{ label: "Invoices" }]);
});

describe("diagnose", () => {
  const summary = async (board) =>
    (await board.diagnose()).map(({ level, message }) => `${level}: ${message}`);

  it.each([
    [72, []],
    [4.5, [expect.stringMatching(/^warning: .*within 5 hours/)]],
    [-1, [expect.stringMatching(/^error: .*has expired/)]],
  ])("judges a token with %s hours left", async (hours, expected) => {
    const token = `e30.${Buffer.from(JSON.stringify({ exp: 1e9 })).toString("base64url")}.dummy`;
    const { joan, board } = await setUp("rest", {}, { token, clock: { now: () => 1e12 - hours * HOUR } });
    joan.token = token;
    expect(await summary(board)).toEqual(expected);
  });

  it("warns of yolo mode and of an account that cannot comment", async () => {
    const { joan, board } = await setUp("rest");
    joan.project.workflow_mode = "yolo";
    joan.project.members[0].role = "read_only";
    expect(await summary(board)).toEqual([
      expect.stringMatching(/^warning: .*yolo/),
      expect.stringMatching(/^error: .*read_only/),
    ]);
  });

  it("warns of the stored login's end, of yolo mode and of what MCP cannot do", async () => {
    const { joan, directory, register, open } = await project();
    register();
    joan.project.workflow_mode = "yolo";
    mkdirSync(join(directory, ".joan-mcp"));
    const login = { expiresAt: new Date(Date.now() + 10 * HOUR).toISOString() };
    writeFileSync(join(directory, ".joan-mcp", "credentials.json"), JSON.stringify(login));
    expect(await summary(await open())).toEqual([
      expect.stringContaining("within 10 hours"),
      expect.stringContaining("yolo"),
      expect.stringContaining("workflow.approvers"),
    ]);
  });
});
