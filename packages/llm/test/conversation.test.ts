import { type Model, ModelError, TaskError } from "@joan-agents/core";
import { planSchema, verdictSchema } from "@joan-agents/core/internal";
import { conversation, scripted } from "@joan-agents/llm";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { answerSchema, job } from "./support/job.js";
import { schemaFaults } from "./support/strict-server.js";

const good = { answer: "yes" };
const say = (model: Model, context = job(), text = "Well?") =>
  conversation({ model, system: "Be brief.", schema: answerSchema, context }).send(text);
const never = () => new Promise<never>(() => undefined);

describe("reading a reply", () => {
  test.each([
    ["fenced JSON", '```json\n{"answer":"yes"}\n```'],
    ["prose round it", 'Here it is, {as asked}:\n{"answer":"yes"}\nAnything else?'],
    ["thinking first", '<think>Perhaps {"answer":"no"}?</think>\n{"answer":"yes"}'],
    ["thinking with no opening tag", 'Perhaps {"answer":"no"}?</think>```\n{"answer":"yes"}\n```'],
    ["a byte-order mark", '\uFEFF{"answer":"yes"}'],
  ])("%s needs no repair", async (_, reply) => {
    expect(await say(scripted([reply]))).toEqual(good);
  });

  test("braces, quotes, fences and think tags inside a string are text", async () => {
    const answer = 'a "}" and ``` and </think> and \\';
    expect(await say(scripted([`\`\`\`json\n${JSON.stringify({ answer })}\n\`\`\``]))).toEqual({ answer });
  });

  test.each([
    ["JSON cut mid-string", '{"answer":"ye', "ended before"],
    ["a cut that leaves a whole object inside", '{"draft":{"answer":"no"},"answer":"y', "ended before"],
    ["thinking that never ends", '<think>Perhaps {"answer":"no"}', "empty"],
    ["nothing", " \n", "empty"],
    ["prose alone", "Yes.", "no JSON"],
    ["two different objects", 'The task says {"answer":"no"}. I say {"answer":"yes"}', "more than one"],
    ["a trailing comma", '{"answer":"no",}', "not valid JSON"],
    ["a wrong shape", '{"answer":3}', "answer: "],
  ])("%s is sent back with its fault", async (_, reply, fault) => {
    const model = scripted([reply, good]);
    expect(await say(model)).toEqual(good);
    expect(model.calls[1].messages.at(-1).text).toContain(fault);
    expect(model.calls[1].messages.every(({ text }) => text.trim() !== "")).toBe(true);
  });

  test("it gives up after two repairs, and all three calls are metered", async () => {
    const context = job();
    const model = scripted(() => "");
    await expect(say(model, context)).rejects.toMatchObject({ kind: "bad-output" });
    expect([model.calls.length, context.authorized.length, context.recorded.length]).toEqual([3, 3, 3]);
  });

  test("a reply that the provider discarded is repaired, and its usage recorded", async () => {
    const context = job();
    const usage = { inputTokens: 7, outputTokens: 900 };
    await say(scripted([new ModelError("bad-output", "Cut off.", { usage }), good]), context);
    expect(context.recorded[0]).toEqual({ ...usage, failed: true });
  });

  test("history is only appended to", async () => {
    const model = scripted(["oops", good, good]);
    const chat = conversation({ model, system: "", schema: answerSchema, context: job() });
    await chat.send("one");
    await chat.send("two");
    const [first, second, third] = model.calls.map(({ messages }) => messages);
    expect(second.slice(0, 1)).toEqual(first);
    expect(third.slice(0, 3)).toEqual(second);
    expect(third.map(({ role }) => role)).toEqual(["user", "assistant", "user", "assistant", "user"]);
  });
});

describe("the schema that is sent", () => {
  const verdict = { verdict: "invalid", score: 0, reason: "No title." };

  test.each([[{ reply: verdict }], [verdict]])(
    "a union is wrapped, and read with or without it",
    async (reply) => {
      const model = scripted([reply]);
      const chat = conversation({ model, system: "", schema: verdictSchema, context: job() });
      expect(await chat.send("?")).toEqual(verdict);
      expect(schemaFaults(model.calls[0].jsonSchema)).toEqual([]);
      expect(JSON.stringify(model.calls[0].jsonSchema)).toContain("most items: 5");
    },
  );

  test("a record, which providers would leave empty, is refused at once", () => {
    const schema = z.object({ counts: z.record(z.string(), z.number()) });
    expect(() => conversation({ model: scripted([]), system: "", schema, context: job() })).toThrow(/record/);
  });
});

