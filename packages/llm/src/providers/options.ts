import { InputError, type Price } from "@joan-agents/core";
import { DEFAULT_TIMEOUT_MS } from "../request/attempt.js";

/** What every provider takes. */
export interface ProviderOptions {
  /** The server's address, when it is not the provider's own. */
  baseUrl?: string;
  /** How many tokens the model takes. Prompts are fitted to it. */
  contextTokens?: number;
  /** How long one request may take. Default five minutes. */
  timeoutMs?: number;
  /** Prices by model id or alias. They win over the built-in ones. */
  prices?: Readonly<Record<string, Price>>;
}

export function priceFor({ prices = {} }: ProviderOptions, ...names: string[]): Price | undefined {
  const name = names.find((each) => Object.hasOwn(prices, each));
  return name === undefined ? undefined : prices[name];
}

/** Checked here because `fetch` would refuse a bad header with an error that quotes it. */
export function checkedKey(apiKey: string, variable: string): string {
  const key = apiKey.trim();
  if (/^[!-~]+$/.test(key)) return key;
  const fault = key === "" ? "is empty" : "holds a space or a character that no key has";
  throw new InputError(`The API key (${variable}) ${fault}. Copy it again from the provider's console.`);
}

export function checkedUrl(baseUrl: string): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new InputError(
    "The model server's address (llm.baseUrl) must start with http:// or https://, and hold no user name or password.",
  );
}

/** The client options that leave retries, time-outs and logging to the layer above the providers. */
export function passiveClient(timeoutMs = DEFAULT_TIMEOUT_MS): {
  maxRetries: 0;
  timeout: number;
  logLevel: "off";
  fetch: typeof fetch | undefined;
} {
  return {
    maxRetries: 0,
    timeout: Math.min(timeoutMs + 5000, 2 ** 31 - 1),
    logLevel: "off",
    fetch: timeoutMs > NODE_FETCH_PATIENCE_MS ? patientFetch() : undefined,
  };
}

/** Node's own `fetch` gives up on a silent server after this long, and cannot be told otherwise. */
const NODE_FETCH_PATIENCE_MS = 300_000;

function patientFetch(): typeof fetch {
  const ready = import("undici").then(({ default: undici }) => ({
    send: undici.fetch as unknown as (url: unknown, init: object) => Promise<Response>,
    dispatcher: new undici.Agent({ headersTimeout: 0, bodyTimeout: 0 }),
  }));
  return async (url, init) => {
    const { send, dispatcher } = await ready;
    return send(url, { ...init, dispatcher });
  };
}
