import type * as z from "zod";
import type { CallOptions } from "../contracts/board.js";
import { BoardError, type FailureKind, messageOf } from "../errors.js";
import { checkedUrl } from "./checks.js";
import { excerpt, fileTooLarge, kindOfStatus, type Refusal } from "./failures.js";
import { paged } from "./paging.js";
import { type Reply, readBody, toReply } from "./reply.js";
import { retryAfterMs } from "./retry-after.js";

/** How to reach one tracker. */
export interface HttpOptions {
  /** The tracker's name in messages, such as `GitHub`. */
  service: string;
  /** What paths are added to. It must be https, or on this machine. */
  baseUrl: string;
  /** The headers that hold credentials. They go only to the origin of `baseUrl`. */
  auth: Record<string, string>;
  /** Values to keep out of messages, beside those in `auth`. */
  secrets?: string[];
  /** Other headers for every request. */
  headers?: Record<string, string>;
  /** How long one request may take, with its body. Default 30 seconds. */
  timeoutMs?: number;
  /** The largest reply. Default 64 MiB. */
  maxBytes?: number;
  /** What the user should do about each kind of failure, in whole sentences. */
  remedies?: Partial<Record<FailureKind, string>>;
  /** Reads the tracker's own way to report a failure. It sees every reply, since some fail with a 200. */
  explain?(reply: Reply): Refusal | undefined;
}

/** The HTTP methods that trackers use. */
export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** One request's own settings. */
export interface RequestOptions extends CallOptions {
  /** Added to the address. A value that is `undefined` is left out. */
  query?: Record<string, string | number | boolean | undefined>;
  /** Sent as JSON, unless it is a `FormData`. */
  body?: object;
  headers?: Record<string, string>;
  /** Statuses beside 2xx that are an answer, such as 304 or 404. */
  accept?: number[];
  /** Follows the redirects of a GET, to any host. For a file that a person attached, use `download` instead. */
  follow?: boolean;
}

/** How to download one file. */
interface DownloadOptions extends CallOptions {
  /** The largest file. Default: the same as for any reply. */
  maxBytes?: number;
  /** Whether an address on another origin than the API's is the tracker's too. It never receives the credentials. */
  isFileHost?(url: URL): boolean;
  /** Sends no credentials to the API's origin either. */
  anonymous?: boolean;
}

/** Sends each request once, and throws a `BoardError` for every failure. A `path` can also be a whole URL. */
export interface Http {
  /** The checked `baseUrl`, without a closing slash. */
  baseUrl: string;
  send(method: Method, path: string, options?: RequestOptions): Promise<Reply>;
  /** `send`, then `parse`. */
  json<Data>(method: Method, path: string, shape: z.ZodType<Data>, options?: RequestOptions): Promise<Data>;
  /** The items of every page of a list that is paged by the `Link` header. */
  list<Item>(path: string, shape: z.ZodType<Item[]>, options?: RequestOptions): AsyncGenerator<Item>;
  /**
   * A file's bytes. Throws `forbidden` when the address or a redirect leads to a host that is not the tracker's, and
   * `invalid` when the file is too large.
   */
  download(path: string, options?: DownloadOptions): Promise<Uint8Array>;
  /** The address of the next page, from the `Link` header. Throws for one outside `baseUrl`. */
  nextLink(reply: Reply): string | undefined;
}

type SendOptions = RequestOptions & DownloadOptions;

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const REDIRECTED = "That is a redirect, which is not followed. Check the API's address.";

