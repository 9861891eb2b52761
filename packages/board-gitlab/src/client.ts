import type { CallOptions } from "@joan-agents/core";
import {
  checkedToken,
  checkedUrl,
  createHttp,
  failedWith,
  type Http,
  type Refusal,
  type Reply,
  type RequestOptions,
  retryAfterMs,
} from "@joan-agents/core/adapter";
import * as z from "zod";

/** How to reach GitLab. */
export interface GitLabConnection {
  /** A personal, project or group access token with the `api` scope. */
  token: string;
  /** The server's root, such as `https://gitlab.example.com`, with or without `/api/v4`. GitLab.com by default. */
  apiUrl?: string;
  /** How long one request may take. Default 30 seconds. */
  timeoutMs?: number;
}

/** The kit's requests to GitLab's two APIs. */
export interface Client extends Pick<Http, "json" | "send" | "download"> {
  /** The server's address, without `/api/v4`. */
  root: string;
  /** The items of every page. */
  list<Item>(path: string, item: z.ZodType<Item>, options?: RequestOptions): AsyncGenerator<Item>;
  /** `undefined` when the server does not know the query, as an older one may not. */
  graphql<Data>(
    request: { query: string; variables: object },
    shape: z.ZodType<Data>,
    options?: CallOptions,
  ): Promise<Data | undefined>;
}

export const HOSTED = "https://gitlab.com";

const NO_TOKEN =
  "GitLab needs a token. Set GITLAB_TOKEN to an access token with the `api` scope (Edit profile > Access tokens).";
const REMEDIES = {
  auth: "Check GITLAB_TOKEN: it may have expired, or belong to another server than `apiUrl`.",
  forbidden: "The token needs the `api` scope, and its account the Reporter role or higher.",
};

const errorBody = z.object({
  message: z.unknown().optional(),
  error: z.string().optional(),
  error_description: z.string().optional(),
});
const graphqlErrors = z.object({ errors: z.array(z.object({ message: z.string() })) });

function explain({ status, headers, data }: Reply): Refusal | undefined {
  if (status < 300) {
    // GraphQL reports a time-out with a 200. Unlike a refusal, it must not read as "no relations".
    const said = graphqlErrors.safeParse(data).data?.errors[0]?.message ?? "";
    return /timeout|timed out|internal server error/i.test(said) ? { kind: "unavailable", said } : undefined;
  }
  if (status < 400)
    return { remedy: "Check `apiUrl`. If the project has moved, put its new path in `repo`." };
  if (status === 429) return { retryAfterMs: retryAfterMs(headers, "ratelimit-reset") ?? 60_000 };

  const body = errorBody.safeParse(data).data;
  const message = body?.message ?? body?.error_description ?? body?.error;
  const said = typeof message === "object" ? JSON.stringify(message) : message?.toString();
  if (status !== 404) return { said };
  // Neither of these may read as a task that is gone.
  if (!said) return { kind: "unavailable", remedy: "That is not GitLab's API. Check `apiUrl`." };
  if (!/project not found/i.test(said)) return { said };
  return { kind: "forbidden", said, remedy: "Check `repo`, and that the token's account is a member of it." };
}

/** For `catch`: `undefined` in place of something that GitLab does not have. */
export function ifMissing(error: unknown): undefined {
  if (failedWith(error, "not-found")) return undefined;
  throw error;
}

export function createClient({ token, apiUrl = HOSTED, timeoutMs }: GitLabConnection): Client {
  const root = checkedUrl(apiUrl, "GitLab's `apiUrl`").replace(/\/api\/v4$/, "");
  const http = createHttp({
    service: "GitLab",
    auth: { "private-token": checkedToken(token, "GITLAB_TOKEN", NO_TOKEN) },
    baseUrl: `${root}/api/v4`,
    timeoutMs,
    remedies: REMEDIES,
    explain,
  });
  return {
    root,
    json: http.json,
    send: http.send,
    download: http.download,
    list: (path, item, options) =>
      http.list(path, z.array(item), { ...options, query: { per_page: 100, ...options?.query } }),
    async graphql(body, shape, options) {
      const reply = await http.send("POST", `${root}/api/graphql`, { ...options, body }).catch(ifMissing);
      return reply?.parse(z.object({ data: shape.nullish() })).data ?? undefined;
    },
  };
}
