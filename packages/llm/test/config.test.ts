import { parseConfig } from "@joan-agents/core/config";
import { scripted } from "@joan-agents/llm";
import { modelChooser } from "@joan-agents/llm/config";
import { expect, test } from "vitest";

const chooser = (config: object, env = {}, definition = undefined) =>
  modelChooser({
    config: parseConfig(JSON.stringify({ board: { type: "sqlite" }, ...config })).config,
    env,
    directory: ".",
    definition,
  });
const KEY = { ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: "http://127.0.0.1:9" };

test("no key, or the provider none, gives no model", async () => {
  expect(await chooser({})("ba")).toBeUndefined();
  expect(await chooser({ llm: { provider: "none", module: "./m.js" } }, KEY)("ba")).toBeUndefined();
});

test("agents that name one model share it", async () => {
  const choose = chooser({ settings: { models: { architect: "claude-sonnet-5-6" } } }, KEY);
  expect(await choose("architect")).toBe(await choose("ba"));
});

test("a module is given the role, the name and its options, and the config's limits win", async () => {
  const price = { input: 1, output: 2 };
  const llm = {
    module: "./m.js",
    options: { region: "eu" },
    contextTokens: 9000,
    prices: { "ba big eu": price },
  };
  const create = ({ role, model, options }) => scripted([], { id: `${role} ${model} ${options.region}` });
  const choose = chooser({ llm, settings: { model: "big" } }, KEY, { apiVersion: 1, create });
  expect(await choose("ba")).toMatchObject({ id: "ba big eu", contextTokens: 9000, price });
});

test.each([
  [{ provider: "anthropic" }, undefined, /ANTHROPIC_API_KEY is not set/],
  [{ provider: "openai" }, undefined, /settings\.model/],
  [{ baseUrl: "http://127.0.0.1:9" }, undefined, /llm\.provider/],
  [{ provider: "claude-code", baseUrl: "http://127.0.0.1:9" }, undefined, /Remove "llm\.baseUrl"/],
  [{ module: "./m.js", provider: "openai" }, undefined, /only one/],
  [{ module: "./m.js" }, {}, /export default/],
  [{ module: "./m.js" }, { apiVersion: 2, create() {} }, /apiVersion 2/],
  [{ module: "./m.js" }, { apiVersion: 1, create: () => ({ id: "m" }) }, /contextTokens/],
])("%j with the module %j is refused, with its remedy", async (llm, definition, remedy) => {
  await expect(chooser({ llm }, {}, definition)("ba")).rejects.toThrow(remedy);
});
