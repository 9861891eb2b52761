import { InputError } from "@joan-agents/core";
import type { Context } from "../context.js";

export async function evalRequirements(_context: Context, _file: string): Promise<void> {
  throw new InputError("This command is not built yet.");
}
