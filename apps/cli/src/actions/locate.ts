import { InputError } from "@joan-agents/core";
import type { Context } from "../context.js";

export async function locate(
  _context: Context,
  _text: string,
  _flags: { root?: string; top: number },
): Promise<void> {
  throw new InputError("This command is not built yet.");
}
