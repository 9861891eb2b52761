import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "@joan-agents/core";
import {
  configJsonSchema,
  editConfig,
  findConfig,
  parseConfig,
  readConfig,
  workflowOptions,
} from "@joan-agents/core/config";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";

const parse = (value: unknown) => parseConfig(JSON.stringify(value));

function configFile(content: string | Buffer) {
  const directory = mkdtempSync(join(tmpdir(), "joan-agents-config-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const path = join(directory, ".joan-agents.json");
  writeFileSync(path, content);
  return { directory, path };
}

describe("reading a config", () => {
  const plain =
    '{\n"projectName": "Café “one”",\n"settings": { "maxIdlePolls": 3 },\n"board": { "type": "sqlite" }\n}';
  const utf16 = (text: string) => Buffer.from(text, "utf16le");

  it.each<[string, string | Buffer]>([
    ["a byte-order mark", `\ufeff${plain}`],
    ["CRLF", plain.replaceAll("\n", "\r\n")],
    ["UTF-16", utf16(`\ufeff${plain}`)],
    ["UTF-16, big-endian", utf16(`\ufeff${plain}`).swap16()],
    ["comments", `// ours\n${plain.replace("3", "3 /* polls */")}`],
    ["trailing commas", plain.replace("3", "3,").replace(/\n}$/, ",}")],
    ["a number in quotes", plain.replace("3", '"3"')],
    [
      "other letter case",
      plain.replace("maxIdlePolls", "max_idle_polls").replace('"type": "sqlite"', '"Type": "SQLite"'),
    ],
    ["null for an absent key", plain.replace("{", '{"llm": null,')],
  ])("gives the same result with %s", async (_, content) => {
    expect(await readConfig(configFile(content).path)).toEqual(parseConfig(plain));
  });

  it.each([
    ["Windows-1252", Buffer.from(plain.replace("“", "\x93").replace("”", "\x94"), "latin1")],
    ["UTF-16 with no mark", utf16(plain)],
  ])("refuses %s, and names the file and UTF-8", async (_, content) => {
    const { path } = configFile(content);
    await expect(readConfig(path)).rejects.toThrow(`${path}: The file is not UTF-8 text. Save it as UTF-8.`);
  });

  it("takes a file of Joan's prompt-based agents as it is, with no warning", () => {
    const timeouts = { ba: 10, architect: 20, dev: 60, reviewer: 20, ops: 15 };
    const { config, warnings } = parse({
      $schema: "./.claude/schemas/joan-agents.schema.json",
      projectId: "7d1c",
      projectName: "Shop",
      settings: {
        model: "opus",
        models: { ba: "haiku", architect: "opus", dev: "opus", reviewer: "opus", ops: "haiku" },
        mode: "standard",
        apiUrl: "http://127.0.0.1:1",
        staleClaimMinutes: 120,
        stuckStateMinutes: 120,
        workerTimeouts: timeouts,
        pipeline: { baQueueDraining: true, maxBaTasksPerCycle: 10 },
        schedulerIntervalSeconds: 300,
        schedulerStuckTimeoutSeconds: 3900,
        schedulerMaxConsecutiveFailures: 3,
        maxPollCyclesBeforeRestart: 10,
        contextRefresh: { trigger: "cycle" },
        webhooks: { enabled: true, port: 9847, secret: "s", receiverMode: "local" },
        webhook: { port: 9847, secret: "s" },
        websocket: { catchupIntervalSeconds: 300 },
      },
      agents: {
        businessAnalyst: { enabled: true },
        architect: { enabled: false },
        reviewer: { enabled: true },
        ops: { enabled: true },
        devs: { enabled: true, count: 2 },
        projectManager: { enabled: true },
        workers: { enabled: true, count: 4 },
      },
    });
    expect(warnings).toEqual([]);
    expect(config).toMatchObject({
      projectId: "7d1c",
      board: { type: "joan" },
      settings: { model: "opus", models: { ba: "haiku" } },
      agents: { architect: { enabled: false } },
    });
  });

  it("fills in the workflow's defaults", () => {
    const { config } = parse({ workflow: { columns: { todo: "Backlog" }, approvers: "a@example.com" } });
    expect(workflowOptions(config)).toMatchObject({
      columns: { todo: "Backlog", analyse: "Analyse" },
      approvers: ["a@example.com"],
      onlyTag: null,
      maxClarificationRounds: 3,
    });
  });

  it("leaves a custom board's keys alone", () => {
    const board = { module: "./board.js", Team: "7", tram: null };
    expect(parse({ board })).toMatchObject({ config: { board }, warnings: [] });
  });

  it("finds the file from a subfolder", async () => {
    const { directory, path } = configFile("{}");
    mkdirSync(join(directory, "a/b"), { recursive: true });
    expect(await findConfig(join(directory, "a/b"))).toBe(path);
  });
});

describe("a faulty config", () => {
  it.each([
    [{ settings: { maxIdlePols: 2 } }, /"settings.maxIdlePols".*Did you mean "settings.maxIdlePolls"/],
    [{ workflow: { columns: { analyze: "A" } } }, /Did you mean "workflow.columns.analyse"/],
    [{ onlyTag: "x" }, /Did you mean "workflow.onlyTag"/],
    [{ llm: { apiKey: "sk-1" } }, /"llm.apiKey" is ignored, because secrets come only from the environment/],
  ])("warns of the unknown key in %j", (value, warning) => {
    expect(parse(value).warnings).toEqual([expect.stringMatching(warning)]);
  });

  it.each([
    [{ settings: { pollingIntervalMinutes: 0 } }, '"settings.pollingIntervalMinutes" must be more than 0'],
    [{ settings: { concurrency: 1.5 } }, '"settings.concurrency" must be a whole number'],
    [
      { settings: { maxIdlePolls: "often" } },
      '"settings.maxIdlePolls" must be a whole number of 1 or more, or "never"',
    ],
    [{ budget: { perDayUsd: "2,500" } }, '"budget.perDayUsd" must be a number'],
    [{ board: { team: "ENG" } }, '"board" needs either "type"'],
    [{ llm: { baseUrl: "localhost:11434" } }, '"llm.baseUrl" must be a URL'],
    [{ workflow: { onlyTag: " " } }, '"workflow.onlyTag" must not be empty'],
    [
      { workflow: { columns: { analyse: "todo" } } },
      '"workflow.columns.todo" and "workflow.columns.analyse"',
    ],
    [{ workflow: { onlyTag: "ready" } }, '"workflow.tags.ready" and "workflow.onlyTag"'],
    [{ budget: {}, Budget: {} }, '"budget" is given twice'],
  ])("names the key in %j", (value, message) => {
    expect(() => parse(value)).toThrow(message);
  });

  it("refuses a queue's password without repeating it", () => {
    expect(() => parse({ queue: { url: "redis://:hunter22@localhost" } })).toThrow(
      /^(?!.*hunter22).*REDIS_URL/,
    );
  });

  it.each([
    ['{\n  "settings": { "concurrency": NaN }\n}', 'line 2, column 32, near "settings.concurrency"'],
    ["{ 'a': 1 }", "straight double quotes"],
    ["[]", "one JSON object"],
    [" \n", "empty"],
    ["[".repeat(500_000), "nested too deeply"],
  ])("names the error in the text, case %#", (text, message) => {
    expect(() => parseConfig(text)).toThrow(message);
  });

  it("is refused past 1 MiB, and read up to it", async () => {
    const padded = (bytes: number) => configFile("{}".padEnd(bytes)).path;
    await expect(readConfig(padded(2 ** 20))).resolves.toBeDefined();
    await expect(readConfig(padded(2 ** 20 + 1))).rejects.toThrow("1 MiB");
  });

  it("only ever gives a config or an InputError", () => {
    const keys = [
      "settings",
      "board",
      "workflow",
      "llm",
      "prices",
      "queue",
      "url",
      "module",
      "approvers",
      "__proto__",
      "constructor",
    ];
    const { tree } = fc.letrec((tie) => ({
      tree: fc.dictionary(
        fc.constantFrom(...keys),
        fc.oneof({ maxDepth: 2 }, fc.jsonValue({ maxDepth: 1 }), tie("tree")),
        { maxKeys: 3 },
      ),
    }));
    const damaged = fc
      .tuple(tree, fc.nat(60), fc.nat(2), fc.string({ maxLength: 2 }))
      .map(([value, at, cut, put]) => [...JSON.stringify(value)].toSpliced(at, cut, put).join(""));
    fc.assert(
      fc.property(damaged, (text) => {
        try {
          expect(parseConfig(text).config.codebase.root).toBeTypeOf("string");
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      }),
      { seed: 7, numRuns: process.env.JOAN_AGENTS_SOAK ? 20_000 : 500 },
    );
  });
});

describe("editing a config", () => {
  it("keeps comments, other keys, line ends and a key's own spelling", () => {
    const text = '{\r\n\t// why\r\n\t"mine": 1,\r\n\t"Workflow": {\r\n\t\t"OnlyTag": null\r\n\t}\r\n}\r\n';
    expect(editConfig(text, "workflow.onlyTag", "x")).toBe(text.replace("null", '"x"'));
  });

  it.each(["{}", '{ "workflow": null }', '{ "workflow": { "columns": {}, }, }'])(
    "adds a nested key to %s",
    (text) => {
      expect(parseConfig(editConfig(text, "workflow.columns.todo", "New")).config.workflow.columns.todo).toBe(
        "New",
      );
    },
  );
});

it("publishes the current JSON Schema", () => {
  const published = JSON.parse(readFileSync(new URL("../config.schema.json", import.meta.url), "utf8"));
  expect(published, "Replace it with the one that `init` puts in .joan-agents/").toEqual(configJsonSchema());
});
