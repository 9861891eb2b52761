import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream/promises";
import { isDeepStrictEqual } from "node:util";
import { expect, onTestFinished } from "vitest";

// biome-ignore lint/suspicious/noExplicitAny: request bodies are checked field by field
type Json = any;

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: Json;
}

/** A whole HTTP reply. */
export class Raw {
  constructor(
    readonly status: number,
    readonly body: unknown,
    readonly headers: Record<string, string> = {},
  ) {}
}

/** A reply of the Messages API, with a thinking block first, as current models send. */
export function claudeReply(text: string, fields: object = {}) {
  return new Raw(200, {
    type: "message",
    role: "assistant",
    content: [
      { type: "thinking", thinking: "", signature: `signed:${text.length}` },
      { type: "text", text, citations: null },
    ],
    stop_reason: "end_turn",
    usage: { input_tokens: 1000, output_tokens: 100 },
    ...fields,
  });
}

export function chatReply(content: string | null, choice: object = {}, fields: object = {}) {
  return new Raw(200, {
    choices: [{ finish_reason: "stop", message: { role: "assistant", content }, ...choice }],
    usage: { prompt_tokens: 1000, completion_tokens: 100 },
    ...fields,
  });
}

const KEYWORDS = [
  "type",
  "description",
  "properties",
  "required",
  "additionalProperties",
  "items",
  "enum",
  "anyOf",
];

const GRAMMAR_BOUNDS = ["minLength", "maxLength", "minItems", "maxItems", "minimum", "maximum", "pattern"];

/** What a provider's structured output would refuse in a schema. Claude's takes no bound but `minItems: 1`. */
export function schemaFaults(root: Json, bounds: string[] = []): string[] {
  const faults = root?.type === "object" ? [] : ["the top is not an object"];
  let unions = 0;
  const visit = (node: Json) => {
    const allowed = [...KEYWORDS, ...bounds, ...(node.minItems === 1 ? ["minItems"] : [])];
    faults.push(...Object.keys(node).filter((keyword) => !allowed.includes(keyword)));
    if (node.anyOf || Array.isArray(node.type)) unions++;
    if (node.type === "object" && node.additionalProperties !== false) faults.push("an open object");
    if (node.properties && !isDeepStrictEqual(node.required, Object.keys(node.properties))) {
      faults.push("an optional key");
    }
    [
      ...Object.values(node.properties ?? {}),
      ...(node.anyOf ?? []),
      ...(node.items ? [node.items] : []),
    ].forEach(visit);
  };
  visit(root ?? {});
  return unions > 16 ? [...faults, "over 16 unions"] : faults;
}

function requestErrors({ path: address, body }: Received, sent: Json[]): string[] {
  const [path] = address.split("?");
  const isClaude = path === "/v1/messages";
  const allowed = isClaude
    ? ["model", "max_tokens", "stream", "system", "messages", "output_config", "cache_control"]
    : [
        "model",
        "messages",
        "max_tokens",
        "max_completion_tokens",
        "response_format",
        "stream",
        "stream_options",
      ];
  const faults = Object.keys(body).filter((key) => !allowed.includes(key));
  if (!isClaude && path !== "/v1/chat/completions") faults.push(`the path ${path}`);
  if (body.messages.at(-1).role !== "user") faults.push("a prefilled reply");
  for (const [index, { role, content }] of body.messages.entries()) {
    if (content.length === 0) faults.push("an empty turn");
    if (typeof content === "string" && /\p{Surrogate}/u.test(content)) faults.push("half a surrogate pair");
    if (!isClaude && role === body.messages[index - 1]?.role) faults.push("two turns of one role");
    if (!isClaude || role !== "assistant") continue;
    // A thinking block is bound to all that came before it.
    const turn = { system: body.system, before: body.messages.slice(0, index), content };
    if (!sent.some((each) => isDeepStrictEqual(each, turn))) faults.push("an edited history");
  }
  if (body.response_format?.type === "json_object" || (isClaude && !body.output_config)) return faults;
  const schema = isClaude ? body.output_config?.format?.schema : body.response_format?.json_schema?.schema;
  return [...faults, ...schemaFaults(schema, isClaude ? [] : GRAMMAR_BOUNDS)];
}

/**
 * Serves both providers' APIs on loopback for one test, and fails that test for a request that a current model
 * would refuse. `answer` gives a `Raw` reply, or the text or JSON that the model says.
 */
export async function strictServer(answer: (request: Received, index: number) => unknown) {
  const requests: Received[] = [];
  const faults: string[] = [];
  const sent: Json[] = [];
  const server = createServer(async (incoming, response) => {
    const body = JSON.parse(Buffer.concat(await incoming.toArray()).toString());
    const request = { path: incoming.url ?? "", headers: incoming.headers, body };
    faults.push(...requestErrors(request, sent));
    const said = await answer(request, requests.push(request) - 1);
    const text = typeof said === "string" ? said : JSON.stringify(said);
    const reply =
      said instanceof Raw ? said : (request.path.startsWith("/v1/messages") ? claudeReply : chatReply)(text);
    sent.push({ system: body.system, before: body.messages, content: (reply.body as Json)?.content });
    response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers });
    // A generator's pieces are sent as they come.
    if (reply.body?.[Symbol.asyncIterator])
      return pipeline(reply.body as Json, response).catch(() => undefined);
    response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  function close() {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  }
  onTestFinished(async () => {
    await close();
    expect(faults, "requests that the provider would refuse").toEqual([]);
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close };
}
