import { randomUUID } from "node:crypto";
import { ask as askArchitect, type ConfirmEdit, type StepResult } from "@joan-agents/agents-architect";
import { createMeter, InputError } from "@joan-agents/core";
import type { Context } from "../context.js";
import { style } from "../output/style.js";
import { describeSpend } from "../output/summary.js";
import { oneLine } from "../output/text.js";
import { readGuidance } from "../wiring/agents.js";
import { openCheckout } from "../wiring/codebase.js";
import { configuredModel } from "../wiring/models.js";
import { loadProjectOrDefaults } from "../wiring/project.js";
import { openProjectJournal } from "../wiring/runner.js";

export async function ask(
  context: Context,
  text: string,
  flags: { write?: boolean; yes?: boolean },
): Promise<void> {
  const { out } = context;
  const project = await loadProjectOrDefaults(context);
  const model = await configuredModel(context, project, "architect");
  if (!model) {
    throw new InputError(
      '`ask` needs a model. Set ANTHROPIC_API_KEY, or give "llm.provider" in the config a value other than "none". ' +
        "`joan-agents locate` finds files without one.",
    );
  }
  if (flags.yes && !flags.write) out.warn("--yes does nothing without --write.");
  if (!model.price) {
    out.warn(`${model.id} has no price, so budget.perTaskTokens caps it. To count dollars, set llm.prices.`);
  }

  const meter = createMeter({
    account: `ask:${randomUUID()}`,
    budget: project.config.budget,
    ledger: project.configPath ? openProjectJournal(project) : undefined,
  });
  const stop = new AbortController();
  const thinking = `Waiting for ${model.id}…`;
  out.progress(thinking);
  try {
    const { answer, answered, steps } = await askArchitect(text, {
      model,
      meter,
      codebase: await openCheckout(context, project),
      guidance: await readGuidance(project, "architect"),
      confirmEdit: flags.write ? confirmation(context, flags.yes === true, stop) : undefined,
      signal: AbortSignal.any([context.signal, stop.signal]),
      warn: out.warn,
      onStep(step) {
        out.notice(describeStep(step));
        out.debug(step.observation);
        out.progress(thinking);
      },
    });
    if (!answered) context.exitCode = 1;
    if (steps.length > 0) out.notice("");
    out.result({ answer, answered, steps, spend: meter.spend() }, () => answer);
  } finally {
    if (meter.spend().calls > 0) out.notice(style.dim(`Cost: ${describeSpend(meter.spend())}`));
  }
}

/** Shows each diff, and asks whether to apply it. `--yes` applies it, and without a terminal it is refused. */
function confirmation(
  { out, interactive, signal, stdin, stderr }: Context,
  yes: boolean,
  stop: AbortController,
): ConfirmEdit {
  return async ({ path, diff }) => {
    out.progress();
    out.notice(diff.trimEnd().split("\n").map(colourDiffLine).join("\n"));
    if (yes) return true;
    if (!interactive) {
      out.warn(
        "Nothing is written, because there is no terminal to ask on. Add --yes to apply edits without asking.",
      );
      return false;
    }
    const { confirm, isCancel } = await import("@clack/prompts");
    const message = out.clean(`Apply this change to ${oneLine(path)}?`);
    const answer = await confirm({ message, initialValue: false, input: stdin, output: stderr, signal });
    // The prompt takes Ctrl-C for itself, so no signal arrives.
    if (isCancel(answer)) stop.abort();
    return answer === true;
  };
}

function colourDiffLine(line: string, index: number): string {
  if (index < 2) return style.bold(line);
  if (line.startsWith("@@")) return style.cyan(line);
  if (line.startsWith("+")) return style.green(line);
  return line.startsWith("-") ? style.red(line) : line;
}

function describeStep({ tool, args, description, ok, observation }: StepResult): string {
  const { pattern, query, path } = Object(args) as Record<string, unknown>;
  const subject = [pattern, query, path].filter((value) => typeof value === "string").join(" in ");
  const call = `${style.bold(oneLine(tool))} ${oneLine(subject).slice(0, 100)}`.trimEnd();
  const line = `${call}  ${style.dim(oneLine(description).slice(0, 100))}`;
  return ok
    ? `${style.green("✓")} ${line}`
    : `${style.red("✗")} ${line}\n  ${oneLine(observation).slice(0, 300)}`;
}
