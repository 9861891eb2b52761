import { architect } from "@joan-agents/agents-architect";
import { businessAnalyst } from "@joan-agents/agents-ba";
import { conversation, probeModel } from "@joan-agents/llm";
import { openai } from "@joan-agents/llm/openai";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { repository } from "../../../packages/agents-architect/test/support/loop.js";
import { job } from "../../../packages/llm/test/support/job.js";
import { skipOllama, startOllama } from "../../../packages/llm/test/support/ollama.js";
import { workspace } from "./support/cli.js";

const brief = {
  task: { id: "a", key: "A-1", title: "Export invoices", description: "As CSV." },
  thread: [],
  criteria: [],
  assumptions: [],
};

describe.skipIf(skipOllama)("a real Ollama", () => {
  let ollama: Awaited<ReturnType<typeof startOllama>>;
  let roomy: string;
  let cramped: string;
  beforeAll(async () => {
    ollama = await startOllama();
    roomy = await ollama.serve(32_768);
    cramped = await ollama.serve(4096);
  });
  afterAll(() => ollama?.stop());

  const model = (name: string, options = {}) => openai({ model: name, baseUrl: ollama.baseUrl, ...options });
  const chat = (name: string, schema: z.ZodType, options = {}) =>
    conversation({ model: model(name, options), system: "Hi.", schema, context: job() });

  test("holds the model to the Business Analyst's schema and its bounds", async () => {
    const context = job();
    const verdict = await businessAnalyst({ model: model(roomy) }).analyse(brief, context);
    expect([0, 1]).toContain(verdict.score);
    expect([context.recorded.length, context.warnings]).toEqual([1, []]);
  });

  test("holds the model to the Architect's schema and its bounds", async () => {
    const { codebase } = await repository();
    const context = job();
    const plan = await architect({ model: model(roomy), codebase }).plan(brief, context);
    expect(plan.subtasks).toMatchObject([{ id: expect.stringMatching(/^(DES|DEV|TEST)-7$/) }]);
    expect(context.warnings).toEqual([]);
  });

  test("stops a reply at our output limit", async () => {
    const endless = z.object({ text: z.string().regex(/^(ab){900}$/) });
    const error = await chat(cramped, endless, { contextTokens: 400 })
      .send("?")
      .catch((thrown) => thrown);
    expect(error.message).toContain("cut off at the output limit");
  });

  test("a model that it stops for repeating itself is at fault, and the server is not", async () => {
    await expect(chat(cramped, z.object({ text: z.string().min(100) })).send("?")).rejects.toMatchObject({
      kind: "bad-output",
    });
  });

  test("a turn that it drops to make room is noticed", async () => {
    const talk = chat(cramped, z.object({ done: z.boolean() }));
    await talk.send("a".repeat(3000));
    await expect(talk.send("b".repeat(2000))).rejects.toMatchObject({ reason: "cut-prompt" });
  });

  test("the probe fails when it cuts the prompt", async () => {
    const checks = await probeModel({ model: model(cramped), agent: (model) => businessAnalyst({ model }) });
    expect(checks[0]).toMatchObject({
      level: "error",
      message: expect.stringMatching(/4096.*OLLAMA_CONTEXT_LENGTH/),
    });
  });

  test("a run whose prompt it cuts posts nothing, and names the remedy", async () => {
    const llm = { provider: "openai", baseUrl: ollama.baseUrl };
    const space = workspace({
      ".joan-agents.json": { board: { type: "sqlite" }, llm, settings: { model: cramped } },
    });
    const { id } = await space.json(["task", "add", "--title", brief.task.title]);
    const { code, stdout, stderr } = await space.run(["ba"]);
    expect(code).not.toBe(0);
    expect(stdout + stderr).toContain("OLLAMA_CONTEXT_LENGTH=32768");
    expect(await space.json(["task", "show", id])).toMatchObject({ tags: [], comments: [] });
  });
});
