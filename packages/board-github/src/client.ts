import { BoardError, type CallOptions, InputError } from "@joan-agents/core";
// Pinned in package.json: later versions, and so @octokit/core, depend on a package that needs Node 22.
import { request as octokitRequest } from "@octokit/request";
import * as z from "zod";
import { failureOf, type Reply, replyIn, unreachable } from "./failures.js";
import { createReplyCache } from "./reply-cache.js";

/** How to reach GitHub. */
export interface GitHubConnection {
  /** A personal access token, an app's installation token, or the token of an Actions job. */
  token: string;
  /** The REST API's root, such as `https://github.example.com/api/v3`. GitHub's own by default. */
  apiUrl?: string;
  /** How long one request may take. Default 30 seconds. */
  timeoutMs?: number;
}

type Method = "GET" | "POST" | "PATCH" | "DELETE";

/** Sends one request for each call or page. Every failure is a `BoardError`. */
export interface Client {
  /** A conditional read: while the reply stays the same, it does not count against the rate limit. */
  get<Data>(path: string, shape: z.ZodType<Data>, options?: CallOptions): Promise<Data>;
  /** As `get`, for the items of every page. */
  list<Item>(path: string, shape: z.ZodType<Item[]>, options?: CallOptions): AsyncGenerator<Item>;
  write<Data>(
    method: Exclude<Method, "GET">,
    path: string,
    body: object | undefined,
    shape: z.ZodType<Data>,
    options?: CallOptions,
  ): Promise<Data>;
  graphql<Data>(query: string, shape: z.ZodType<Data>, options?: CallOptions): Promise<Data>;
}

const PAGE_SIZE = 100;

function checkedToken(given: string): string {
  const token = given.trim();
  if (!token) {
    throw new InputError(
      "GitHub needs a token. Set GITHUB_TOKEN to one that can read and write the repository's issues " +
        "(https://github.com/settings/tokens, or the output of `gh auth token`).",
    );
  }
  // `fetch` would quote such a value in its error.
  if (/[^!-~]/.test(token)) {
    throw new InputError("The GitHub token holds a space or an unusual character. Copy it again.");
  }
  return token;
}

function checkedRoot(apiUrl: string): string {
  const url = URL.canParse(apiUrl) ? new URL(apiUrl) : undefined;
  const local = url?.protocol === "http:" && ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname);
  if (!url || (url.protocol !== "https:" && !local)) {
    throw new InputError("GitHub's `apiUrl` must be an https URL, or an http one on this machine.");
  }
  return url.origin + url.pathname.replace(/\/$/, "");
}

function parsed<Data>(shape: z.ZodType<Data>, data: unknown): Data {
  const result = shape.safeParse(data);
  if (result.success) return result.data;
  const where = result.error.issues[0]?.path.join(".");
  throw new BoardError(
    "unavailable",
    `GitHub's reply has an unexpected shape${where ? `, at \`${where}\`` : ""}.`,
  );
}

export function createClient(connection: GitHubConnection): Client {
  const token = checkedToken(connection.token);
  const root = checkedRoot(connection.apiUrl ?? "https://api.github.com");
  const { timeoutMs = 30_000 } = connection;
  const cache = createReplyCache<{ etag: string; data: unknown; next: string | undefined }>();

  async function send(
    { method, url, body, etag }: { method: Method; url: string; body?: object; etag?: string },
    { signal }: CallOptions = {},
  ): Promise<Reply> {
    const timeout = AbortSignal.timeout(timeoutMs);
    const reply = await octokitRequest({
      method,
      url,
      ...(body && { data: body }),
      headers: { authorization: `Bearer ${token}`, "user-agent": "joan-agents", "if-none-match": etag },
      request: {
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
        // A redirect leads to another repository, and `fetch` would turn a redirected POST into a GET.
        redirect: "manual",
        log: { warn() {} },
      },
    }).catch((error: unknown) => replyIn(error) ?? unreachable(error, token));

    signal?.throwIfAborted();
    if (timeout.aborted)
      throw new BoardError("unavailable", `GitHub did not answer within ${timeoutMs / 1000} s.`);
    if (reply instanceof BoardError) throw reply;
    if (reply.status < 300 || (reply.status === 304 && etag)) return reply;
    throw failureOf(reply, `${method} ${new URL(url).pathname}`, token);
  }

  async function read<Data>(
    url: string,
    shape: z.ZodType<Data>,
    options?: CallOptions,
  ): Promise<{ data: Data; next: string | undefined }> {
    const known = cache.get(url);
    const { status, headers, data: body } = await send({ method: "GET", url, etag: known?.etag }, options);
    // Each URL is always read with the same shape.
    if (known && status === 304) return { data: known.data as Data, next: known.next };

    const data = parsed(shape, body);
    const next = /<([^<>]+)>; *rel="next"/.exec(String(headers.link))?.[1];
    // An ETag covers the body alone, so a full last page would stay "not modified" after it gained a successor.
    const mayGrow = Array.isArray(data) && data.length >= PAGE_SIZE && !next;
    if (headers.etag && !mayGrow) cache.set(url, { etag: String(headers.etag), data, next });
    else cache.delete(url);
    return { data, next };
  }

  return {
    get: async (path, shape, options) => (await read(root + path, shape, options)).data,

    async *list(path, shape, options) {
      const visited = new Set<string>();
      let url: string | undefined = `${root}${path}${path.includes("?") ? "&" : "?"}per_page=${PAGE_SIZE}`;
      while (url) {
        // The token goes along, so a link must stay within the API.
        if (!url.startsWith(`${root}/`) || visited.has(url)) {
          throw new BoardError(
            "unavailable",
            "GitHub's link to the next page leads outside `apiUrl`, or in a circle.",
          );
        }
        visited.add(url);
        const page: { data: z.infer<typeof shape>; next: string | undefined } = await read(
          url,
          shape,
          options,
        );
        yield* page.data;
        url = page.next;
      }
    },

    write: async (method, path, body, shape, options) =>
      parsed(shape, (await send({ method, url: root + path, body }, options)).data),

    async graphql(query, shape, options) {
      // GitHub Enterprise Server has REST under /api/v3, and GraphQL at /api/graphql.
      const url = `${root.replace(/\/v3$/, "")}/graphql`;
      const reply = await send({ method: "POST", url, body: { query } }, options);
      return parsed(z.object({ data: shape }), reply.data).data;
    },
  };
}

/** The items of a `list`, as an array. */
export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const found: Item[] = [];
  for await (const item of items) found.push(item);
  return found;
}
