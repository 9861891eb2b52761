import type { Command } from "commander";
import type { Context } from "../context.js";
import { wholeNumber } from "./parsers.js";

export function registerServe(program: Command, context: Context): void {
  program
    .command("serve")
    .description("serve webhooks and the review page, and run the agents")
    .option("--port <n>", "the port; 0 picks one", wholeNumber(0, 65535))
    .option("--host <host>", "the address to bind")
    .action(async (flags: { port?: number; host?: string }) => {
      const { serve } = await import("../actions/serve.js");
      await serve(context, flags);
    });
}
