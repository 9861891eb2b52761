import type { Finding } from "@joan-agents/core";
import type { Context } from "../context.js";
import type { Project } from "./project.js";

export const AUTHORS_WITHOUT_IDS: Finding = {
  level: "error",
  message:
    '"workflow.approvers" is set, but this board does not tell who wrote a comment, so nobody can approve.',
  remedy:
    'On Joan, use the REST transport: set JOAN_AUTH_TOKEN and "board.transport": "rest". Otherwise remove the approvers.',
};

/** Whether the config alone shows that no approver could ever be recognised. */
export function checkApprovers({ env }: Context, { config }: Project): Finding | undefined {
  const { type, transport = env.JOAN_AUTH_TOKEN?.trim() ? "rest" : "mcp" } = config.board;
  const isJoanOverMcp = type === "joan" && String(transport).toLowerCase() === "mcp";
  return isJoanOverMcp && config.workflow.approvers?.length ? AUTHORS_WITHOUT_IDS : undefined;
}
