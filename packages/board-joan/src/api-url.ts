import { InputError } from "@joan-agents/core";

export const HOSTED_API_URL = "https://joan-api.alexbbenson.workers.dev/api/v1";

/** The form that ends in `/api/v1`. joan-mcp needs that one, while Joan's own scripts take the host alone. */
export function fullApiUrl(given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password || url.search) {
    throw new InputError(
      "Joan's API URL (`board.apiUrl` or JOAN_API_URL) must look like https://host/api/v1, with no login or query.",
    );
  }
  const path = url.pathname.split("/").filter(Boolean).join("/");
  const base = path ? `${url.origin}/${path}` : url.origin;
  return base.endsWith("/api/v1") ? base : `${base}/api/v1`;
}
