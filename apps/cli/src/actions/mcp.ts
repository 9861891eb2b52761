import { InputError } from "@joan-agents/core";
import type { Context } from "../context.js";

export async function mcp(_context: Context): Promise<void> {
  throw new InputError("This command is not built yet.");
}
