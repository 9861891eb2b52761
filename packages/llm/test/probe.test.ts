import { ModelError } from "@joan-agents/core";
import { conversation, probeModel, scripted } from "@joan-agents/llm";
import { expect, test } from "vitest";
import { answerSchema } from "./support/job.js";

const good = { answer: "yes" };

/** An agent that would go on for several rounds. */
const agent = (role) => (model) => {
  async function work(brief, context) {
    const talk = conversation({ model, system: "Hi.", schema: answerSchema, context });
    for (let round = 0; round < 3; round++) await talk.send(brief.task.description);
  }
  return { role, method: model.id, analyse: work, plan: work };
};
const problems = (checks) => checks.filter(({ level }) => level !== "ok");

test("one call of a realistic size is made, and its cost reported", async () => {
  const model = scripted(() => good, {
    price: { input: 2, output: 10 },
    usage: { inputTokens: 5000, outputTokens: 100 },
  });
  const checks = await probeModel({ model, agent: agent("architect") });
  expect([model.calls.length, problems(checks)]).toEqual([1, []]);
  expect(model.calls[0].messages[0].text.length).toBeGreaterThan(10_000);
  expect(checks.map(({ message }) => message).join("\n")).toMatch(
    /key.*structured output.*200000.*\$0\.0110/s,
  );
});

test.each([
  ["Hard to say.", /structured output does not work.*no JSON/],
  [new ModelError("auth", "Bad key."), /Bad key/],
  [new ModelError("unavailable", "Down."), /Down/],
])("%s is an error, after one call", async (reply, words) => {
  const model = scripted(() => reply);
  const checks = await probeModel({ model, agent: agent("ba") });
  expect(problems(checks)).toMatchObject([{ level: "error", message: expect.stringMatching(words) }]);
  expect(model.calls).toHaveLength(1);
});

test("a spent budget is an error, and no call is made", async () => {
  const model = scripted(() => good);
  const checks = await probeModel({ model, agent: agent("ba"), budget: { perDayTokens: 10 } });
  expect([problems(checks)[0].message, model.calls]).toEqual([expect.stringContaining("perDayTokens"), []]);
});

test.each([
  ["ba", "warning"],
  ["architect", "error"],
])("a server with less context than is set: for %s, a %s", async (role, level) => {
  const inner = scripted(() => good);
  const generate = async (request) => ({ ...(await inner.generate(request)), servedContextTokens: 8192 });
  const checks = await probeModel({ model: { ...inner, generate }, agent: agent(role) });
  expect(problems(checks)).toMatchObject([
    { level, remedy: expect.stringContaining("llm.contextTokens to 8192") },
  ]);
});
