import { BoardError, type CallOptions, InputError } from "@joan-agents/core";
import { LinearClient } from "@linear/sdk";
import type * as z from "zod";
import { classify, refusalOf } from "./failures.js";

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
    options: CallOptions & { expected?: RegExp },
  ): Promise<Data | undefined>;
}

/** One page of a GraphQL connection. */
export interface Page<Item> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
}

function credentialOf({ apiKey, accessToken }: LinearConnection): { kind: string; secret: string } {
  const secret = (apiKey?.trim() || accessToken?.trim() || "").replace(/^Bearer /, "");
  if (!secret) {
    throw new InputError(
      "Linear needs a credential. Set LINEAR_API_KEY to a personal API key " +
        "(https://linear.app/settings/account/security), or LINEAR_ACCESS_TOKEN to an OAuth token.",
    );
  }
  // `fetch` would quote such a value in its error.
  if (/[^!-~]/.test(secret)) {
    throw new InputError("The Linear key or token holds a space or an unusual character. Copy it again.");
  }
  // Linear refuses a key that is sent as a bearer token, so the prefix outranks the option's name.
  const isKey = apiKey?.trim() ? !secret.startsWith("lin_oauth_") : secret.startsWith("lin_api_");
  return { kind: isKey ? "apiKey" : "accessToken", secret };
}

export function createClient(connection: LinearConnection): Client {
  const { apiUrl, timeoutMs = 30_000 } = connection;
  const { kind, secret } = credentialOf(connection);
  // A signal belongs to an SDK client for good, so each request gets a client of its own.
  const sdk = (signal?: AbortSignal): LinearClient => new LinearClient({ [kind]: secret, apiUrl, signal });
  try {
    sdk();
  } catch {
    throw new InputError("Linear's `apiUrl` must be an https URL, or an http one on this machine.");
  }

  const attempt: Client["attempt"] = async (operation, variables, { signal, expected }) => {
    const timeout = AbortSignal.timeout(timeoutMs);
    let data: unknown;
    try {
      const { client } = sdk(signal ? AbortSignal.any([signal, timeout]) : timeout);
      ({ data } = await client.rawRequest(operation.query, variables));
    } catch (error) {
      signal?.throwIfAborted();
      if (timeout.aborted) {
        throw new BoardError("unavailable", `Linear did not answer within ${timeoutMs / 1000} s.`);
      }
      if (expected?.test(refusalOf(error))) return undefined;
      throw classify(error, secret);
    }
    const parsed = operation.reply.safeParse(data);
    if (parsed.success) return parsed.data;
    const where = parsed.error.issues[0]?.path.join(".");
    throw new BoardError("unavailable", `Linear's reply has an unexpected shape, at \`${where}\`.`);
  };

  return {
    attempt,
    // Nothing is expected, so the result is never `undefined`.
    send: async <Data>(operation: Operation<Data>, variables: Variables, options?: CallOptions) =>
      (await attempt(operation, variables, { signal: options?.signal })) as Data,
  };
}

/** The items of every page of a connection. `first` is a page that came with another reply. */
export async function* paged<Item>(
  read: (after: string | undefined) => Promise<Page<Item>>,
  first?: Page<Item>,
): AsyncGenerator<Item> {
  const cursors = new Set<string>();
  let page = first ?? (await read(undefined));
  yield* page.nodes;
  while (page.pageInfo.hasNextPage) {
    const after = page.pageInfo.endCursor;
    if (!after || cursors.has(after)) {
      throw new BoardError("unavailable", "Linear announced a further page, but gave no new cursor for it.");
    }
    cursors.add(after);
    page = await read(after);
    yield* page.nodes;
  }
}

/** `paged`, as an array. */
export async function allPages<Item>(...source: Parameters<typeof paged<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of paged(...source)) items.push(item);
  return items;
}
