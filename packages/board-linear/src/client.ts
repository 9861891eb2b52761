import { BoardError, type CallOptions } from "@joan-agents/core";
import { all, checkedToken, createHttp, paged } from "@joan-agents/core/adapter";
import * as z from "zod";
import { explain, REMEDIES } from "./failures.js";

/** How to reach Linear. */
export interface LinearConnection {
  /** A personal API key. Give this or `accessToken`. */
  apiKey?: string;
  /** An OAuth access token, of a person or an app. */
  accessToken?: string;
  /** The whole GraphQL endpoint. Linear's own by default. */
  apiUrl?: string;
  /** How long one request may take. Default 30 seconds. */
  timeoutMs?: number;
}

/** A GraphQL document, and the shape of its reply. */
export interface Operation<Data> {
  query: string;
  reply: z.ZodType<Data>;
}

type Variables = Record<string, unknown>;

/** Sends one request for each call. Every failure is a `BoardError`. */
export interface Client {
  send<Data>(operation: Operation<Data>, variables: Variables, options?: CallOptions): Promise<Data>;
  /** As `send`, but a GraphQL error that matches `expected` gives `undefined`. */
  attempt<Data>(
    operation: Operation<Data>,
    variables: Variables,
    options: CallOptions & { expected: RegExp },
  ): Promise<Data | undefined>;
}

/** One page of a GraphQL connection. */
export interface Page<Item> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
}

const NO_CREDENTIAL =
  "Linear needs a credential. Set LINEAR_API_KEY to a personal API key " +
  "(https://linear.app/settings/account/security), or LINEAR_ACCESS_TOKEN to an OAuth token.";

function authorizationOf({ apiKey, accessToken }: LinearConnection): string {
  const key = apiKey?.trim();
  const given = (key || accessToken?.trim())?.replace(/^Bearer /, "");
  const secret = checkedToken(given, key ? "LINEAR_API_KEY" : "LINEAR_ACCESS_TOKEN", NO_CREDENTIAL);
  // Linear refuses a key that is sent as a bearer token, so the prefix outranks the option's name.
  const isKey = key ? !secret.startsWith("lin_oauth_") : secret.startsWith("lin_api_");
  return isKey ? secret : `Bearer ${secret}`;
}

export function createClient(connection: LinearConnection): Client {
  const http = createHttp({
    service: "Linear",
    auth: { authorization: authorizationOf(connection) },
    baseUrl: connection.apiUrl ?? "https://api.linear.app/graphql",
    timeoutMs: connection.timeoutMs,
    remedies: REMEDIES,
    explain,
  });
  const send: Client["send"] = async ({ query, reply }, variables, { signal } = {}) =>
    (await http.json("POST", "", z.object({ data: reply }), { signal, body: { query, variables } })).data;

  return {
    send,
    attempt: (operation, variables, { signal, expected }) =>
      send(operation, variables, { signal }).catch((error: unknown) => {
        if (error instanceof BoardError && expected.test(error.message)) return undefined;
        throw error;
      }),
  };
}

/** The nodes of every page of a connection. `first` is a page that came with another reply. */
export function nodesOf<Item>(
  read: (after: string | undefined) => Promise<Page<Item>>,
  first?: Page<Item>,
): AsyncGenerator<Item> {
  return paged("Linear", async (after: string | undefined) => {
    const { nodes, pageInfo } = (!after && first) || (await read(after));
    return { items: nodes, next: pageInfo.hasNextPage ? pageInfo.endCursor : undefined };
  });
}

/** `nodesOf`, as an array. */
export function allPages<Item>(...source: Parameters<typeof nodesOf<Item>>): Promise<Item[]> {
  return all(nodesOf(...source));
}
