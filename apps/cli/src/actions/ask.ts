import { InputError } from "@joan-agents/core";
import type { Context } from "../context.js";

export async function ask(
  _context: Context,
  _text: string,
  _flags: { write?: boolean; yes?: boolean },
): Promise<void> {
  throw new InputError("This command is not built yet.");
}
