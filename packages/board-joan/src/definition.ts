import { type BoardContext, type BoardDefinition, defineBoard, InputError } from "@joan-agents/core";
import * as z from "zod";
import { joanBoard } from "./board.js";
import { connect, type JoanConnectionOptions } from "./connect.js";
import { findServer } from "./mcp/server.js";

/** The keys of a config's `board` entry. */
export type JoanConfig = Pick<JoanConnectionOptions, "transport" | "apiUrl" | "timeoutMs">;

const milliseconds = z.coerce.number().int().positive().max(600_000);

const keys = z.object({
  transport: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["rest", "mcp"]))
    .optional(),
  apiUrl: z.string().min(1).optional(),
  timeoutMs: milliseconds.optional(),
});

async function connectionOptions(config: JoanConfig, context: BoardContext): Promise<JoanConnectionOptions> {
  const { env, directory, warn } = context;
  const token = env.JOAN_AUTH_TOKEN?.trim();
  const transport = config.transport ?? (token ? "rest" : "mcp");
  const common = { ...config, transport, token, warn };
  if (transport === "rest") return { ...common, apiUrl: config.apiUrl ?? (env.JOAN_API_URL || undefined) };

  const server = await findServer(directory, env);
  const timeoutMs = config.timeoutMs ?? milliseconds.safeParse(server.env?.JOAN_MCP_TIMEOUT_MS).data;
  return { ...common, server, timeoutMs };
}

/** The board behind `"board": { "type": "joan" }` in a config. */
export const definition: BoardDefinition<JoanConfig> = defineBoard<JoanConfig>({
  apiVersion: 1,
  about: {
    label: "Joan",
    hint: "needs JOAN_AUTH_TOKEN, or a joan-mcp login",
    name: (_, { projectId, projectName }) => `the Joan project ${projectName ?? projectId}`,
    flags: ["project", "transport", "apiUrl"],
    identity: ["apiUrl"],
    usesProjectId: true,
  },
  options: keys.strict(),

  async create(config, context) {
    const { projectId, columns, env } = context;
    if (!projectId) {
      throw new InputError(
        "The config names no Joan project. Set `projectId`, or run `joan-agents init --board joan`.",
      );
    }
    const connection = await connectionOptions(config, context);
    return joanBoard({ ...connection, projectId, columns, webhookSecret: env.JOAN_WEBHOOK_SECRET });
  },

  async discover(options, context) {
    const config = keys.safeParse(options);
    if (!config.success)
      throw new InputError(`The Joan board's options are wrong:\n${z.prettifyError(config.error)}`);
    const { api } = connect(await connectionOptions(config.data, context));
    try {
      return (await api.projects(undefined))
        .filter(({ id, status }) => (context.projectId ? id === context.projectId : status !== "archived"))
        .map(({ id, name }) => ({ label: name, options: {}, projectId: id }));
    } finally {
      await api.close?.();
    }
  },
});
