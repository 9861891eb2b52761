import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { onTestFinished } from "vitest";
import { Raw, type Received } from "./strict-server.js";

/** The copy that `.ci/run` installs from npm. A `claude` on the PATH is the developer's own, and is never run. */
const REAL_CLAUDE = process.env.JOAN_AGENTS_TEST_CLAUDE ?? "";

/** Whether tests of the real Claude Code are skipped. In CI they never are, so there they fail without it. */
export const skipClaudeCode = !process.env.CI && !REAL_CLAUDE;

/**
 * An environment for one test, with an empty home. Its `claude` is the real program, or else a shell script with the
 * given text. `bin` is the first folder of its PATH.
 */
export function claudeEnvironment(script?: string) {
  const root = mkdtempSync(join(tmpdir(), "claude-test-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const [bin, home, temporary] = ["bin", "home", "tmp"].map((name) => join(root, name));
  for (const folder of [bin, home, temporary]) mkdirSync(folder);
  const command = join(bin, "claude");
  if (script !== undefined) writeFileSync(command, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  else if (REAL_CLAUDE) symlinkSync(REAL_CLAUDE, command);
  else throw new Error("Set JOAN_AGENTS_TEST_CLAUDE to a copy of Claude Code that is only for tests.");
  const PATH = [bin, "/usr/bin", "/bin"].join(delimiter);
  return { bin, command, env: { PATH, HOME: home, TMPDIR: temporary } };
}

/** A reply in which the model calls a tool. */
export const toolCall = (name: string, input: object) => ({ name, input });

/** A reply in which the model answers in the schema. */
export const structured = (input: object) => toolCall("StructuredOutput", input);

export const apiError = (status: number, type: string, message: string, headers = {}) =>
  new Raw(status, { type: "error", error: { type, message } }, headers);

function eventsOf(said, model: string, id: number) {
  const isText = "text" in said;
  const usage = { input_tokens: 1000, output_tokens: 1 };
  const block = isText
    ? { type: "text", text: "" }
    : { type: "tool_use", id: `toolu_${id}`, name: said.name, input: {} };
  const delta = isText
    ? { type: "text_delta", text: said.text }
    : { type: "input_json_delta", partial_json: JSON.stringify(said.input) };
  const stop_reason = said.stopReason ?? (isText ? "end_turn" : "tool_use");
  return [
    { type: "message_start", message: { id: `msg_${id}`, role: "assistant", model, content: [], usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 100 } },
    { type: "message_stop" },
  ];
}

/**
 * Serves the Messages API to Claude Code on loopback, for one test. `answer` gives a `toolCall`, an `apiError`, or
 * `{ text, stopReason? }`. `env` points the program at this server, with a dummy key.
 */
export async function mockApi(answer: (request: Received, index: number) => unknown) {
  const requests: (Received & { closed: Promise<unknown> })[] = [];
  const server = createServer(async (incoming, response) => {
    const path = incoming.url ?? "";
    if (path.split("?")[0] !== "/v1/messages") return void response.writeHead(404).end();
    const body = JSON.parse(Buffer.concat(await incoming.toArray()).toString());
    const request = { path, headers: incoming.headers, body, closed: once(response, "close") };
    const index = requests.push(request) - 1;
    const said = await answer(request, index);
    if (said instanceof Raw) {
      response.writeHead(said.status, { "content-type": "application/json", ...said.headers });
      return void response.end(JSON.stringify(said.body));
    }
    const events = eventsOf(said, body.model, index);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const ANTHROPIC_BASE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { requests, env: { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY: "dummy-anthropic-key" } };
}
