import { browserStore } from "./storage.js";

export const currentToken = (): string | undefined => browserStore.get("token");

/** Takes a token, or a whole link that holds one. */
export function keepToken(text: string): void {
  browserStore.set("token", text.trim().split("#token=").at(-1));
}

/** Moves a token out of the address, so that a copied link or a shared screen does not give it away. */
export function takeTokenFromAddress(): boolean {
  if (!location.hash.startsWith("#token=")) return false;
  keepToken(location.hash);
  history.replaceState(null, "", "#/");
  return true;
}
