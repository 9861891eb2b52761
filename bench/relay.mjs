// Plans fixed issues through the CLI, and reports tokens, calls and how many of the real fixes' files the plans name.
// The CLI talks to a loopback server. That server answers from a script, or relays each request to a model through files.
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { CLI, node, withFolder } from "./support/processes.mjs";
import { median } from "./support/rows.mjs";

const HELP = `Usage: node bench/relay.mjs CASES REPOS [--relay DIR] [--cli FILE]

CASES is JSON Lines with id, title, body and files, and optionally attach, a list of files to attach.
REPOS has a folder for each case, named by its id, at the commit before the fix.

With --relay, each request is written to DIR/ID-N.request.md, and the run waits for the model's reply in
DIR/ID-N.reply.json. Without it, a script passes the task, searches once, reads the fix's files and plans.
--cli measures another build.`;

const BYTES_PER_TOKEN = 4;
const POLL_MS = 500;

const textOf = ({ content }) =>
  typeof content === "string" ? content : content.map(({ text = "" }) => text).join("");

/** The same steps for every build, so that a difference in tokens comes from the prompts and the tools. */
function scriptedReply({ title, files }, { messages }, isPlanning) {
  if (!isPlanning) return { reply: { verdict: "ready", score: 0.9, criteria: [title], assumptions: [] } };
  const step = (tool, args, id) => ({ id: `${tool}${id}`, description: "Look", tool, args, dependsOn: [] });
  const [word] = title.match(/\w+/g).sort((a, b) => b.length - a.length);
  const subtask = { id: "DEV-1", text: "Fix it", dependsOn: [], covers: ["AC-1"] };
  const subtasks = [{ ...subtask, files: files.map((path) => ({ path, action: "change" })) }];
  const replies = [
    { steps: [step("grep", { pattern: word }, 0)] },
    { steps: files.slice(0, 3).map((path, at) => step("read_file", { path, endLine: 200 }, at)) },
    { steps: [], result: { overview: "Fix it.", analysis: "It is wrong.", notes: "Test it.", subtasks } },
  ];
  return replies[Math.min(2, messages.filter(({ role }) => role === "assistant").length)];
}

/** Only the first request of a conversation is written whole. A later one holds just the new message. */
async function relayedReply(stem, { messages, response_format: format }) {
  const isFirst = !messages.some(({ role }) => role === "assistant");
  const shown = isFirst ? messages : messages.slice(-1);
  const sections = shown.map((message) => `=== ${message.role} ===\n${textOf(message)}`);
  const images = shown.flatMap(({ content }) => (Array.isArray(content) ? content : []));
  for (const [at, { image_url: image }] of images.filter((part) => part.image_url).entries()) {
    const [, type, data] = /^data:image\/(\w+);base64,(.*)/.exec(image.url);
    writeFileSync(`${stem}.${at}.${type}`, data, "base64");
    sections.push(`=== picture ===\n${stem}.${at}.${type}`);
  }
  if (isFirst) sections.push(`=== schema of the reply ===\n${JSON.stringify(format)}`);
  writeFileSync(`${stem}.request.md`, sections.join("\n\n"));
  while (!existsSync(`${stem}.reply.json`)) await setTimeout(POLL_MS);
  // The file may exist before its writer has finished.
  await setTimeout(POLL_MS);
  return readFileSync(`${stem}.reply.json`, "utf8");
}

async function startModel(row, relay, calls) {
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    const schema = JSON.stringify(body.response_format ?? {});
    const prompt = body.messages.map(textOf).join("");
    const isPlanning = schema.includes('"subtasks"');
    const tokens = Math.round(Buffer.byteLength(prompt) / BYTES_PER_TOKEN);
    calls.push({ isPlanning, tokens, schemaBytes: schema.length });
    const content = relay
      ? await relayedReply(join(relay, `${row.id}-${calls.length}`), body)
      : JSON.stringify(scriptedReply(row, body, isPlanning));
    const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content } }];
    const usage = { prompt_tokens: tokens, completion_tokens: Math.ceil(content.length / BYTES_PER_TOKEN) };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ choices, usage }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

async function measureCase(folder, row, { repos, relay, cli }) {
  const calls = [];
  const server = await startModel(row, relay, calls);
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  const config = {
    board: { type: "sqlite" },
    codebase: { root: join(repos, row.id) },
    llm: { provider: "openai", baseUrl, contextTokens: 200_000, timeoutSeconds: 3600 },
    settings: { model: "relay" },
  };
  mkdirSync(folder);
  writeFileSync(join(folder, ".joan-agents.json"), JSON.stringify(config));
  const command = async (...args) => (await node(folder, [cli, ...args])).stdout;
  try {
    await command("init", "--yes");
    const files = (row.attach ?? []).map((file) => `--attach=${resolve(file)}`);
    const added = await command(
      "task",
      "add",
      `--title=${row.title}`,
      `--description=${row.body}`,
      ...files,
      "--json",
    );
    await command("run");
    const { plan, tags } = JSON.parse(await command("task", "show", JSON.parse(added).id, "--json"));
    const tokensOf = (wanted) => wanted.reduce((total, { tokens }) => total + tokens, 0);
    return {
      id: row.id,
      tags: tags.join(", "),
      calls: calls.length,
      tokens: tokensOf(calls),
      analystTokens: tokensOf(calls.filter(({ isPlanning }) => !isPlanning)),
      schemaBytes: calls.at(-1)?.schemaBytes,
      planWords: plan?.split(/\s+/).length ?? 0,
      filesNamed: row.files.filter((path) => plan?.includes(path)).length,
      files: row.files.length,
    };
  } finally {
    server.close();
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { relay: { type: "string" }, cli: { type: "string", default: CLI } },
});
if (positionals.length !== 2) {
  console.error(HELP);
  process.exit(2);
}
const [cases, repos] = positionals.map((path) => resolve(path));
const options = { repos, cli: resolve(values.cli), relay: values.relay && resolve(values.relay) };
if (options.relay) mkdirSync(options.relay, { recursive: true });
const rows = readFileSync(cases, "utf8").trim().split("\n").map(JSON.parse);

const results = await withFolder(async (work) => {
  const running = [];
  for (const row of rows) {
    running.push(measureCase(join(work, row.id), row, options));
    // Relayed cases mostly wait, so they run side by side.
    if (!options.relay) await running.at(-1);
  }
  return Promise.all(running);
});

console.table(results);
const planned = results.filter(({ planWords }) => planWords > 0);
const all = (key) => planned.map((result) => result[key]);
const total = (key) => all(key).reduce((sum, value) => sum + value, 0);
console.log(
  `${planned.length} of ${results.length} tasks were planned. Their medians are ${median(all("tokens"))} input tokens, ` +
    `${median(all("calls"))} calls and ${median(all("planWords"))} words. ` +
    `A token is taken as ${BYTES_PER_TOKEN} bytes of the messages' text.`,
);
if (options.relay)
  console.log(`The plans name ${total("filesNamed")} of the fixes' ${total("files")} files.`);
