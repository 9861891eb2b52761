import { InputError, type Price } from "@joan-agents/core";
import { checkedToken, checkedUrl } from "@joan-agents/core/adapter";
import type { Service } from "./failure.js";

/** The options that the providers share. */
export interface ProviderOptions {
  /** The server's address, when it is not the provider's own. */
  baseUrl?: string;
  /** The size of the model's context, in tokens. Prompts are fitted to it. */
  contextTokens?: number;
  /** How long the server may send nothing. Default five minutes. */
  timeoutMs?: number;
  /** Prices by model id or alias. They override the built-in ones. */
  prices?: Readonly<Record<string, Price>>;
}

export function priceFor({ prices = {} }: ProviderOptions, ...names: string[]): Price | undefined {
  const name = names.find((each) => Object.hasOwn(prices, each));
  return name === undefined ? undefined : prices[name];
}

/** Checks a header's value here, because `fetch` would refuse a bad one with an error that quotes it. */
export function checkedHeader(text: string, name: string): string {
  return checkedToken(text, name, `${name} is empty. Copy it again from the provider's console.`);
}

/** Parses a model server's address. A key is sent only over https, or to a server on this machine. */
export function serverUrl(
  baseUrl: string,
  { apiKey, keyVariable }: Pick<Service, "apiKey" | "keyVariable">,
): URL {
  const url = URL.parse(baseUrl);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new InputError(
      "The model server's address (llm.baseUrl) must start with http:// or https://, and hold no user name or password.",
    );
  }
  if (apiKey) checkedUrl(url.origin, `While ${keyVariable} is set, the model server's address (llm.baseUrl)`);
  return url;
}
