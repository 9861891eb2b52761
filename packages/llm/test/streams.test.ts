import { setTimeout as sleep } from "node:timers/promises";
import { conversation } from "@joan-agents/llm";
import { anthropic } from "@joan-agents/llm/anthropic";
import { openai } from "@joan-agents/llm/openai";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { answerSchema, job } from "./support/job.js";
import { Raw, strictServer } from "./support/strict-server.js";

const PIECES = ['{"answer"', ':"s', "í", '"}'];
const delta = (index: number, fields: object) => ({ type: "content_block_delta", index, delta: fields });
const CLAUDE_EVENTS = [
  { type: "message_start", message: { content: [], usage: { input_tokens: 10, output_tokens: 1 } } },
  { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "" } },
  delta(0, { type: "thinking_delta", thinking: "Hm." }),
  delta(0, { type: "signature_delta", signature: "signed" }),
  { type: "content_block_start", index: 1, content_block: { type: "text", text: "" } },
  ...PIECES.map((text) => delta(1, { type: "text_delta", text })),
  {
    type: "message_delta",
    delta: { stop_reason: "end_turn" },
    usage: { input_tokens: null, output_tokens: 4 },
  },
  { type: "message_stop" },
];
const CHAT_EVENTS = [
  ...PIECES.map((content) => ({ choices: [{ delta: { content }, finish_reason: null }] })),
  { choices: [{ delta: {}, finish_reason: "stop" }] },
  { choices: [], usage: { prompt_tokens: 10, completion_tokens: 4 } },
];

function stream(events, beforeEach = async () => {}) {
  async function* pieces() {
    for (const event of events) {
      await beforeEach();
      yield `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
    }
  }
  return new Raw(200, pieces(), { "content-type": "text/event-stream" });
}

const claude = (baseUrl: string) => anthropic({ model: "sonnet", apiKey: "dummy", baseUrl });
const say = (model, context = job()) =>
  conversation({ model, system: "Hi.", schema: answerSchema, context }).send("?");

describe.each([
  ["anthropic", claude, CLAUDE_EVENTS],
  ["openai", (baseUrl: string) => openai({ model: "qwen3", baseUrl }), CHAT_EVENTS],
])("%s", (_, create, events) => {
  test("a reply that keeps coming outlasts the time-out, and is paid for once", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    let sent = 0;
    let received = 0;
    const server = await strictServer(() =>
      stream(events, async () => {
        while (received < sent) await sleep(1);
        vi.advanceTimersByTime(900);
        sent++;
      }),
    );
    const model = create(server.url);
    const generate = (request) =>
      model.generate({ ...request, onProgress: () => request.onProgress(received++) });
    const context = job();
    expect(await say({ ...model, timeoutMs: 1000, generate }, context)).toEqual({ answer: "sí" });
    expect(context.recorded).toMatchObject([{ inputTokens: 10, outputTokens: 4, failed: false }]);
  });

  test.each([
    [[], /broke off/],
    [
      [{ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }],
      /unavailable.*Overloaded/,
    ],
  ])("a stream that ends early with %j is tried again, and counted at its estimate", async (end, words) => {
    const server = await strictServer((_, index) =>
      stream(index === 0 ? [...events.slice(0, 3), ...end] : events),
    );
    const context = job();
    expect(await say(create(server.url), context)).toEqual({ answer: "sí" });
    expect(context.warnings).toEqual([expect.stringMatching(words)]);
    expect(context.recorded[0]).toEqual({ ...context.authorized[0], failed: true });
  });
});

test("Claude's streamed thinking is kept whole, to be sent back", async () => {
  const server = await strictServer(() => stream(CLAUDE_EVENTS));
  const jsonSchema = { type: "object", additionalProperties: false };
  const { turn } = await claude(server.url).generate({
    system: "Hi.",
    messages: [{ role: "user", text: "?" }],
    jsonSchema,
  });
  expect(turn.native).toEqual([
    { type: "thinking", thinking: "Hm.", signature: "signed" },
    { type: "text", text: PIECES.join("") },
  ]);
});