describe("a reply that is only out of bounds", () => {
  const read = (schema, ...replies) =>
    conversation({ model: scripted(replies), system: "", schema, trim: true, context: job() }).send("?");
  const question = (text: string) => ({ text, suggestion: null });

  test("is trimmed, with no repair", async () => {
    const questions = [{ text: "a".repeat(1200), suggestion: " " }, ...["", ..."bcdefg"].map(question)];
    expect(await read(verdictSchema, { verdict: "unclear", score: 7, questions })).toEqual({
      verdict: "unclear",
      score: 1,
      questions: [`${"a".repeat(999)}…`, ..."bcd"].map(question),
    });
  });

  test("a plan with empty notes is taken", async () => {
    const subtasks = [{ id: "DEV-1", text: "Do it", dependsOn: [], files: [], covers: [] }];
    const plan = { overview: "It.", analysis: "Here.", subtasks, notes: "", changes: null };
    expect(await read(planSchema, plan)).toMatchObject({ subtasks });
  });

  test("one that says nothing once it is trimmed is sent back", async () => {
    const ready = (text: string) => ({ verdict: "ready", score: 1, criteria: [text], assumptions: [] });
    expect(await read(verdictSchema, ready(""), ready("It works"))).toEqual(ready("It works"));
  });
});

describe("failures", () => {
  const down = () => new ModelError("unavailable", "Down.");

  test("a passing failure is retried with a growing wait", async () => {
    const context = job();
    expect(await say(scripted([down(), down(), good]), context)).toEqual(good);
    expect(context.sleeps[1]).toBeGreaterThanOrEqual(context.sleeps[0]);
    expect(context.recorded.map(({ failed }) => failed)).toEqual([true, true, false]);
    expect(context.warnings).toHaveLength(2);
  });

  test("a lasting one is thrown after three tries", async () => {
    const model = scripted(down);
    await expect(say(model)).rejects.toMatchObject({ kind: "unavailable" });
    expect(model.calls).toHaveLength(3);
  });

  test.each(["auth", "forbidden", "not-found", "invalid", "refused", "too-long"] as const)(
    "%s is not retried",
    async (kind) => {
      const model = scripted(() => new ModelError(kind, "No."));
      await expect(say(model)).rejects.toMatchObject({ kind });
      expect(model.calls).toHaveLength(1);
    },
  );

  test("a short retry-after is waited out", async () => {
    const context = job();
    await say(scripted([new ModelError("rate-limited", "Slow.", { retryAfterMs: 7000 }), good]), context);
    expect(context.sleeps).toEqual([7000]);
  });

  test("a long one is thrown, and the meter is told so that other jobs keep to it", async () => {
    const context = job();
    const waits = [];
    context.meter.noteRateLimit = ({ retryAfterMs }) => waits.push(retryAfterMs);
    const model = scripted([new ModelError("unavailable", "Slow.", { retryAfterMs: 120_000 }), good]);
    await expect(say(model, context)).rejects.toMatchObject({ kind: "rate-limited", retryAfterMs: 120_000 });
    expect([model.calls.length, waits]).toEqual([1, [120_000]]);
  });

  test.each([new TaskError("Spent."), new ModelError("rate-limited", "Spent.", { retryAfterMs: 5 })])(
    "a spent budget stops the request ($name)",
    async (error) => {
      const context = job();
      context.meter.authorize = () => Promise.reject(error);
      const model = scripted([good]);
      await expect(say(model, context)).rejects.toBe(error);
      expect([model.calls, context.recorded, context.sleeps]).toEqual([[], [], []]);
    },
  );

  test("a request that cannot fit the context is not sent", async () => {
    const model = scripted([good], { contextTokens: 1000 });
    await expect(say(model, job(), "word ".repeat(1000))).rejects.toMatchObject({ kind: "too-long" });
    expect(model.calls).toEqual([]);
  });

  test("a model that never answers is timed out once, and counted as billed", async () => {
    const context = job();
    const model = { ...scripted(never), timeoutMs: 5 };
    await expect(say(model, context)).rejects.toThrow(/llm\.timeoutSeconds/);
    expect(model.calls.map(({ signal }) => signal.aborted)).toEqual([true]);
    expect(context.recorded[0]).toEqual({ ...context.authorized[0], failed: true });
  });

  test("cancelling ends the call even if the model ignores it, and nothing is retried", async () => {
    const stop = new AbortController();
    const context = job(stop.signal);
    const model = scripted(() => {
      stop.abort();
      return never();
    });
    await expect(say(model, context)).rejects.toMatchObject({ name: "AbortError" });
    expect([model.calls.length, context.recorded.length]).toEqual([1, 1]);
  });
});

test("a model that refuses pictures is asked again without them, and is told of them", async () => {
  const refusal = new ModelError("invalid", "No images.", { reason: "images" });
  const model = scripted([refusal, { answer: "yes" }]);
  const chat = conversation({ model, system: "Hi.", schema: answerSchema, context: job() });
  const image = { name: "screen.png", mediaType: "image/png", data: "AAAA" } as const;

  expect(await chat.send("What is wrong?", [image])).toEqual({ answer: "yes" });
  expect(model.calls.map(({ messages }) => messages[0].images)).toEqual([[image], undefined]);
  expect(model.calls[1].messages[0].text).toMatch(/cannot see.*screen\.png/s);
});
