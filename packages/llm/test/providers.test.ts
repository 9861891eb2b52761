import { InputError, type Model } from "@joan-agents/core";
import { conversation } from "@joan-agents/llm";
import { anthropic } from "@joan-agents/llm/anthropic";
import { openai } from "@joan-agents/llm/openai";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { answerSchema, job } from "./support/job.js";
import { chatReply, claudeReply, Raw, strictServer } from "./support/strict-server.js";

const apiKey = "dummy-key-for-tests";
const good = { answer: "yes" };
const request = {
  system: "Be brief.",
  messages: [{ role: "user" as const, text: "Well?" }],
  jsonSchema: { type: "object", properties: {}, required: [], additionalProperties: false },
};
const image = { name: "shot.png", mediaType: "image/png", data: "aGk=" };
const withImage = { ...request, messages: [{ ...request.messages[0], images: [image] }] };
const chat = (model: Model) =>
  conversation({ model, system: "Be brief.", schema: answerSchema, context: job() });
const claude = (baseUrl: string, options = {}) => anthropic({ model: "sonnet", apiKey, baseUrl, ...options });
const local = (baseUrl: string, options = {}) => openai({ model: "qwen3", apiKey, baseUrl, ...options });

afterEach(() => vi.unstubAllEnvs());

describe.each([
  ["anthropic", claude],
  ["openai", local],
])("%s", (_, create) => {
  test("a conversation with repairs and broken text sends nothing that a provider refuses", async () => {
    const server = await strictServer((_, index) => ["", "oops", good, good][index]);
    const talk = chat(create(server.url));
    expect(await talk.send("Half a pair: \uD83D")).toEqual(good);
    expect(await talk.send("And now?")).toEqual(good);
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(
      Array(4).fill(`Bearer ${apiKey}`),
    );
  });

  test.each([
    [400, "unknown field", "invalid"],
    [400, "prompt is too long: 300000 tokens", "too-long"],
    [400, "This model's maximum context length is 8192 tokens", "too-long"],
    [400, "Output blocked by content filtering policy", "refused"],
    [401, `invalid key ${apiKey}`, "auth"],
    [404, "no such model", "not-found"],
    [408, "late", "unavailable"],
    [413, "large", "too-long"],
    [429, "slow", "rate-limited"],
    [500, "oops\u001b[2J", "unavailable"],
    [529, "overloaded", "unavailable"],
  ])("HTTP %i (%j) is %s, after one request", async (status, message, kind) => {
    const server = await strictServer(() => new Raw(status, { error: { message } }));
    const error = await create(server.url)
      .generate(request)
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "ModelError", kind });
    expect(error.message).not.toMatch(/dummy-key|\p{Cc}/u);
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    [{ "retry-after": "120" }, 120_000],
    [{ "retry-after-ms": "250", "retry-after": "1" }, 250],
    [{ "retry-after": "Mon, 01 Jan 2001 00:02:00 GMT", date: "Mon, 01 Jan 2001 00:00:00 GMT" }, 120_000],
    [{ "retry-after": "1798180494", date: "Mon, 01 Jan 2001 00:00:00 GMT" }, 3_600_000],
    [{ "retry-after": "soon" }, undefined],
  ])("%j is a wait of %s ms", async (headers, retryAfterMs) => {
    const server = await strictServer(() => new Raw(429, {}, headers));
    await expect(create(server.url).generate(request)).rejects.toMatchObject({ retryAfterMs });
  });

  test.each([
    new Raw(200, "<html>", { "content-type": "text/html" }),
    new Raw(200, '{"cho'),
    new Raw(200, {}),
  ])("a body that is no reply ($body) is a failure of the service", async (reply) => {
    const server = await strictServer(() => reply);
    await expect(create(server.url).generate(request)).rejects.toMatchObject({ kind: "unavailable" });
  });

  test("a server that hangs up is named", async () => {
    const server = await strictServer(() => server.close().then(() => good));
    await expect(create(server.url).generate(request)).rejects.toThrow(`${server.url} could not be reached`);
  });

  test.each([undefined, 3_600_000])("a request can be cancelled (time-out %s)", async (timeoutMs) => {
    const stop = new AbortController();
    const server = await strictServer((_, index) => (index === 0 ? good : new Promise(() => stop.abort())));
    const model = create(server.url, { timeoutMs });
    expect(await chat(model).send("Well?")).toEqual(good);
    await expect(model.generate({ ...request, signal: stop.signal })).rejects.toMatchObject({
      name: "AbortError",
    });
  });

  test.each(["/", "/v1", "/v1/"])("an address that ends in %s works", async (end) => {
    const server = await strictServer(() => good);
    expect(await chat(create(server.url + end)).send("Well?")).toEqual(good);
  });

  test("an address keeps its query, as Azure needs", async () => {
    const server = await strictServer(() => good);
    await chat(create(`${server.url}/v1?api-version=2024-10-21`)).send("Well?");
    expect(server.requests[0].path).toMatch(/^\/v1\/[a-z/]+\?api-version=2024-10-21$/);
  });

  test("a reply with no end is dropped at the size limit, and is not asked for again", async () => {
    async function* endless() {
      for (;;) yield " ".repeat(2 ** 20);
    }
    const server = await strictServer(() => new Raw(200, endless()));
    await expect(chat(create(server.url)).send("Well?")).rejects.toMatchObject({ reason: "oversized" });
    expect(server.requests).toHaveLength(1);
  });

  test("a key is never set up to go to another machine over plain HTTP", () => {
    expect(() => create("http://models.invalid")).toThrow(/_API_KEY is set.*llm\.baseUrl.*https/);
  });

  test.each([
    [400, "unknown variant `image_url`"],
    [400, "messages[1].content must be a string"],
    [404, "No endpoints found that support image input"],
    [413, "large"],
    [500, "image input is not supported"],
  ])("HTTP %i (%j) is a refusal of images only when there were some", async (status, message) => {
    const server = await strictServer(() => new Raw(status, { error: { message } }));
    const model = create(server.url);
    await expect(model.generate(withImage)).rejects.toMatchObject({ kind: "invalid", reason: "images" });
    await expect(model.generate(request)).rejects.toMatchObject({ reason: undefined });
  });

  test("a malformed key or address is refused without being quoted", async () => {
    const { url } = await strictServer(() => good);
    for (const make of [
      () => create(url, { apiKey: "hidden\npart" }),
      () => create(url.replace("//", "//me:hidden@")),
      () => create("hidden:11434"),
    ]) {
      expect(make).toThrow(InputError);
      expect(make).not.toThrow(/hidden/);
    }
  });
});

