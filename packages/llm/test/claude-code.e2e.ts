import { conversation } from "@joan-agents/llm";
import { checkClaudeCode, claudeCode } from "@joan-agents/llm/claude-code";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { apiError, claudeEnvironment, mockApi, skipClaudeCode, structured } from "./support/claude-code.js";
import { job } from "./support/job.js";

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const request = {
  system: "Judge.",
  messages: [{ role: "user", text: "Hi" }],
  jsonSchema: { type: "object", properties: { size: { type: "string" } }, required: ["size"] },
};

async function modelThatSays(answer: Parameters<typeof mockApi>[0], variables = {}) {
  const api = await mockApi(answer);
  const env = { ...claudeEnvironment().env, ...api.env, ...variables };
  return { ...api, env, model: claudeCode({ model: "sonnet", env }) };
}

describe.skipIf(skipClaudeCode)("the real Claude Code", () => {
  test("sends the schema and the images, offers no other tool, and reports the cost", async () => {
    const { model, requests } = await modelThatSays(() => structured({ size: "small" }));
    const images = [{ name: "a.png", mediaType: "image/png", data: PIXEL }];
    const reply = await model.generate({ ...request, messages: [{ role: "user", text: "Hi", images }] });
    expect(reply).toMatchObject({
      text: '{"size":"small"}',
      usage: { inputTokens: 1000, outputTokens: 100, costUsd: expect.closeTo(0.003, 6) },
    });
    expect(requests).toHaveLength(1);
    expect(requests[0].body.tools).toMatchObject([{ input_schema: request.jsonSchema }]);
    expect(requests[0].body.messages[0].content).toContainEqual(expect.objectContaining({ type: "image" }));
  });

  test("counts the tokens of a reply that does not fit the schema", async () => {
    const { model } = await modelThatSays(() => structured({ size: 3 }));
    expect((await model.generate(request)).usage).toMatchObject({ inputTokens: 1000, outputTokens: 100 });
  });

  test("leaves repairs to us, so that each one is a call that the budget sees", async () => {
    const replies = [{ text: "Hard to say." }, structured({ size: 3 }), structured({ size: "small" })];
    const { model, requests } = await modelThatSays((_, index) => replies[index]);
    const context = job();
    const chat = conversation({ model, system: "Judge.", schema: z.object({ size: z.string() }), context });
    expect(await chat.send("Hi")).toEqual({ size: "small" });
    expect([requests.length, context.recorded.length]).toEqual([3, 3]);
    expect(JSON.stringify(requests[2].body.messages)).toMatch(/Hi.*Hard to say.*size.*3.*size/);
  });

  test.each([
    ["a bad key", apiError(401, "authentication_error", "invalid x-api-key"), { kind: "auth" }],
    [
      "no credit",
      apiError(400, "invalid_request_error", "Your credit balance is too low"),
      { reason: "billing" },
    ],
    ["a long prompt", apiError(400, "invalid_request_error", "prompt is too long"), { kind: "too-long" }],
    ["an unknown model", apiError(404, "not_found_error", "model: x"), { kind: "not-found" }],
    ["an outage", apiError(529, "overloaded_error", "Overloaded"), { kind: "unavailable" }],
    ["a refusal", { text: "No.", stopReason: "refusal" }, { kind: "refused" }],
    ["an endless reply", { text: "And", stopReason: "max_tokens" }, { kind: "bad-output" }],
  ])("tells %s from other failures", async (_, answer, expected) => {
    const { model } = await modelThatSays(() => answer);
    await expect(model.generate(request)).rejects.toMatchObject(expected);
  });

  test("says that it is logged out", async () => {
    const { model, env } = await modelThatSays(() => structured({}), { ANTHROPIC_API_KEY: undefined });
    await expect(model.generate(request)).rejects.toThrow(/not logged in.*claude auth login/);
    await expect(checkClaudeCode({ env })).rejects.toThrow(/not logged in.*claude auth login/);
  });

  test("asks for a wait until the plan's limit is reset", async () => {
    const resetMs = Date.now() + 3 * 3_600_000;
    const limit = apiError(429, "rate_limit_error", "Limit reached", {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": String(Math.floor(resetMs / 1000)),
    });
    const plan = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy-token" };
    const { model } = await modelThatSays(() => limit, plan);
    const error = await model.generate(request).catch((thrown) => thrown);
    expect(error).toMatchObject({
      kind: "rate-limited",
      message: expect.stringContaining("plan's usage limit"),
    });
    expect(Date.now() + error.retryAfterMs).toBeCloseTo(resetMs, -4);
  });

  test("ends when the call is cancelled", async () => {
    const controller = new AbortController();
    const { model, requests } = await modelThatSays(
      () => new Promise(() => controller.abort(new Error("Stopped"))),
    );
    await expect(model.generate({ ...request, signal: controller.signal })).rejects.toThrow("Stopped");
    await requests[0].closed;
  });
});
