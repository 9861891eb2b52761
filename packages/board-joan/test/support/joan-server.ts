import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { routesOf } from "./joan-routes.js";
import { JoanState, type Quirks, Refusal } from "./joan-state.js";

export const TOKEN = "dummy-joan-token";

/** Starts the mock of joan-mcp. It has no default URL, and refuses any that is not on loopback. */
export const MCP_SERVER = {
  command: process.execPath,
  args: [fileURLToPath(new URL("joan-mcp.mjs", import.meta.url)), "serve"],
};

/** What to do instead of answering. With `applied`, the request takes effect first. */
interface Fault {
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
  hang?: boolean;
  applied?: boolean;
}

async function readBody(request: IncomingMessage) {
  const bytes = await buffer(request);
  const type = request.headers["content-type"] ?? "";
  if (!type.startsWith("multipart/")) return bytes.length > 0 ? JSON.parse(bytes.toString()) : undefined;
  const form = await new Response(bytes, { headers: { "content-type": type } }).formData();
  const file = form.get("file");
  return { ...JSON.parse(form.get("metadata")), filename: file.name, content: await file.text() };
}

class LoopbackJoan extends JoanState {
  /** Without `/api/v1`. */
  url = "";
  token = TOKEN;
  /** Each as `{ line: "GET /tasks/1?x", headers, body }`. */
  requests = [];
  /** Asked about every request. */
  intercept: (line: string) => Fault | undefined = () => undefined;
  readonly #routes = routesOf(this);
  readonly #server = createServer(async (request, response) => {
    const url = new URL(request.url, this.url);
    const route = `${request.method} ${url.pathname.replace(/^\/api\/v1/, "")}`;
    const body = await readBody(request);
    this.requests.push({ line: route + url.search, headers: request.headers, body });

    const fault = this.intercept(route + url.search);
    const answer = !fault || fault.applied ? this.#answer(request, url, route, body) : undefined;
    if (fault?.hang) return;
    const reply = fault ? { body: { error: "Injected fault" }, ...fault } : answer;
    const isText = typeof reply.body === "string";
    response.writeHead(reply.status ?? 200, {
      "content-type": isText ? "text/plain" : "application/json",
      ...reply.headers,
    });
    response.end(isText ? reply.body : JSON.stringify(reply.body));
  });

  #answer(request: IncomingMessage, url: URL, route: string, body: unknown): Fault {
    if (!/^(joan-agents\/\d|node$)/.test(request.headers["user-agent"] ?? "")) {
      return { status: 403, body: "error code: 1010" };
    }
    try {
      const [pattern, handle] = this.#routes.find(([known]) => known.test(route)) ?? [];
      if (!handle || !url.pathname.startsWith("/api/v1/")) throw new Refusal(404, "Not Found");
      if (request.headers.authorization !== `Bearer ${this.token}`) throw new Refusal(401, "Invalid token");
      const reply = handle({ body, query: url.searchParams }, ...pattern.exec(route).slice(1));
      return { status: { POST: 201, DELETE: 204 }[request.method] ?? 200, body: reply };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { status: error.status, body: { error: error.message } };
    }
  }

  /** Fails the next request that matches, and no other. */
  failOnce(match: RegExp, fault: Fault) {
    this.intercept = (line) => {
      if (!match.test(line)) return undefined;
      this.intercept = () => undefined;
      return fault;
    };
  }

  get writes() {
    return this.requests.filter(({ line }) => !line.startsWith("GET "));
  }

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  async close() {
    if (!this.#server.listening) return;
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
  }
}

/** A Joan on loopback, with one project. */
export function startJoan({
  columns = ["To Do", "Analyse", "Development", "Done"],
  ...quirks
}: Quirks & { columns?: string[] } = {}) {
  return new LoopbackJoan(quirks, columns).listen();
}
