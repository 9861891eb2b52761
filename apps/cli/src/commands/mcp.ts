import type { Command } from "commander";
import type { Context } from "../context.js";

const NOTES = `
The client's model is the judge, so no model key is needed. In Claude Code, install the plugin, or run:
  claude mcp add joan-agents -- joan-agents mcp`;

export function registerMcp(program: Command, context: Context): void {
  program
    .command("mcp")
    .description("serve the workflow to an MCP client on stdio")
    .addHelpText("after", NOTES)
    .action(async () => {
      const { mcp } = await import("../actions/mcp.js");
      await mcp(context);
    });
}
