import { browserStore, tabStore } from "./storage.js";

export const TOKEN_KEY = "token";

/** A token that was given to this tab, and that the server has not accepted yet. No other tab sees it. */
const untried = (): string | undefined => tabStore.get(TOKEN_KEY);

let refused = false;

export const currentToken = (): string | undefined => untried() ?? browserStore.get(TOKEN_KEY);

export const wasRefused = (): boolean => refused;

/** Takes a token, or a whole link that holds one. */
export function offerToken(text: string): void {
  tabStore.set(TOKEN_KEY, text.trim().split("#token=").at(-1));
}

/** Only a token that works is shared, so a wrong one cannot lock out the other tabs. */
export function recordTokenResult(token: string, accepted: boolean): void {
  refused = !accepted;
  if (token !== untried()) return;
  if (accepted) browserStore.set(TOKEN_KEY, token);
  tabStore.set(TOKEN_KEY, undefined);
}

/** Moves a token out of the address, so that a copied link or a shared screen does not give it away. */
export function takeTokenFromAddress(returnTo: string): boolean {
  if (!location.hash.startsWith("#token=")) return false;
  offerToken(location.hash);
  history.replaceState(null, "", returnTo);
  return true;
}
