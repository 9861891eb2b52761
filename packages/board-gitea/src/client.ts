import type { CallOptions } from "@joan-agents/core";
import {
  checkedToken,
  checkedUrl,
  createHttp,
  type Http,
  paged,
  type Refusal,
  type Reply,
  type RequestOptions,
} from "@joan-agents/core/adapter";
import * as z from "zod";

/** How to reach a Gitea server. */
export interface GiteaConnection {
  /** The server's root, such as `https://gitea.example.com`. */
  apiUrl: string;
  /** An access token with the scopes `write:issue`, `read:repository` and `read:user`. */
  token: string;
  /** How long one request may take. Default 30 seconds. */
  timeoutMs?: number;
}

/** The kit's requests, with Gitea's paging. */
export interface Client extends Pick<Http, "send" | "json" | "download"> {
  /** The server's address, without `/api/v1`. */
  root: string;
  get<Data>(path: string, shape: z.ZodType<Data>, options?: CallOptions): Promise<Data>;
  /** The items of every page. */
  list<Item>(path: string, shape: z.ZodType<Item[]>, options?: RequestOptions): AsyncGenerator<Item>;
}

/** Gitea's default maximum. A server can be set to a lower one, so a short page is not the end. */
export const PAGE_SIZE = 50;

const SCOPES = "the scopes write:issue, read:repository and read:user";
const REMEDIES = {
  auth: "Check GITEA_TOKEN: it may have been deleted, or be another server's.",
  forbidden: `The token needs ${SCOPES}, and its account write access to the repository.`,
  "not-found":
    "Check `apiUrl` and `repo`, that issues are turned on, and that the token's account has access.",
};

const errorBody = z.object({ message: z.string() });

function explain({ status, data }: Reply): Refusal | undefined {
  if (status < 300) return undefined;
  if (status < 400) {
    return {
      remedy: "That is a redirect. If the server or the repository has moved, update `apiUrl` or `repo`.",
    };
  }
  const said = errorBody.safeParse(data).data?.message;
  if (status === 423) return { kind: "forbidden", said, remedy: "Unarchive the repository." };
  if (status === 412)
    return { said, remedy: "Close the issues that block it first, or remove those dependencies." };
  return { said };
}

export function createClient({ apiUrl, token, timeoutMs }: GiteaConnection): Client {
  const root = checkedUrl(apiUrl, "Gitea's `apiUrl`").replace(/\/api\/v1$/, "");
  const noToken = `Gitea needs a token. Set GITEA_TOKEN to one with ${SCOPES} (${root}/user/settings/applications).`;
  const http = createHttp({
    service: "Gitea",
    auth: { authorization: `token ${checkedToken(token, "GITEA_TOKEN", noToken)}` },
    baseUrl: `${root}/api/v1`,
    timeoutMs,
    remedies: REMEDIES,
    explain,
  });

  return {
    ...http,
    root,
    get: (path, shape, options) => http.json("GET", path, shape, options),
    // Pages are requested by number. Some lists have no `Link` header, and it can name another address than `apiUrl`.
    list(path, shape, options) {
      let seen = 0;
      return paged("Gitea", async (page: number = 1) => {
        const query = { ...options?.query, limit: PAGE_SIZE, page };
        const reply = await http.send("GET", path, { ...options, query });
        const items = reply.parse(shape);
        seen += items.length;
        const total = Number(reply.headers.get("x-total-count") ?? Number.POSITIVE_INFINITY);
        return { items, next: items.length === 0 || seen >= total ? undefined : page + 1 };
      });
    },
  };
}
