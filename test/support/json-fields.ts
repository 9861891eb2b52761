import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { attempt, type emptyFolder } from "./folder.js";

const READY = {
  id: "1",
  title: "Export invoices as CSV",
  body: "As an accountant, I want to export invoices as CSV, so that I can reconcile them.\n\n## Acceptance criteria\n\n- The export has one row for each invoice\n- An empty list gives only the header",
  ready: true,
  repo: "src",
  files: ["invoices.ts"],
};
const UNCLEAR = { ...READY, id: "2", title: "Make invoices better", body: "TBD", ready: false };
const READ_A_FILE = {
  id: "s1",
  description: "Read",
  tool: "read_file",
  args: { path: "src/invoices.ts" },
  dependsOn: [],
};

/** Each path into a document, such as `.tasks[].id`. */
function pathsIn(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, `${path}[]`));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => [
    `${path}.${key}`,
    ...pathsIn(item, `${path}.${key}`),
  ]);
}

/** An OpenAI-compatible server that reads one file and then answers. */
async function startModel(): Promise<Server> {
  const replies = [{ steps: [READ_A_FILE], result: null }];
  const server = createServer(async (request, response) => {
    const { stream } = (await json(request)) as { stream?: boolean };
    const message = {
      role: "assistant",
      content: JSON.stringify(replies.shift() ?? { steps: [], result: "Yes." }),
    };
    const body = JSON.stringify({
      choices: [{ index: 0, [stream ? "delta" : "message"]: message, finish_reason: "stop" }],
      usage: { prompt_tokens: 10_000, completion_tokens: 50 },
    });
    response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
    response.end(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Runs each command that needs no tracker or Redis, and returns a line such as `status .spend.calls` for each field. */
export async function collectJsonFields(
  cli: string,
  folder: ReturnType<typeof emptyFolder>,
): Promise<string[]> {
  const fields = new Set<string>();
  function note(label: string, document: unknown): void {
    for (const path of pathsIn(document)) fields.add(`${label} ${path}`);
  }
  const linesOf = async (args: string[]) =>
    (await attempt(folder.path, "node", cli, "--json", ...args)).stdout.trim().split("\n");
  async function run(command: string, ...args: string[]): Promise<void> {
    for (const line of await linesOf([...command.split(" "), ...args])) {
      const document = JSON.parse(line);
      note(args.includes("--loop") ? `${command} --loop (${document.type})` : command, document);
    }
  }
  const configure = (more: object) =>
    folder.write(
      ".joan-agents.json",
      JSON.stringify({ board: { type: "sqlite" }, llm: { provider: "none" }, ...more }),
    );

  folder.write("src/invoices.ts", "export function listInvoices() {}\n");
  folder.write("cases.jsonl", [READY, UNCLEAR].map((row) => JSON.stringify(row)).join("\n"));
  await run("demo");
  await run("init", "--yes", "--llm", "none");
  await run("check", "cases.jsonl");
  await run("locate", "list invoices");
  await run("eval requirements", "cases.jsonl");
  await run("eval localisation", "cases.jsonl", "--repos", ".");
  await run("task import", "cases.jsonl");
  await run("ba", "--dry-run");
  await run("ba");
  await run("architect", "--dry-run");
  await run("architect");
  await run("task add", "--title", "Stranded in Analyse");
  await run("task edit", "T-1", "--column", "Analyse");
  await run("doctor");
  await run("status");
  await run("task list");
  for (const id of ["1", "2", "missing"]) await run("task show", id);
  await run("task comment", "2", "Later.");
  await run("task revise", "1", "Add a test for an empty list");
  await run("run");
  await run("task approve", "1");
  configure({ settings: { pollingIntervalMinutes: 0.001 } });
  await run("run", "--loop", "--max-idle", "1");

  const server = spawn("node", [cli, "--json", "serve", "--no-agents", "--port", "0"], {
    cwd: folder.path,
    env: { PATH: process.env.PATH },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const stopped = once(server, "close");
  for await (const line of createInterface(server.stdout)) {
    note("serve", JSON.parse(line));
    server.kill();
  }
  await stopped;

  const model = await startModel();
  const baseUrl = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  configure({ llm: { provider: "openai", baseUrl }, settings: { model: "own-model" } });
  await run("ask", "Are invoices listed?").finally(() => model.close().closeAllConnections());
  return [...fields].sort();
}
