import { BoardError, InputError } from "@joan-agents/core";
import { excerpt } from "@joan-agents/core/adapter";
import { messageOf } from "@joan-agents/core/internal";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import * as z from "zod";
import { version } from "../../package.json";
import { readRecord } from "../records.js";
import { isFailureText, replyFailure } from "./reply-failure.js";
import type { JoanServer } from "./server.js";

/** A Joan MCP server that is started by the first call, and again by the first call after it died. */
export interface Session {
  /** The tool's text. Whether that tells of success is for the caller to judge. */
  call(tool: string, args: Record<string, unknown>, signal?: AbortSignal): Promise<string>;
  close(): Promise<void>;
}

// `npx` may have to download the server first.
const START_TIMEOUT_MS = 120_000;
const REQUEST_TIMED_OUT = -32001;

const toolResult = z.object({
  content: z.tuple([z.object({ type: z.literal("text"), text: z.string() })]),
  isError: z.boolean().optional(),
});

interface Process {
  client: Client;
  /** The names of its tools, once it has started. Its version numbers are unreliable. */
  ready: Promise<Set<string>>;
  hasEnded(): boolean;
  lastWords(): string;
}

const codeOf = (error: unknown): unknown =>
  error instanceof Error && "code" in error ? error.code : undefined;

async function listTools(client: Client): Promise<Set<string>> {
  const names = new Set<string>();
  for (let cursor: string | undefined, known = -1; names.size > known; ) {
    known = names.size;
    const page = await client.listTools({ cursor }, { timeout: START_TIMEOUT_MS });
    for (const { name } of page.tools) names.add(name);
    cursor = page.nextCursor;
    if (!cursor) break;
  }
  return names;
}

async function start(server: JoanServer): Promise<Process> {
  // Loaded here, so that REST does not pay for the SDK.
  const [{ Client }, { StdioClientTransport }] = await Promise.all([
    import("@modelcontextprotocol/sdk/client/index.js"),
    import("@modelcontextprotocol/sdk/client/stdio.js"),
  ]);
  const transport = new StdioClientTransport({ ...server, stderr: "pipe" });
  const client = new Client({ name: "joan-agents", version });
  let ended = false;
  let log = "";
  client.onclose = () => {
    ended = true;
  };
  transport.stderr?.on("data", (chunk) => {
    log = (log + chunk).slice(-8192);
  });
  return {
    client,
    ready: client.connect(transport, { timeout: START_TIMEOUT_MS }).then(() => listTools(client)),
    hasEnded: () => ended,
    lastWords() {
      const lines = log.split("\n").filter((line) => line.trim());
      return lines.findLast((line) => /error/i.test(line)) ?? lines.at(-1) ?? "";
    },
  };
}

/** Stops waiting when the signal aborts. The SDK would leave a listener on the signal for every call. */
async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  let abort = (): void => {};
  const aborted = new Promise<never>((_, reject) => {
    abort = () => reject(signal?.reason);
  });
  signal?.addEventListener("abort", abort);
  try {
    return await Promise.race([work, aborted]);
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}

export function mcpSession(server: JoanServer, callTimeoutMs: number): Session {
  const token = server.env?.JOAN_AUTH_TOKEN;
  let current: Promise<Process> | undefined;
  let ending: Promise<unknown> = Promise.resolve();

  function end(starting: Promise<Process> | undefined): void {
    if (!starting || starting !== current) return;
    current = undefined;
    const stopped = starting.then(({ client }) => client.close());
    ending = Promise.allSettled([ending, stopped]).then(() => undefined);
  }

  function explain(error: unknown, tool: string, process: Process): Error {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "EACCES") {
      return new InputError(
        `Could not run "${server.command}", Joan's MCP server. Set JOAN_AUTH_TOKEN to use Joan's REST API, ` +
          "or install joan-mcp, or fix the `joan` entry of .mcp.json.",
      );
    }
    if (codeOf(error) === REQUEST_TIMED_OUT) {
      return new BoardError(
        "unavailable",
        `Joan's MCP server did not answer ${tool} in time, and was stopped.`,
      );
    }
    if (!process.hasEnded()) return replyFailure(tool, excerpt(messageOf(error), [token]));
    const lastWords = excerpt(process.lastWords(), [token]);
    return new BoardError(
      "unavailable",
      `Joan's MCP server ("${server.command}") ended before it answered ${tool}. ` +
        (lastWords ? `Its log ends: ${lastWords}` : "If this lasts, run it by hand to see why."),
    );
  }

  async function call(tool: string, args: Record<string, unknown>): Promise<string> {
    const known = current;
    if (known && (await known).hasEnded()) end(known);
    current ??= start(server);
    const starting = current;
    const process = await starting;

    const tools = await process.ready.catch((error: unknown) => {
      end(starting);
      throw explain(error, tool, process);
    });
    if (!tools.has(tool)) {
      throw new BoardError(
        "invalid",
        `Joan's MCP server has no ${tool} tool. Upgrade joan-mcp to 2.4 or later.`,
      );
    }
    const result = await process.client
      .callTool({ name: tool, arguments: args }, undefined, { timeout: callTimeoutMs })
      .catch((error: unknown) => {
        if (codeOf(error) === REQUEST_TIMED_OUT) end(starting);
        throw explain(error, tool, process);
      });
    const { content, isError } = readRecord(toolResult, result, tool);
    const [{ text }] = content;
    // A failure may quote the request. People's text, which only a success holds, must pass unchanged.
    if (isError || isFailureText(text)) throw replyFailure(tool, excerpt(text, [token]));
    return text;
  }

  return {
    async call(tool, args, signal) {
      signal?.throwIfAborted();
      return unlessAborted(call(tool, args), signal);
    },
    async close() {
      end(current);
      await ending;
    },
  };
}
