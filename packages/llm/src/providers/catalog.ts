import type { Model, Price } from "@joan-agents/core";
import { type ProviderOptions, priceFor } from "./options.js";

/** Each alias stands for the newest model of its family. */
export const CLAUDE_ALIASES: ReadonlyMap<string, string> = new Map([
  ["opus", "claude-opus-5-6"],
  ["sonnet", "claude-sonnet-5-6"],
  ["haiku", "claude-haiku-5-5"],
]);

interface Listing {
  contextTokens: number;
  price: Price;
}

/** A five-minute cache entry costs 1.25 times the input to write, and at most a tenth of it to read. */
function listing(input: number, output: number, contextTokens: number): Listing {
  return { contextTokens, price: { input, output, cacheRead: input / 10, cacheWrite: input * 1.25 } };
}

/** List prices in December 2026. */
const CLAUDE_MODELS: ReadonlyMap<string, Listing> = new Map([
  ["claude-opus-5-6", listing(4, 20, 1_000_000)],
  ["claude-opus-5-5", listing(4, 20, 1_000_000)],
  ["claude-opus-5", listing(5, 25, 1_000_000)],
  ["claude-opus-4-8", listing(5, 25, 200_000)],
  ["claude-opus-4-7", listing(5, 25, 200_000)],
  ["claude-opus-4-6", listing(5, 25, 200_000)],
  ["claude-sonnet-5-6", listing(2, 10, 1_000_000)],
  ["claude-sonnet-5-5", listing(2, 10, 1_000_000)],
  ["claude-sonnet-5", listing(2, 10, 1_000_000)],
  ["claude-sonnet-4-6", listing(3, 15, 200_000)],
  // This model accepts a million tokens, but a prompt of over 100,000 costs five times this price.
  ["claude-haiku-5-5", listing(0.1, 0.5, 100_000)],
  ["claude-haiku-4-5", listing(1, 5, 200_000)],
  ["claude-fable-5-2", listing(8, 40, 1_000_000)],
  ["claude-fable-5-1", listing(10, 50, 1_000_000)],
]);

/** Resolves an alias, and looks up the model's context and price. An unknown model has no price. */
export function claudeModel(name: string, options: ProviderOptions): Omit<Model, "generate"> {
  const id = CLAUDE_ALIASES.get(name.toLowerCase()) ?? name;
  const aliases = [...CLAUDE_ALIASES].filter(([, target]) => target === id).map(([alias]) => alias);
  const listed = CLAUDE_MODELS.get(id.replace(/-\d{8}$/, ""));
  return {
    id,
    contextTokens: options.contextTokens ?? listed?.contextTokens ?? 200_000,
    price: priceFor(options, id, ...aliases) ?? listed?.price,
    timeoutMs: options.timeoutMs,
  };
}
