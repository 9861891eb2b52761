import { BoardError, InputError, messageOf } from "@joan-agents/core";
import * as z from "zod";
import { version } from "../../package.json";
import { edgeBlock, excerpt, failure, kindOfStatus } from "../failures.js";
import { parseJson, wrongShape } from "../records.js";

export interface HttpOptions {
  /** Ends in `/api/v1`. */
  apiUrl: string;
  token: string;
  timeoutMs: number;
}

export interface Http {
  /** The reply's JSON, or `undefined` when it is not JSON. */
  request(method: string, path: string, signal?: AbortSignal, body?: object): Promise<unknown>;
  /** The text at an address that Joan gave out, which may be relative or on another host. */
  download(address: string, signal?: AbortSignal): Promise<string>;
}

// The firewall in front of Joan blocks some libraries' default names.
const USER_AGENT = `joan-agents/${version}`;

const errorBody = z.object({ error: z.union([z.string(), z.object({ message: z.string() })]) });

function retryAfterMs({ headers }: Response): number | undefined {
  const value = headers.get("retry-after")?.trim() ?? "";
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  const wait = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

export function http({ apiUrl, token, timeoutMs }: HttpOptions): Http {
  // `fetch` would refuse such a header with a message that quotes it.
  if (!/^[\x21-\x7e]+$/.test(token)) {
    throw new InputError("JOAN_AUTH_TOKEN holds spaces or characters that no token has. Copy it again.");
  }
  const { origin, host } = new URL(apiUrl);

  async function exchange(
    label: string,
    url: URL,
    init: RequestInit & { headers?: Record<string, string> },
    signal?: AbortSignal,
  ): Promise<{ response: Response; text: string }> {
    signal?.throwIfAborted();
    // Not `AbortSignal.any`, which on Node 20 leaks for as long as the caller's signal lives.
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    const timer = setTimeout(abort, timeoutMs);
    signal?.addEventListener("abort", abort);
    try {
      const authorization = url.origin === origin && { authorization: `Bearer ${token}` };
      const headers = { "user-agent": USER_AGENT, ...authorization, ...init.headers };
      const response = await fetch(url, { ...init, headers, signal: controller.signal });
      return { response, text: await response.text() };
    } catch (error) {
      signal?.throwIfAborted();
      const reason = controller.signal.aborted
        ? `no answer within ${timeoutMs / 1000} s`
        : excerpt(messageOf((error instanceof Error && error.cause) || error), token) || "no connection";
      throw new BoardError(
        "unavailable",
        `Could not reach Joan at ${host} for ${label}: ${reason}. Check the network and the API URL.`,
      );
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  function refusal(label: string, response: Response, text: string): BoardError {
    const json = parseJson(text);
    if (response.status === 403 && json === undefined) return edgeBlock(label);
    const said = errorBody.safeParse(json).data?.error;
    const detail = said ? `: ${excerpt(typeof said === "string" ? said : said.message, token)}` : "";
    const cause = `Joan answered ${response.status} to ${label}${detail}`;
    return failure(kindOfStatus(response.status), cause, retryAfterMs(response));
  }

  return {
    async request(method, path, signal, body) {
      const label = `${method} ${path}`;
      const isJson = body !== undefined && !(body instanceof FormData);
      const { response, text } = await exchange(
        label,
        new URL(apiUrl + path),
        {
          method,
          headers: { accept: "application/json", ...(isJson && { "content-type": "application/json" }) },
          body: isJson ? JSON.stringify(body) : body,
          // Following a redirect can turn a write into a read that looks like its success.
          redirect: "manual",
        },
        signal,
      );
      if (!response.ok) throw refusal(label, response, text);
      return parseJson(text);
    },

    async download(address, signal) {
      const label = "the download of an attachment";
      const url = URL.canParse(address, `${apiUrl}/`) ? new URL(address, `${apiUrl}/`) : undefined;
      if (!url?.protocol.startsWith("http")) throw wrongShape(label, "its address is not a web address");
      // `fetch` drops the token when a redirect leaves the origin.
      const { response, text } = await exchange(label, url, {}, signal);
      if (response.status === 429) throw refusal(label, response, text);
      // Joan has just listed the file, so a refusal here means neither a bad login nor a missing plan.
      if (!response.ok) throw failure("unavailable", `Joan answered ${response.status} to ${label}`);
      if (response.headers.get("content-type")?.startsWith("text/html"))
        throw wrongShape(label, "a web page");
      return text;
    },
  };
}
