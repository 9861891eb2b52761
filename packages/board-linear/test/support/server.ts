import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { defaultFieldResolver, execute, getVariableValues, parse, validate } from "graphql";
import { onTestFinished } from "vitest";
import { publishedSchema } from "./reference.js";
import { schema } from "./schema.js";
import { connection, createWorkspace } from "./workspace.js";

export const API_KEY = "lin_api_dummy";
/** Of an OAuth app, which writes as its own user. */
export const APP_TOKEN = "lin_oauth_dummy";

interface Reply {
  status: number;
  headers?: Record<string, string | number>;
  body: unknown;
}

export const refusal = (status: number, message: string, extensions: object, headers = {}): Reply => ({
  status,
  headers,
  body: { errors: [{ message, extensions }] },
});

/** Linear's rate limit: HTTP 400, with the reset in epoch milliseconds. */
export function rateLimit(waitMs: number, bucket = "requests") {
  const now = Math.floor(Date.now() / 1000) * 1000;
  return refusal(
    400,
    "Rate limit exceeded",
    { code: "RATELIMITED" },
    {
      date: new Date(now).toUTCString(),
      [`x-ratelimit-${bucket}-remaining`]: 0,
      [`x-ratelimit-${bucket}-reset`]: now + waitMs,
    },
  );
}

/** By the strictest reading of Linear's rule: a scalar costs 0.1, an object 1, and a connection `first` times its fields. */
function complexity({ selectionSet }): number {
  return selectionSet.selections.reduce((sum, field) => {
    if (!field.selectionSet) return sum + 0.1;
    const first = field.arguments.find(({ name }) => name.value === "first")?.value.value;
    return sum + (first ? Number(first) * complexity(field) : 1 + complexity(field));
  }, 0);
}

const checked = new Map();

/** What is wrong with a request, by our schema and by Linear's own when that is at hand. */
function errorsOf(document, query, variables) {
  const [operation] = document.definitions;
  const schemas = [schema, publishedSchema()].filter(Boolean);
  if (!checked.has(query))
    checked.set(
      query,
      schemas.flatMap((each) => validate(each, document)),
    );
  return [
    ...checked.get(query),
    ...schemas.flatMap(
      (each) => getVariableValues(each, operation.variableDefinitions, variables).errors ?? [],
    ),
    ...(complexity(operation) > 10_000 ? [{ message: "Query too complex" }] : []),
  ];
}

function fieldResolver(source, args, context, info) {
  if (info.fieldName === "isMe") return source === context.viewer;
  const value = defaultFieldResolver(source, args, context, info);
  return String(info.returnType).includes("Connection") ? connection(value, args) : value;
}

/** A Linear API on loopback, until the test ends. It has the habits that Linear is known for. */
export async function startLinear() {
  const workspace = createWorkspace();
  const viewers = { [API_KEY]: workspace.users.owner, [`Bearer ${APP_TOKEN}`]: workspace.users.app };
  const requests: { operation: string; write: boolean }[] = [];
  const failures = [];
  const uploads = new Map<string, Uint8Array>();

  async function answer(authorization, document, { query, variables = {} }): Promise<Reply> {
    if (authorization === `Bearer ${API_KEY}`)
      return refusal(400, "Remove the Bearer prefix", { code: "INPUT_ERROR" });
    const viewer = viewers[authorization];
    if (!viewer) return refusal(401, "Authentication required", { code: "AUTHENTICATION_ERROR" });
    const [error] = errorsOf(document, query, variables);
    if (error) return refusal(400, error.message, { code: "GRAPHQL_VALIDATION_FAILED" });
    const execution = {
      schema,
      document,
      variableValues: variables,
      contextValue: { viewer },
      fieldResolver,
    };
    return { status: 200, body: await execute({ ...execution, rootValue: workspace.root }) };
  }

  const server = createServer(async (request, response) => {
    if (request.method === "GET") {
      const bytes = viewers[request.headers.authorization] && uploads.get(request.url);
      return void response.writeHead(bytes ? 200 : 401).end(bytes);
    }
    const payload = await json(request);
    const document = parse(payload.query);
    const [{ name, operation }] = document.definitions;
    requests.push({ operation: name.value, write: operation === "mutation" });

    const failure = failures.find((each) => each.times > 0 && each.on.test(name.value) && each.skip-- <= 0);
    if (failure) failure.times -= 1;
    let reply = failure?.reply;
    if (!failure || failure.applied) {
      const real = await answer(request.headers.authorization, document, payload);
      reply ??= real;
    }
    if (reply === "hang") return;
    if (reply === "drop") return void request.socket.destroy();
    const isText = typeof reply.body === "string";
    response.writeHead(reply.status, {
      "content-type": isText ? "text/html" : "application/json",
      ...reply.headers,
    });
    response.end(isText ? reply.body : JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });

  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    ...workspace,
    apiUrl: `${origin}/graphql`,
    uploadsUrl: `${origin}/uploads`,
    /** Stores a file, and returns the Markdown that links to it. */
    upload({ name, bytes }) {
      const path = `/uploads/${randomUUID()}/${randomUUID()}`;
      uploads.set(path, bytes);
      return `[${name}](<${origin}${path}>)`;
    },
    requests,
    /** Replaces replies: the next, or `times` of those whose operation matches. `applied` runs them first. */
    failNext(
      reply: Reply | "hang" | "drop",
      when: { on?: RegExp; skip?: number; times?: number; applied?: boolean } = {},
    ) {
      failures.push({ reply, on: /./, skip: 0, times: 1, ...when });
    },
  };
}
