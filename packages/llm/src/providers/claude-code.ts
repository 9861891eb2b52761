import { type Message, type Model, ModelError } from "@joan-agents/core";
import { parseJson } from "@joan-agents/core/adapter";
import * as z from "zod";
import { imageBlock } from "./anthropic-message.js";
import { claudeModel } from "./catalog.js";
import { type ClaudeCodeProgram, runClaude } from "./claude-code-program.js";
import { LOG_IN, readReply, UPDATE } from "./claude-code-reply.js";
import type { Service } from "./failure.js";
import type { ProviderOptions } from "./options.js";

export type { ClaudeCodeProgram } from "./claude-code-program.js";

/** The options of `claudeCode`. */
export interface ClaudeCodeOptions extends ClaudeCodeProgram, Omit<ProviderOptions, "baseUrl"> {
  /** `opus`, `sonnet`, `haiku` or a model's id. Claude Code decides which model an alias means. */
  model: string;
}

/** Older versions ignore `client_composed`. */
const MIN_VERSION = "2.1.248";
/** Not every plan includes the larger contexts. */
const MAX_CONTEXT_TOKENS = 200_000;

/** One model call, with no tools, hooks, settings, skills or MCP servers. `--bare` would also ignore the log-in. */
const FLAGS = [
  ["-p", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"],
  ["--setting-sources", ""],
  ["--tools", ""],
  ["--permission-mode", "dontAsk"],
  ["--max-turns", "1"],
  ["--input-format", "stream-json"],
  ["--output-format", "stream-json", "--verbose", "--include-partial-messages"],
].flat();

/** A Claude model behind the user's own Claude Code, which is started once for each request and uses its own log-in. */
export function claudeCode(options: ClaudeCodeOptions): Model {
  const { model: name, contextTokens } = options;
  // The price is for estimates. A finished call counts at the cost that the program reports.
  const listed = claudeModel(name, options);
  const service: Service = { name: "Claude Code", model: name, keyVariable: "ANTHROPIC_API_KEY" };
  let isVersionChecked = false;

  return {
    ...listed,
    id: `claude-code/${name}`,
    contextTokens: contextTokens ?? Math.min(listed.contextTokens, MAX_CONTEXT_TOKENS),

    async generate(request) {
      const { system, messages, jsonSchema, signal, onProgress } = request;
      if (!isVersionChecked) await supportedVersion(options, signal);
      isVersionChecked = true;
      const args = [...FLAGS, "--model", name, "--json-schema", JSON.stringify(jsonSchema)];
      // `client_composed` says that no person typed this, so that `@path` in it is not replaced with a file.
      const line = {
        type: "user",
        client_composed: true,
        message: { role: "user", content: blocksOf(messages) },
      };
      const output = await runClaude(options, args, {
        input: `${JSON.stringify(line)}\n`,
        systemPrompt: system,
        signal,
        onOutput: onProgress,
      });
      return readReply(service, output, request);
    },
  };
}

const statusSchema = z.object({ loggedIn: z.literal(true), apiKeySource: z.string().nullish() });

/** Throws a `ModelError` unless Claude Code is installed, recent enough and logged in. It calls no model. */
export async function checkClaudeCode(
  program: ClaudeCodeProgram & { signal?: AbortSignal } = {},
): Promise<{ version: string; usesApiKey: boolean }> {
  const { signal } = program;
  const version = await supportedVersion(program, signal);
  const { stdout } = await runClaude(program, ["--setting-sources", "", "auth", "status"], { signal });
  const { data: status } = statusSchema.safeParse(parseJson(stdout));
  if (!status) throw new ModelError("auth", `Claude Code is not logged in. ${LOG_IN}`);
  return { version, usesApiKey: Boolean(status.apiKeySource) };
}

async function supportedVersion(program: ClaudeCodeProgram, signal?: AbortSignal): Promise<string> {
  const { stdout } = await runClaude(program, ["--version"], { signal });
  const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (!version) {
    throw new ModelError("not-found", "`claude --version` printed no version. Install Claude Code again.");
  }
  if (version.localeCompare(MIN_VERSION, "en", { numeric: true }) >= 0) return version;
  throw new ModelError(
    "not-found",
    `Claude Code ${version} is too old: ${MIN_VERSION} or later is needed. ${UPDATE}`,
  );
}

/** The program takes only a user's message, so the model's earlier replies are quoted in it. */
function blocksOf(messages: Message[]): object[] {
  return messages.flatMap(({ role, text, images = [] }) => [
    ...images.map(imageBlock),
    { type: "text", text: role === "user" ? text : `<your_earlier_reply>\n${text}\n</your_earlier_reply>` },
  ]);
}
