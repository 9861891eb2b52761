import { BoardError, type CallOptions } from "@joan-agents/core";
import { all, checkedToken, checkedUrl, paged, readBody } from "@joan-agents/core/adapter";
import type * as z from "zod";
import { refused, unreachable } from "./failures.js";

/** How to reach Linear. */
export interface LinearConnection {
  /** A personal API key. Give this or `accessToken`. */
  apiKey?: string;
  /** An OAuth access token, of a person or an app. */
  accessToken?: string;
  /** The whole GraphQL endpoint. Linear's own by default. */
  apiUrl?: string;
  /** Where uploaded files are kept. Linear's own storage by default. It receives the credential too. */
  uploadsUrl?: string;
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

const MAX_REPLY_MIB = 64;
const NO_CREDENTIAL =
  "Linear needs a credential. Set LINEAR_API_KEY to a personal API key " +
  "(https://linear.app/settings/account/security), or LINEAR_ACCESS_TOKEN to an OAuth token.";

export function authorizationOf({ apiKey, accessToken }: LinearConnection): string {
  const key = apiKey?.trim();
  const given = (key || accessToken?.trim())?.replace(/^Bearer /, "");
  const secret = checkedToken(given, key ? "LINEAR_API_KEY" : "LINEAR_ACCESS_TOKEN", NO_CREDENTIAL);
  // Linear refuses a key that is sent as a bearer token, so the secret's prefix decides, whichever option holds it.
  const isKey = key ? !secret.startsWith("lin_oauth_") : secret.startsWith("lin_api_");
  return isKey ? secret : `Bearer ${secret}`;
}

/** Sends our own queries through Linear's SDK, whose generated methods would take a request for each related record. */
export function createClient(connection: LinearConnection): Client {
  const { timeoutMs = 30_000 } = connection;
  const authorization = authorizationOf(connection);
  const apiUrl = checkedUrl(
    connection.apiUrl ?? "https://api.linear.app/graphql",
    "The address of Linear's API",
  );

  const send: Client["send"] = async ({ query, reply }, variables, { signal } = {}) => {
    const { LinearClient, LinearError } = await import("@linear/sdk");
    const timeout = AbortSignal.timeout(timeoutMs);
    // The SDK takes a signal only in its constructor, so each request has a client of its own.
    const options = {
      apiUrl,
      apiKey: authorization,
      // The SDK leaves this header out when it is given a `fetch`.
      headers: { authorization },
      fetch: fetchWithinLimit,
      // A write that is redirected would be repeated as a read, which could look like its success.
      redirect: "manual" as const,
      signal: AbortSignal.any(signal ? [signal, timeout] : [timeout]),
    };
    try {
      const { data } = await new LinearClient(options).client.rawRequest(query, variables);
      return checkedReply(reply, data);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof BoardError) throw error;
      if (error instanceof LinearError) throw refused(error, authorization);
      if (!timeout.aborted) throw unreachable(error, apiUrl, authorization);
      throw new BoardError("unavailable", `Linear did not answer within ${timeoutMs / 1000} s.`);
    }
  };

  return {
    send,
    attempt: (operation, variables, { signal, expected }) =>
      send(operation, variables, { signal }).catch((error: unknown) => {
        if (error instanceof BoardError && expected.test(error.message)) return undefined;
        throw error;
      }),
  };
}

async function fetchWithinLimit(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  const body = await readBody(response, MAX_REPLY_MIB * 2 ** 20);
  if (!body) throw new BoardError("unavailable", `Linear's reply is larger than ${MAX_REPLY_MIB} MiB.`);
  return new Response(body.length > 0 ? body : null, { status: response.status, headers: response.headers });
}

function checkedReply<Data>(shape: z.ZodType<Data>, data: unknown): Data {
  const result = shape.safeParse(data);
  if (result.success) return result.data;
  const path = ["data", ...(result.error.issues[0]?.path ?? [])].join(".");
  throw new BoardError("unavailable", `Linear's reply has an unexpected shape, at \`${path}\`.`);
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
