import { resolve } from "node:path";
import { requirementsMetrics } from "@joan-agents/agents-ba";
import { InputError } from "@joan-agents/core";
import { readBacklog } from "@joan-agents/import";
import type { Context } from "../context.js";
import { describeFailures, describeMetrics } from "../output/review.js";
import { describeSpend } from "../output/summary.js";
import { reviewWithConfig } from "../wiring/review.js";

function readLabel(value: unknown, place: string): boolean {
  const text = String(value).trim().toLowerCase();
  if (["true", "yes", "1"].includes(text)) return true;
  if (["false", "no", "0"].includes(text)) return false;
  throw new InputError(
    `${place}: "ready" must be true or false. To judge tasks that have no labels, use \`check\`.`,
  );
}

export async function evalRequirements(context: Context, file: string): Promise<void> {
  const { cwd, out } = context;
  const { tasks, warnings } = await readBacklog(resolve(cwd, file), { keep: ["ready"] });
  for (const warning of warnings) out.warn(warning);
  if (tasks.length === 0) throw new InputError(`${file}: There are no tasks to score.`);
  const labelled = tasks.map((task) => ({
    ...task,
    ready: readLabel(task.fields.ready, `${file}: Line ${task.line}`),
  }));

  const { reviews, spend, method } = await reviewWithConfig(context, file, labelled);
  const cases = reviews.flatMap(({ task: { id, ready }, verdict }) =>
    verdict ? { id, score: verdict.score, verdict: verdict.verdict, ready } : [],
  );
  const failed = reviews.flatMap(({ task: { id }, error }) => (error === undefined ? [] : { id, error }));
  const metrics = requirementsMetrics(cases);
  out.result({ method, ...metrics, spend, cases, failed }, () => describeMetrics(metrics, method));
  if (spend.calls > 0) out.print(`Cost: ${describeSpend(spend)}`);
  for (const line of describeFailures(reviews)) out.notice(line);
}
