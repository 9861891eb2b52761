import { InputError, type Price } from "@joan-agents/core";

/** What every provider takes. */
export interface ProviderOptions {
  /** The server's address, when it is not the provider's own. */
  baseUrl?: string;
  /** How many tokens the model takes. Prompts are fitted to it. */
  contextTokens?: number;
  /** How long the server may send nothing. Default five minutes. */
  timeoutMs?: number;
  /** Prices by model id or alias. They win over the built-in ones. */
  prices?: Readonly<Record<string, Price>>;
}

export function priceFor({ prices = {} }: ProviderOptions, ...names: string[]): Price | undefined {
  const name = names.find((each) => Object.hasOwn(prices, each));
  return name === undefined ? undefined : prices[name];
}

/** Checked here because `fetch` would refuse a bad header with an error that quotes it. */
export function checkedHeader(text: string, name: string): string {
  const value = text.trim();
  if (/^[!-~]+$/.test(value)) return value;
  const fault = value === "" ? "is empty" : "holds a space or a character that it cannot have";
  throw new InputError(`${name} ${fault}. Copy it again from the provider's console.`);
}

export function checkedUrl(baseUrl: string): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new InputError(
    "The model server's address (llm.baseUrl) must start with http:// or https://, and hold no user name or password.",
  );
}
