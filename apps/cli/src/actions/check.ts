import { resolve } from "node:path";
import { type BacklogOptions, readBacklog } from "@joan-agents/import";
import type { Context } from "../context.js";
import { describeFailures, describeReviews } from "../output/review.js";
import { describeSpend } from "../output/summary.js";
import { plural } from "../output/text.js";
import { reviewWithConfig } from "../wiring/review.js";

export async function check(
  context: Context,
  file: string,
  { map, encoding }: BacklogOptions,
): Promise<void> {
  const { cwd, out } = context;
  const { tasks, warnings } = await readBacklog(resolve(cwd, file), { map, encoding });
  for (const warning of warnings) out.warn(warning);
  const open = tasks.filter(({ closed }) => !closed);
  if (open.length < tasks.length)
    out.notice(`Left out ${plural(tasks.length - open.length, "closed task")}.`);

  const { reviews, spend, method } = await reviewWithConfig(context, file, open);
  const rows = reviews.map(({ task: { id, title }, verdict, error }) => {
    if (!verdict) return { id, title, verdict: null, score: null, questions: [], error };
    const questions = verdict.verdict === "unclear" ? verdict.questions : [];
    return {
      id,
      title,
      ...verdict,
      questions: questions.map(({ text }) => text),
      suggestions: questions.map(({ suggestion }) => suggestion ?? null),
    };
  });
  out.result(rows, () => describeReviews(reviews, method));
  if (spend.calls > 0) out.print(`Cost: ${describeSpend(spend)}`);
  for (const line of describeFailures(reviews)) out.notice(line);
}
