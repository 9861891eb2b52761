import type { Model } from "@joan-agents/core";
import { conversation } from "@joan-agents/llm";
import { anthropic } from "@joan-agents/llm/anthropic";
import { openai } from "@joan-agents/llm/openai";
import { describe, expect, test } from "vitest";
import { answerSchema, job } from "./support/job.js";
import { chatReply, Raw, strictServer } from "./support/strict-server.js";

const apiKey = "dummy-key-for-tests";
const good = { answer: "yes" };
const say = (model: Model, context = job()) =>
  conversation({ model, system: "Be brief.", schema: answerSchema, context }).send("Well?");
const claude = (baseUrl: string, options = {}) => anthropic({ model: "sonnet", apiKey, baseUrl, ...options });
const other = (baseUrl: string) => openai({ model: "some-model", apiKey, baseUrl });
const refusal = (status: number, message: string, fields = {}) =>
  new Raw(status, { error: { message, ...fields } });

const BILLING = { kind: "rate-limited", reason: "billing", retryAfterMs: 3_600_000 };
const BLOCKED = { kind: "forbidden", reason: "blocked" };

test.each([
  [
    "Anthropic, no workspace",
    claude,
    refusal(400, "anthropic-workspace-id is required"),
    { kind: "auth" },
    /id is required.*ANTHROPIC_WORKSPACE_ID/,
  ],
  [
    "Anthropic, no data retention",
    (url) => claude(url, { model: "opus" }),
    refusal(
      400,
      "In order to access this model, your organization or workspace must have data retention enabled.",
    ),
    { kind: "forbidden", reason: undefined },
    /^(?!.*WORKSPACE_ID).*claude-opus-5-6 only to accounts with 30-day data retention.*"claude-opus-5-5"/,
  ],
  [
    "Anthropic, a corrupt image",
    claude,
    refusal(400, "Could not process it", { details: { error_code: "media_processing_failed" } }),
    { kind: "invalid", reason: "images" },
    /Could not process it/,
  ],
  [
    "Anthropic, no credit",
    claude,
    refusal(400, "Your credit balance is too low"),
    BILLING,
    /no credit.*too low.*billing/,
  ],
  [
    "Anthropic, the user's cap",
    claude,
    refusal(400, "You have reached your specified workspace API usage limits"),
    BILLING,
    /spending cap.*usage limits.*Raise/,
  ],
  [
    "Anthropic, its own cap",
    claude,
    refusal(429, "Stop", { details: { error_code: "enforced_spend_limit_reached" } }),
    BILLING,
    /spending cap/,
  ],
  [
    "Anthropic, no access",
    claude,
    refusal(403, "Your API key does not have permission"),
    { kind: "forbidden", reason: undefined },
    /Check that the key/,
  ],
  [
    "OpenAI, no credit",
    other,
    refusal(429, "Over quota", { code: "insufficient_quota" }),
    BILLING,
    /no credit/,
  ],
  [
    "OpenAI, never fits",
    other,
    refusal(429, "Request too large on tokens per min (TPM): Limit 30000"),
    { kind: "too-long" },
    /^(?!http).*Limit 30000.*llm\.contextTokens/,
  ],
  ["OpenRouter, 402 in a 200", other, refusal(200, "Top up", { code: 402 }), BILLING, /402: Top up/],
  [
    "OpenRouter, 401 in a 200",
    other,
    refusal(200, "Unknown user", { code: 401 }),
    { kind: "auth" },
    /Unknown user.*OPENAI_API_KEY/,
  ],
  [
    "OpenRouter, moderation",
    other,
    refusal(403, "This model requires moderation"),
    { kind: "refused" },
    /blocked the text/,
  ],
  [
    "Gemini, an array",
    other,
    new Raw(400, [{ error: { code: 400, message: "API key not valid" } }]),
    { kind: "auth" },
    /400: API key not valid\)/,
  ],
  [
    "Ollama, a string",
    other,
    new Raw(404, { error: "pull it first" }),
    { kind: "not-found" },
    /404: pull it first\)/,
  ],
  [
    "a firewall's page",
    claude,
    new Raw(403, "<style>p{}</style><h1>Access denied</h1>"),
    BLOCKED,
    /403: Access denied\). A gateway/,
  ],
  ["a gateway's rule", other, refusal(403, "Blocked by rule 7 for this model"), BLOCKED, /rule 7/],
])("%s: the cause and remedy, after one request", async (_, create, reply, expected, words) => {
  const server = await strictServer(() => reply);
  const error = await say(create(server.url)).catch((thrown) => thrown);
  expect(error).toMatchObject(expected);
  expect(error.message).toMatch(words);
  expect(server.requests).toHaveLength(1);
});

