import type { Command } from "commander";
import type { ServeFlags } from "../actions/serve.js";
import type { Context } from "../context.js";
import { wholeNumber } from "./parsers.js";

const NOTES = `
The page and the API need an access token: JOAN_AGENTS_TOKEN, or else one that is made
at start and put in the printed link. Whoever has it acts as the board token's owner.
Point a tracker's webhook at /webhooks. Logs are JSON lines on stderr.`;

export function registerServe(program: Command, context: Context): void {
  program
    .command("serve")
    .description("serve webhooks and the review page, and run the agents")
    .option("--port <n>", "the port; 0 picks one (default: 4747)", wholeNumber(0, 65535))
    .option("--host <host>", "the address to bind (default: 127.0.0.1)")
    .option("--allow-host <names...>", "more host names to answer to, such as a proxy's")
    .option("--no-agents", "serve the page, and leave the judging to an MCP client or another process")
    .addHelpText("after", NOTES)
    .action(async (flags: ServeFlags) => {
      const { serve } = await import("../actions/serve.js");
      await serve(context, flags);
    });
}
