import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Context } from "../../context.js";
import type { Project } from "../../wiring/project.js";
import type { Draft, InitFlags } from "./draft.js";
import type { Ask } from "./questions.js";

/** Whether Claude Code is installed while the config names no model. The program is looked for, and is not run. */
export function canOfferClaudeCode({ env }: Context, { config: { llm } }: Project): boolean {
  if (llm.provider || llm.module) return false;
  const program = process.platform === "win32" ? "claude.exe" : "claude";
  return (env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/** Claude Code spends the user's own plan, so it is chosen only by a flag or an answer, and is never the default. */
export async function chooseProvider(
  context: Context,
  draft: Draft,
  flags: InitFlags,
  ask: Ask | undefined,
): Promise<void> {
  if (flags.llm) draft.set("llm.provider", flags.llm);
  if (!ask || !canOfferClaudeCode(context, draft.project())) return;
  const isWanted = await ask("Claude Code is installed. Use it as the agents' model?", [
    { value: false, label: "No", hint: "use an API key, or rules" },
    { value: true, label: "Yes", hint: "for you alone on this machine; it counts towards your own plan" },
  ]);
  if (isWanted) draft.set("llm.provider", "claude-code");
}
