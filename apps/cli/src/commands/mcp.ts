import type { Command } from "commander";
import type { Context } from "../context.js";

export function registerMcp(program: Command, context: Context): void {
  program
    .command("mcp")
    .description("serve the workflow to an MCP client on stdio")
    .action(async () => {
      const { mcp } = await import("../actions/mcp.js");
      await mcp(context);
    });
}
