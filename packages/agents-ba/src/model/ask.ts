import type { Brief, JobContext, Model, Verdict } from "@joan-agents/core";
import { findVerdictFaults, maskSecrets, verdictSchema } from "@joan-agents/core/internal";
import { asData, conversation, estimateTokens, renderBrief, systemPrompt } from "@joan-agents/llm";
import type { AnalystOptions } from "../options.js";
import prompt from "./analyst.md";
import { codeView } from "./code-view.js";

/** However large the context is, a verdict should cost cents. */
const MOST_TOKENS = 60_000;
const MOST_CODE_TOKENS = 4000;
const REPAIRS = 2;

function instructions({ definitionOfReady, guidance }: AnalystOptions): string {
  if (!definitionOfReady?.trim()) return systemPrompt(prompt, guidance);
  return systemPrompt(
    `${prompt}\n## This team's definition of ready\n\n${maskSecrets(definitionOfReady)}`,
    guidance,
  );
}

/** One model call for one verdict, unless the reply needs a repair. */
export async function askModel(
  model: Model,
  options: AnalystOptions,
  brief: Brief,
  context: JobContext,
): Promise<Verdict> {
  const exchange = conversation({
    model,
    system: instructions(options),
    schema: verdictSchema.superRefine((verdict, issues) => {
      for (const fault of findVerdictFaults(verdict, brief))
        issues.addIssue({ code: "custom", path: ["criteria"], message: fault });
    }),
    offer: verdictSchema,
    trim: true,
    context,
  });
  // What is not spent here is for the reply and its repairs.
  const room = Math.min(0.6 * model.contextTokens - exchange.tokens, MOST_TOKENS);
  const code = options.codebase
    ? await codeView(options.codebase, brief.task, Math.min(Math.max(room / 4, 400), MOST_CODE_TOKENS))
    : [];
  const codePart = code.length > 0 ? ["# Code that may be relevant", ...code] : [];
  const task = renderBrief(brief, Math.max(1000, room - estimateTokens(codePart.join(""))));
  let message = [...codePart, "# The task", task, "Give your verdict on this task."].join("\n\n");
  for (let repairs = 0; ; repairs++) {
    const verdict = await exchange.send(message);
    const faults = (verdict.verdict === "unclear" && (await context.findFaults?.(verdict))) || [];
    // Faults that outlast the repairs are named by the runner, which pauses the task.
    if (faults.length === 0 || repairs === REPAIRS) return verdict;
    const list = asData("faults found by code", faults.join("\n"), { maxTokens: 1000 });
    message = `Your recommendation has these faults:\n\n${list}\n\nSend the whole verdict again, mended or without it.`;
  }
}
