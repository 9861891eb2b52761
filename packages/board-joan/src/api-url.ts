import { checkedUrl } from "@joan-agents/core/adapter";

export const HOSTED_API_URL = "https://joan-api.alexbbenson.workers.dev/api/v1";

/** The form that ends in `/api/v1`. joan-mcp needs that one, while Joan's own scripts take the host alone. */
export function fullApiUrl(given: string): string {
  const base = checkedUrl(given, "Joan's API URL (`board.apiUrl` or JOAN_API_URL)").replace(
    /(?<!:)\/{2,}/g,
    "/",
  );
  return base.endsWith("/api/v1") ? base : `${base}/api/v1`;
}
