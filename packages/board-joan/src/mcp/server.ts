import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type BoardContext, InputError } from "@joan-agents/core";
import { parseJson } from "@joan-agents/core/adapter";
import * as z from "zod";
import { fullApiUrl } from "../api-url.js";

/** How to start Joan's MCP server. */
export interface JoanServer {
  command: string;
  args?: string[];
  /** Added to the few variables that every child inherits, such as `PATH` and `HOME`. */
  env?: Record<string, string>;
  cwd?: string;
}

export const DEFAULT_SERVER: JoanServer = { command: "joan-mcp", args: ["serve"] };

type Environment = BoardContext["env"];

// The server gets its own settings, and what it takes to find its login and the network. It gets no model key.
const PASSED_ON =
  /^(JOAN_(AUTH_TOKEN|API_URL|MCP_\w+)|PATH|HOME|USERPROFILE|NODE_EXTRA_CA_CERTS|(HTTPS?|NO)_PROXY)$/i;

const mcpFile = z.object({ mcpServers: z.record(z.string(), z.unknown()).default({}) });
const stdioEntry = z.object({
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.coerce.string()).default({}),
});

async function readEntry(path: string): Promise<JoanServer | undefined> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return undefined;
    throw new InputError(`Could not read ${path} (${error.code}).`);
  });
  if (!bytes) return undefined;
  // Windows PowerShell saves UTF-16. Neither message below quotes the file, which may hold a token.
  const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  const file = mcpFile.safeParse(parseJson(text)).data;
  if (!file) throw new InputError(`${path} is not a JSON object with \`mcpServers\`. Fix or remove it.`);
  if (file.mcpServers.joan === undefined) return undefined;
  const entry = stdioEntry.safeParse(file.mcpServers.joan).data;
  if (entry) return entry;
  throw new InputError(
    `The \`joan\` entry of ${path} needs a \`command\`, with \`args\` as a list of strings. ` +
      "For a server at a URL, set JOAN_AUTH_TOKEN and use REST.",
  );
}

/** Fills in `${NAME}` and `${NAME:-default}`. */
function expand(text: string, env: Environment): string {
  return text.replace(/\$\{(\w+)(?::-([^${}]*))?\}/g, (_, name, fallback) => env[name] || fallback || "");
}

/** The `joan` entry of the folder's `.mcp.json`, or else `joan-mcp serve`. */
export async function findServer(directory: string, env: Environment): Promise<JoanServer> {
  const entry = (await readEntry(join(directory, ".mcp.json"))) ?? DEFAULT_SERVER;
  const variables = [
    ...Object.entries(env).filter(([name]) => PASSED_ON.test(name)),
    ...Object.entries(entry.env ?? {}).map(([name, value]) => [name, expand(value, env)]),
  ];
  return {
    command: expand(entry.command, env),
    args: entry.args?.map((arg) => expand(arg, env)),
    // An empty token must not hide the stored login.
    env: Object.fromEntries(variables.filter(([, value]) => value)),
    cwd: directory,
  };
}

/** The server with the settings that the parsers rely on. `apiUrl` overrides the server's own. */
export function configured(
  server: JoanServer,
  settings: { token?: string; apiUrl?: string; timeoutMs: number },
): JoanServer {
  const apiUrl = settings.apiUrl ?? server.env?.JOAN_API_URL;
  const env = {
    ...(settings.token && { JOAN_AUTH_TOKEN: settings.token }),
    ...server.env,
    ...(apiUrl && { JOAN_API_URL: fullApiUrl(apiUrl) }),
    JOAN_MCP_TIMEOUT_MS: String(settings.timeoutMs),
    // A failed check at start-up would be a dead server, while a failed call says what is wrong.
    JOAN_MCP_VERIFY_ON_STARTUP: "false",
    // Comment times are printed in the server's locale and zone, and name neither.
    LC_ALL: "en_US.UTF-8",
    TZ: "UTC",
  };
  return { ...server, env };
}