describe("anthropic", () => {
  test("it asks for structured output, and caches the system prompt and a conversation that goes on", async () => {
    const server = await strictServer(() => good);
    const talk = chat(claude(server.url));
    await talk.send("One");
    await talk.send("Two");
    const [first, second] = server.requests.map(({ body }) => body);
    expect(first).toMatchObject({
      model: "claude-sonnet-5-6",
      system: [{ text: "Be brief.", cache_control: { type: "ephemeral" } }],
      output_config: { format: { type: "json_schema", schema: { required: ["answer"] } } },
    });
    expect([first.cache_control, second.cache_control]).toEqual([undefined, { type: "ephemeral" }]);
    expect(second.messages[1].content[0].type).toBe("thinking");
  });

  test("it takes no credential, header or address from the environment", async () => {
    const [server, other] = [await strictServer(() => good), await strictServer(() => good)];
    vi.stubEnv("ANTHROPIC_BASE_URL", other.url);
    for (const name of ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_WORKSPACE_ID"]) {
      vi.stubEnv(name, "from-env");
    }
    vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", "Authorization: Bearer from-env\nx-api-key: from-env");
    await claude(server.url).generate(request);
    expect(server.requests[0].headers["user-agent"]).toMatch(/^Anthropic\/JS/);
    expect(JSON.stringify(server.requests[0].headers)).not.toContain("from-env");
    expect(other.requests).toEqual([]);
  });

  test("images come before the text", async () => {
    const server = await strictServer(() => good);
    await claude(server.url).generate(withImage);
    expect(server.requests[0].body.messages[0].content).toEqual([
      { type: "image", source: { type: "base64", media_type: "image/png", data: "aGk=" } },
      { type: "text", text: "Well?" },
    ]);
  });

  test("a schema that is too large to compile goes in the prompt from then on, and no other does", async () => {
    const tooLarge = new Raw(400, { error: { message: "The compiled grammar is too large." } });
    const server = await strictServer((_, index) => (index === 0 ? tooLarge : good));
    const model = claude(server.url);
    const talk = chat(model);
    expect([await talk.send("One"), await talk.send("Two"), await chat(model).send("One")]).toEqual(
      Array(3).fill(good),
    );
    await model.generate(request);
    const places = server.requests.map(({ body }) => [
      "output_config" in body,
      body.system[0].text.includes('{"answer": string}'),
    ]);
    expect(places).toEqual([[true, false], ...Array(3).fill([false, true]), [true, false]]);
  });

  test("input is the sum of its three counts", async () => {
    const usage = {
      input_tokens: 1,
      cache_read_input_tokens: 20,
      cache_creation_input_tokens: 300,
      output_tokens: 4,
    };
    const server = await strictServer(() => claudeReply("{}", { usage }));
    expect((await claude(server.url).generate(request)).usage).toEqual({
      inputTokens: 321,
      outputTokens: 4,
      cacheReadTokens: 20,
      cacheWriteTokens: 300,
    });
  });

  test.each([
    ["max_tokens", "bad-output"],
    ["schema_enforcement_failed", "bad-output"],
    ["tool_use", "bad-output"],
    ["pause_turn", "bad-output"],
    ["something_new", "bad-output"],
    [null, "bad-output"],
    ["refusal", "refused"],
    ["model_context_window_exceeded", "too-long"],
  ])("the stop reason %s is %s even when the text is valid, and is billed", async (stop_reason, kind) => {
    const server = await strictServer(() => claudeReply(JSON.stringify(good), { stop_reason }));
    await expect(claude(server.url).generate(request)).rejects.toMatchObject({
      kind,
      usage: { outputTokens: 100 },
    });
  });

  test("aliases, prices and overrides", async () => {
    const { url } = await strictServer(() => good);
    const cheap = { input: 1, output: 2 };
    expect(claude(url, { model: "opus" })).toMatchObject({
      id: "claude-opus-5-6",
      price: { input: 4, output: 20 },
    });
    expect(claude(url, { model: "Haiku" }).id).toBe("claude-haiku-5-5");
    expect(claude(url, { model: "claude-haiku-4-5-20251001" }).price.input).toBe(1);
    expect(claude(url, { prices: { sonnet: cheap } }).price).toBe(cheap);
    expect(claude(url, { prices: { "claude-sonnet-5-6": cheap } }).price).toBe(cheap);
    expect(claude(url, { model: "constructor" }).price).toBeUndefined();
  });
});