test("a workspace id is sent when there is one", async () => {
  const server = await strictServer(() => good);
  await say(claude(server.url));
  await say(claude(server.url, { workspaceId: "wrkspc_1" }));
  expect(server.requests.map(({ headers }) => headers["anthropic-workspace-id"])).toEqual([
    undefined,
    "wrkspc_1",
  ]);
});

describe("a server with its own dialect", () => {
  const extra = (key: string) =>
    new Raw(422, { message: { detail: [{ type: "extra_forbidden", loc: ["body", key] }] } });

  test.each([
    [
      "Mistral: no max_completion_tokens",
      (body) => body.max_completion_tokens && extra("max_completion_tokens"),
      0,
    ],
    ["no stream_options", (body) => body.stream_options && extra("stream_options"), 1],
    [
      "OpenAI behind a gateway",
      (body) => body.max_tokens && refusal(400, "Use 'max_completion_tokens' instead"),
      1,
    ],
    [
      "a low output limit",
      (body) => body.max_tokens > 8192 && refusal(400, "max_tokens must be at most 8192"),
      1,
    ],
    [
      "no streaming",
      (body) => body.stream && refusal(400, "Verify your organization", { param: "stream" }),
      1,
    ],
    [
      "no bounds",
      (body) => /minLength/.test(JSON.stringify(body)) && refusal(400, "Invalid schema: minLength"),
      1,
    ],
    [
      "DeepSeek: only json_object",
      (body) =>
        body.response_format.json_schema && refusal(400, "This response_format type is unavailable now"),
      1,
    ],
  ])("%s is learned once, and the output stays bounded", async (_, objection, refused) => {
    const server = await strictServer(({ body }) => objection(body) || good);
    const model = other(server.url);
    expect([await say(model), await say(model)]).toEqual([good, good]);
    expect(server.requests).toHaveLength(2 + refused);
    for (const { body } of server.requests)
      expect(body.max_tokens ?? body.max_completion_tokens).toBeGreaterThan(0);
  });

  test("one that refuses every form is given up on", async () => {
    const server = await strictServer(() => refusal(400, "Bad schema"));
    await expect(say(other(server.url))).rejects.toMatchObject({ kind: "invalid" });
    expect(server.requests).toHaveLength(3);
  });

  test("thinking that is counted only in the total is billed", async () => {
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 900 };
    const server = await strictServer(() => chatReply(JSON.stringify(good), {}, { usage }));
    const context = job();
    await say(other(server.url), context);
    expect(context.recorded).toMatchObject([{ inputTokens: 100, outputTokens: 800 }]);
  });
});

describe("a prompt of exactly 4,096 tokens, on a server that does not tell its context", () => {
  const counting = (...counts: number[]) =>
    strictServer((_, index) =>
      chatReply(JSON.stringify(good), {}, { usage: { prompt_tokens: counts[index] } }),
    );

  test("was cut if a longer one counts the same", async () => {
    const error = await say(other((await counting(4096, 4096)).url)).catch((thrown) => thrown);
    expect(error).toMatchObject({ reason: "cut-prompt", usage: { inputTokens: 8192 } });
    expect(error.message).toContain("OLLAMA_CONTEXT_LENGTH=32768");
  });

  test("was whole if it counts more", async () => {
    expect(await say(other((await counting(4096, 4104)).url))).toEqual(good);
  });
});