/** The one way for an adapter to reach its tracker. Throws an `InputError` for an address that is not safe. */
export function createHttp(settings: HttpOptions): Http {
  const { service, auth, timeoutMs = 30_000, maxBytes = 2 ** 26 } = settings;
  const baseUrl = checkedUrl(settings.baseUrl, `The address of ${service}'s API`);
  const { origin } = new URL(baseUrl);
  const credentials = Object.values(auth).map((value) => value.replace(/^\w+ /, ""));
  const quote = (text: string): string => excerpt(text, [...credentials, ...(settings.secrets ?? [])]);
  const labelOf = (method: Method, url: URL): string => quote(`${method} ${url.pathname}`);

  async function exchange(method: Method, url: URL, options: SendOptions): Promise<Reply> {
    const { body, signal, isFileHost } = options;
    if (isFileHost && url.origin !== origin && !isFileHost(url)) {
      throw new BoardError(
        "forbidden",
        `The file is kept on ${url.host}, which is not a known host of ${service}.`,
      );
    }
    const isJson = body !== undefined && !(body instanceof FormData);
    const source = `${service}'s reply to ${labelOf(method, url)}`;
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await fetch(url, {
        method,
        headers: {
          accept: "application/json",
          "user-agent": "joan-agents",
          ...(isJson && { "content-type": "application/json" }),
          ...(url.origin === origin && !options.anonymous && auth),
          ...settings.headers,
          ...options.headers,
        },
        body: isJson ? JSON.stringify(body) : body,
        // `fetch` would turn a redirected write into a read that looks like its success.
        redirect: "manual",
        signal: AbortSignal.any(signal ? [signal, timeout] : [timeout]),
      });
      const bytes = await readBody(response, options.maxBytes ?? maxBytes);
      if (bytes) return toReply(response, bytes, source);
    } catch (error) {
      signal?.throwIfAborted();
      if (timeout.aborted) {
        throw new BoardError("unavailable", `${service} did not answer within ${timeoutMs / 1000} s.`);
      }
      // The error is not kept as a cause, since it could hold a credential.
      const reason = quote(messageOf((error instanceof Error && error.cause) || error)) || "no connection";
      throw new BoardError(
        "unavailable",
        `Could not reach ${service} at ${url.host}: ${reason}. Check the network and the API's address.`,
      );
    }
    if (options.maxBytes !== undefined) throw fileTooLarge(options.maxBytes);
    throw new BoardError("unavailable", `${source} is larger than ${maxBytes} bytes.`);
  }

  function failureOf(reply: Reply, request: string, accept: number[] = []): BoardError | undefined {
    const { status, headers } = reply;
    const refusal = settings.explain?.(reply) ?? {};
    const kind = refusal.kind ?? kindOfStatus(status);
    if (status < 300 && !refusal.kind) return undefined;
    if (accept.includes(status) && kind !== "auth" && kind !== "rate-limited") return undefined;

    const wait = { retryAfterMs: retryAfterMs(headers) ?? refusal.retryAfterMs };
    if (kind === "rate-limited") return new BoardError(kind, `${service}'s rate limit is reached.`, wait);
    const said = refusal.said ? ` (${quote(refusal.said)})` : "";
    const remedy = refusal.remedy ?? (REDIRECTS.includes(status) ? REDIRECTED : settings.remedies?.[kind]);
    const what = status < 300 ? `refused ${request}` : `answered ${request} with ${status}`;
    const message = `${service} ${what}${said}. ${remedy ?? ""}`.trim();
    return new BoardError(kind, message, kind === "unavailable" ? wait : {});
  }

  async function send(method: Method, path: string, options: SendOptions = {}): Promise<Reply> {
    let url = new URL(/^https?:\/\//i.test(path) ? path : baseUrl + path);
    for (const [key, value] of Object.entries(options.query ?? {})) {
      if (value !== undefined) url.searchParams.set(key, String(value));
    }
    let reply = await exchange(method, url, options);
    for (let left = options.follow && method === "GET" ? MAX_REDIRECTS : 0; left > 0; left--) {
      const location = REDIRECTS.includes(reply.status) && reply.headers.get("location");
      const next = location ? URL.parse(location, url.href) : null;
      if (!next?.protocol.startsWith("http")) break;
      url = next;
      reply = await exchange(method, url, options);
    }
    const failure = failureOf(reply, labelOf(method, url), options.accept);
    if (failure) throw failure;
    return reply;
  }

  const download: Http["download"] = async (path, { isFileHost = () => false, ...options } = {}) => {
    const request = { ...options, isFileHost, follow: true, headers: { accept: "*/*" } };
    const { headers, bytes } = await send("GET", path, request);
    // Trackers serve an attached HTML file as a download. Any other page is their own, such as a sign-in form.
    if (headers.get("content-type")?.startsWith("text/html") && !headers.has("content-disposition")) {
      throw new BoardError("unavailable", `${service} sent a web page in place of the file.`);
    }
    return bytes;
  };

  const nextLink: Http["nextLink"] = ({ headers }) => {
    const next = /<([^<>]+)>; *rel="next"/.exec(headers.get("link") ?? "")?.[1];
    if (next === undefined || next.startsWith(`${baseUrl}/`)) return next;
    throw new BoardError(
      "unavailable",
      `${service}'s link to the next page leads outside \`apiUrl\`. Set that to the address that the server calls its own.`,
    );
  };

  return {
    baseUrl,
    send,
    download,
    nextLink,
    json: async (method, path, shape, options) => (await send(method, path, options)).parse(shape),
    list: (path, shape, options) =>
      paged(service, async (next: string | undefined) => {
        const reply = await send("GET", next ?? path, next ? { ...options, query: {} } : options);
        return { items: reply.parse(shape), next: nextLink(reply) };
      }),
  };
}
