import type { CallOptions } from "@joan-agents/core";
import { checkedToken, createHttp, type Http, paged } from "@joan-agents/core/adapter";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import { explain, REMEDIES } from "./failures.js";

/** How to reach GitHub. */
export interface GitHubConnection {
  /** A personal access token, an app's installation token, or the token of an Actions job. */
  token: string;
  /** The REST API's root, such as `https://github.example.com/api/v3`. GitHub's own by default. */
  apiUrl?: string;
  /** How long one request may take. Default 30 seconds. */
  timeoutMs?: number;
}

/** The kit's requests, with conditional reads: a reply that stays the same does not count against the rate limit. */
export interface Client extends Pick<Http, "json" | "download" | "baseUrl"> {
  get<Data>(path: string, shape: z.ZodType<Data>, options?: CallOptions): Promise<Data>;
  /** As `get`, for the items of every page. */
  list<Item>(path: string, shape: z.ZodType<Item[]>, options?: CallOptions): AsyncGenerator<Item>;
  graphql<Data>(query: string, shape: z.ZodType<Data>, options?: CallOptions): Promise<Data>;
}

const PAGE_SIZE = 100;
/** In characters of JSON. Enough for some thousands of issues with their threads. */
const CACHE_SIZE = 2 ** 25;
const NO_TOKEN =
  "GitHub needs a token. Set GITHUB_TOKEN to one that can read and write the repository's issues " +
  "(https://github.com/settings/tokens, or the output of `gh auth token`).";

export function createClient({ token, apiUrl, timeoutMs }: GitHubConnection): Client {
  const http = createHttp({
    service: "GitHub",
    auth: { authorization: `Bearer ${checkedToken(token, "GITHUB_TOKEN", NO_TOKEN)}` },
    baseUrl: apiUrl ?? "https://api.github.com",
    headers: { accept: "application/vnd.github+json" },
    timeoutMs,
    remedies: REMEDIES,
    explain,
  });
  const cache = new LRUCache<string, { etag: string; data: unknown; next: string | undefined }>({
    maxSize: CACHE_SIZE,
    sizeCalculation: (entry, path) => path.length + JSON.stringify(entry).length,
  });

  async function read<Data>(
    path: string,
    shape: z.ZodType<Data>,
    options?: CallOptions,
  ): Promise<{ data: Data; next: string | undefined }> {
    const known = cache.get(path);
    const condition = known && { headers: { "if-none-match": known.etag }, accept: [304] };
    const reply = await http.send("GET", path, { ...options, ...condition });
    // Each path is always read with the same shape.
    if (known && reply.status === 304) return { data: known.data as Data, next: known.next };

    const page = { data: reply.parse(shape), next: http.nextLink(reply) };
    const etag = reply.headers.get("etag");
    // An ETag covers the body alone, so a full last page would stay "not modified" after it gained a successor.
    const mayGrow = Array.isArray(page.data) && page.data.length >= PAGE_SIZE && !page.next;
    if (etag && !mayGrow) cache.set(path, { etag, ...page });
    else cache.delete(path);
    return page;
  }

  return {
    ...http,
    get: async (path, shape, options) => (await read(path, shape, options)).data,
    list(path, shape, options) {
      const first = `${path}${path.includes("?") ? "&" : "?"}per_page=${PAGE_SIZE}`;
      return paged("GitHub", async (link: string | undefined) => {
        const { data, next } = await read(link ?? first, shape, options);
        return { items: data, next };
      });
    },
    async graphql(query, shape, options) {
      // GitHub Enterprise Server has REST under /api/v3, and GraphQL at /api/graphql.
      const url = `${http.baseUrl.replace(/\/v3$/, "")}/graphql`;
      return (await http.json("POST", url, z.object({ data: shape }), { ...options, body: { query } })).data;
    },
  };
}