describe("openai", () => {
  test("without a key it sends none, whatever the environment holds", async () => {
    for (const name of ["OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID"]) vi.stubEnv(name, "from-env");
    const server = await strictServer(() => good);
    await chat(local(server.url, { apiKey: undefined })).send("Well?");
    const [{ headers }] = server.requests;
    expect(headers.authorization).toBeUndefined();
    expect(JSON.stringify(headers)).not.toContain("from-env");
  });

  describe("the schema's descriptions are sent once", () => {
    const schema = z.object({
      description: z.string().describe("What it is about."),
      sizes: z.array(z.enum(["s", "m"])).nullable(),
    });
    const reply = { description: "x", sizes: null };
    const ask = (model) => conversation({ model, system: "Be brief.", schema, context: job() }).send("Well?");

    test("in an outline in the prompt, to a server that may not show them to the model", async () => {
      const server = await strictServer(() => reply);
      await ask(local(server.url));
      const { messages, response_format } = server.requests[0].body;
      expect(messages[0].content).toContain(
        '{"description": string /* What it is about. */, "sizes": Array<"s" | "m"> | null}',
      );
      expect(response_format.json_schema.schema.properties.description).toEqual({ type: "string" });
    });

    test("in the schema, to OpenAI itself", async () => {
      const fetch = vi.spyOn(globalThis, "fetch");
      onTestFinished(() => fetch.mockRestore());
      fetch.mockResolvedValue(Response.json(chatReply(JSON.stringify(reply)).body));
      await ask(openai({ model: "gpt", apiKey }));
      const { messages, response_format } = JSON.parse(fetch.mock.calls[0][1].body);
      expect(messages[0].content).toBe("Be brief.");
      expect(JSON.stringify(response_format)).toContain("What it is about.");
    });
  });

  test("without a key, a server on another machine may use plain HTTP", () => {
    expect(local("http://models.invalid:11434", { apiKey: undefined }).id).toBe("qwen3");
  });

  test.each([
    [{ finish_reason: "length" }, "bad-output"],
    [{ finish_reason: "tool_calls" }, "bad-output"],
    [{ finish_reason: "content_filter" }, "refused"],
    [{ message: { content: null, refusal: "I cannot." } }, "refused"],
    [{ finish_reason: "abort" }, "unavailable"],
  ])("%j is %s, and is billed", async (choice, kind) => {
    const server = await strictServer(() => chatReply("{}", choice));
    await expect(local(server.url).generate(request)).rejects.toMatchObject({
      kind,
      usage: { outputTokens: 100 },
    });
  });

  test("images are sent as data URLs", async () => {
    const server = await strictServer(() => good);
    await local(server.url).generate({ ...request, messages: [...withImage.messages, ...request.messages] });
    expect(server.requests[0].body.messages[1].content).toEqual([
      { type: "image_url", image_url: { url: "data:image/png;base64,aGk=", detail: "high" } },
      { type: "text", text: "Well?\n\nWell?" },
    ]);
  });

  test("usage that the server leaves out is estimated", async () => {
    const server = await strictServer(() => chatReply("{}", { finish_reason: "eos" }, { usage: undefined }));
    const { usage } = await local(server.url).generate(request);
    expect(Math.min(usage.inputTokens, usage.outputTokens)).toBeGreaterThan(0);
  });

  test("a Claude alias is refused, with the key to set", async () => {
    const { url } = await strictServer(() => good);
    expect(() => local(url, { model: "opus" })).toThrow(/settings\.model/);
  });
});
