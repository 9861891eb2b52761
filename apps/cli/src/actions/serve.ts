import { InputError } from "@joan-agents/core";
import type { Context } from "../context.js";

export async function serve(_context: Context, _flags: { port?: number; host?: string }): Promise<void> {
  throw new InputError("This command is not built yet.");
}
