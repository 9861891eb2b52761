import { checkedToken } from "@joan-agents/core/adapter";
import type { JoanApi } from "./api.js";
import { fullApiUrl, HOSTED_API_URL } from "./api-url.js";
import { mcpApi } from "./mcp/mcp-api.js";
import { configured, DEFAULT_SERVER, type JoanServer } from "./mcp/server.js";
import { mcpSession } from "./mcp/session.js";
import { restApi } from "./rest/rest-api.js";

/** How to reach Joan. */
export interface JoanConnectionOptions {
  /** By default `rest` when there is a token, and `mcp` otherwise. */
  transport?: "rest" | "mcp";
  /** REST needs one. Without it, the MCP server uses its stored login. */
  token?: string;
  /** With or without `/api/v1`. By default the hosted service. */
  apiUrl?: string;
  /** For MCP. By default `joan-mcp serve`. */
  server?: JoanServer;
  /** How long one request to Joan may take. Default 20 seconds. */
  timeoutMs?: number;
  /** Told, once, of each doubt that does not stop the work, such as a list that may be cut. */
  warn?(message: string): void;
}

export interface Connection {
  api: JoanApi;
  transport: "rest" | "mcp";
  token?: string;
  /** Where the MCP server keeps its login. */
  home?: string;
  warn(message: string): void;
}

const NO_TOKEN =
  "Joan's REST API needs a token. Set JOAN_AUTH_TOKEN, or set `board.transport` to \"mcp\" to use joan-mcp's login.";

/** Sends no request and starts no process: the first call does. */
export function connect(options: JoanConnectionOptions): Connection {
  const token = options.token?.trim().replace(/^Bearer +/i, "");
  const { transport = token ? "rest" : "mcp", apiUrl, timeoutMs = 20_000 } = options;
  const told = new Set<string>();
  function warn(message: string): void {
    if (!told.has(message)) options.warn?.(message);
    told.add(message);
  }

  if (transport === "rest") {
    const api = restApi(
      {
        apiUrl: fullApiUrl(apiUrl ?? HOSTED_API_URL),
        token: checkedToken(token, "JOAN_AUTH_TOKEN", NO_TOKEN),
        timeoutMs,
      },
      warn,
    );
    return { api, transport, token, warn };
  }

  const server = configured(options.server ?? DEFAULT_SERVER, { token, apiUrl, timeoutMs });
  // One tool makes up to three requests, and the server's own time-out tells more than ours.
  const api = mcpApi(mcpSession(server, 3 * timeoutMs + 1000), warn);
  const { JOAN_AUTH_TOKEN, HOME, USERPROFILE } = server.env ?? {};
  return { api, transport, token: JOAN_AUTH_TOKEN, home: HOME ?? USERPROFILE, warn };
}
